package scan

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"neuroflake/features"
	"neuroflake/internal/base/textfile"
)

const directivePrefix = "neuroflake:"

// directive is a comment of the form "neuroflake:ignore REASON" or "neuroflake:ignore-file REASON".
type directive struct {
	Suppression
	wholeFile bool
	// target is the line of code that the comment stands on or above.
	target int
}

func readDirectives(path string, content []byte, comments []features.Comment) (directives []*directive, warnings []Warning) {
	if len(comments) == 0 {
		return nil, nil
	}
	text, _ := textfile.Decode(content) // It was decoded once already.
	lines := strings.Split(string(text), "\n")
	for _, comment := range comments {
		verb, reason, found := parseDirective(comment.Text)
		switch {
		case !found:
		case verb != "ignore" && verb != "ignore-file":
			warnings = append(warnings, Warning{path, comment.Line, "unknown directive; use neuroflake:ignore or neuroflake:ignore-file"})
		case reason == "":
			warnings = append(warnings, Warning{path, comment.Line, "suppression has no effect without a reason: write neuroflake:" + verb + " REASON"})
		default:
			directives = append(directives, &directive{
				Suppression{File: path, Line: comment.Line, Reason: reason, Stale: true}, verb == "ignore-file", targetLine(lines, comment)})
		}
	}
	return directives, warnings
}

// parseDirective accepts a directive only at the start of a comment's line, so that prose can mention one.
func parseDirective(comment string) (verb, reason string, found bool) {
	for line := range strings.Lines(strings.TrimSuffix(comment, "*/")) {
		rest, found := strings.CutPrefix(strings.TrimLeft(line, "/* \t"), directivePrefix)
		if !found {
			continue
		}
		rest = strings.TrimSpace(rest)
		reason = strings.TrimLeftFunc(rest, func(r rune) bool { return unicode.IsLetter(r) || r == '-' })
		verb = strings.TrimRight(rest[:len(rest)-len(reason)], "-")
		return verb, strings.Trim(reason, " \t:-–—*"), true
	}
	return "", "", false
}

// targetLine returns the comment's own line if code precedes it, and otherwise the next line with code.
func targetLine(lines []string, comment features.Comment) int {
	inBlock := false
	for number := comment.Line; number <= len(lines); number++ {
		for rest := strings.TrimSpace(lines[number-1]); rest != "" && (inBlock || !strings.HasPrefix(rest, "//")); rest = strings.TrimSpace(rest) {
			if inBlock {
				var closed bool
				_, rest, closed = strings.Cut(rest, "*/")
				inBlock = !closed
			} else if rest, inBlock = strings.CutPrefix(rest, "/*"); !inBlock {
				return number
			}
		}
	}
	return 0
}

// covering returns the directives that cover a test: those at its method first, then those for its file.
func (p *project) covering(test *features.Test) []*directive {
	var found []*directive
	for _, d := range p.directives[test.Body.File] {
		if !d.wholeFile && test.Body.Line <= d.target && d.target <= test.Body.EndLine {
			found = append(found, d)
		}
	}
	for _, file := range slices.Compact([]string{test.File, test.Body.File}) {
		for _, d := range p.directives[file] {
			if d.wholeFile {
				found = append(found, d)
			}
		}
	}
	return found
}

func (p *project) suppressions() []Suppression {
	var all []Suppression
	for file, directives := range p.directives {
		for _, d := range directives {
			if !p.contextOnly[file] {
				all = append(all, d.Suppression)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Suppression) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	return all
}

// Stale returns the suppressions that cover no test at risk. One shard cannot tell, so it has none.
func (d *Document) Stale() []Suppression {
	if d.Shard != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(d.Suppressions), func(s Suppression) bool { return !s.Stale })
}
