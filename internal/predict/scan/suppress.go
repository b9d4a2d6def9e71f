package scan

import (
	"cmp"
	"slices"

	"neuroflake/features"
)

// directive is a comment of the form "neuroflake:ignore REASON" or "neuroflake:ignore-file REASON".
type directive struct {
	Suppression
	wholeFile bool
	// target is the line of code that the comment stands on or above.
	target int
}

func readDirectives(path string, found []features.Directive) (directives []*directive, warnings []Warning) {
	for _, d := range found {
		switch {
		case d.Verb != "ignore" && d.Verb != "ignore-file":
			warnings = append(warnings, Warning{path, d.Line, "unknown directive; use neuroflake:ignore or neuroflake:ignore-file"})
		case d.Reason == "":
			warnings = append(warnings, Warning{path, d.Line, "suppression has no effect without a reason: write neuroflake:" + d.Verb + " REASON"})
		default:
			directives = append(directives, &directive{
				Suppression{File: path, Line: d.Line, Reason: d.Reason, Stale: true}, d.Verb == "ignore-file", d.CodeLine})
		}
	}
	return directives, warnings
}

// covering returns the directives that cover a test: those at its method first, then those for its file.
func (p *project) covering(listedIn string, body features.Span) []*directive {
	var found []*directive
	for _, d := range p.directives[body.File] {
		if !d.wholeFile && body.Line <= d.target && d.target <= body.EndLine {
			found = append(found, d)
		}
	}
	for _, file := range slices.Compact([]string{listedIn, body.File}) {
		for _, d := range p.directives[file] {
			if d.wholeFile {
				found = append(found, d)
			}
		}
	}
	return found
}

// coveringRoot returns the directives that cover a root cause: those on or above its line, and those for its file.
func (p *project) coveringRoot(root features.Place) (found []*directive) {
	for _, d := range p.directives[root.File] {
		if d.wholeFile || root.Line <= d.target && d.target <= root.EndLine {
			found = append(found, d)
		}
	}
	return found
}

func definiteRoots(test *features.Test) (roots []features.Place) {
	for i := range test.Findings {
		if test.Findings[i].Definite {
			roots = append(roots, test.Findings[i].Root)
		}
	}
	return roots
}

// suppress excuses a test that a directive covers, or whose findings are all suppressed at their root causes.
func (t *Test) suppress(covering []*directive) {
	isOpen := func(e Exposure) bool { return e.Suppressed == "" }
	if covering != nil {
		t.Suppressed = covering[0].Reason
	} else if t.Findings != nil && !slices.ContainsFunc(t.Findings, isOpen) {
		t.Suppressed = t.Findings[0].Suppressed
	}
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

// Stale returns the suppressions that cover no finding and no test at risk. One shard cannot tell, so it has none.
func (d *Document) Stale() []Suppression {
	if d.Shard != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(d.Suppressions), func(s Suppression) bool { return !s.Stale })
}
