package triage

import (
	"path"
	"slices"
	"strings"

	"neuroflake/internal/project/checkout"
)

// Triage reads lines, not syntax trees, because it sees diffs and files that do not compile.

var (
	tokenPattern = lazyPattern(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\x60[^\x60]*\x60|//|/\*.*?\*/|\d[\w.]*|[\w$]+|\S`)
	wordPattern  = lazyPattern(`[A-Za-z_$][\w$]*`)
	testStart    = lazyPattern(`^\s*` + anyOf(languages.TestStarts))
	// definitionLine captures the name after a keyword, that of a method, or that of a constant.
	definitionLine = lazyPattern(`^\s*(?:` + anyOf(languages.Modifiers) + ` )*` +
		`(?:` + anyOf(languages.Declarers) + ` ([\w$]+)|` +
		`(?:[\w$.<>\[\],?]+ )*([\w$]+)\(.*\)` + anyOf(languages.SignatureEnds) + `? ?\{\s*\}?$)|` +
		`^(?:(?:export |pub )?(?:const|let|var|static) |(?:module\.)?exports\.|\s+` + anyOf(languages.FieldModifiers) + ` [\w<>\[\], ]* )?([\w$]+)(?::? [\w\[\].*&]+)? ?=[^=]`)
)

// tokens splits a line of a file, without its comments.
func tokens(file, line string) []string {
	trimmed, isPython := strings.TrimSpace(line), path.Ext(file) == ".py"
	if !checkout.IsCode(file) {
		return strings.Fields(line)
	}
	if !isPython && (trimmed == "*" || trimmed == "*/" || strings.HasPrefix(trimmed, "* ") && !strings.HasSuffix(trimmed, ";") || strings.HasPrefix(trimmed, "/*") && !strings.Contains(trimmed, "*/")) {
		return nil
	}
	var found []string
	for _, token := range tokenPattern().FindAllString(line, -1) {
		if isPython && token == "#" || !isPython && token == "//" {
			break
		} else if !strings.HasPrefix(token, "/*") {
			found = append(found, token)
		}
	}
	return found
}

// meaning is equal for lines that differ only in comments and layout.
func meaning(file string, lines []string) []string {
	var all []string
	for _, line := range lines {
		found := tokens(file, line)
		if extension := path.Ext(file); len(found) > 0 && (extension == ".py" || extension == ".yaml" || extension == ".yml") {
			all = append(all, line[:indentation(line)])
		}
		all = append(all, found...)
	}
	return all
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// defined returns the name of the function, type or constant that a line declares, or "".
func defined(line string) string {
	match := definitionLine().FindStringSubmatch(line)
	if match == nil {
		return ""
	}
	if name := match[1] + match[2] + match[3]; !slices.Contains(languages.Statements, name) {
		return name
	}
	return ""
}

func definedIn(lines []string) []string {
	var names []string
	for _, line := range lines {
		if name := defined(line); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// lineRange is a range of lines, counted from 1, with both ends.
type lineRange struct{ first, last int }

func (s lineRange) has(line int) bool { return s.first <= line && line <= s.last }

// blockAt returns the declaration that starts on a line, with the annotations above it.
func blockAt(lines []string, line int) lineRange {
	isAnnotation := func(text string) bool {
		text = strings.TrimSpace(text)
		return strings.HasPrefix(text, "@") && !strings.HasSuffix(text, "{") || strings.HasPrefix(text, "#[")
	}
	block, indent := lineRange{line, line}, indentation(lines[line-1])
	for block.first > 1 && isAnnotation(lines[block.first-2]) {
		block.first--
	}
	for block.last < len(lines) && isAnnotation(lines[block.last-1]) {
		block.last++
	}
	for next := block.last + 1; next <= len(lines); next++ {
		text := strings.TrimSpace(lines[next-1])
		if text == "" {
			continue
		}
		if indentation(lines[next-1]) <= indent && !strings.ContainsAny(text[:1], "{})]") || indentation(lines[next-1]) < indent {
			break
		}
		block.last = next
	}
	return block
}

// enclosing returns the innermost declaration around a line, or just the line.
func enclosing(lines []string, line int) lineRange {
	for start := min(line, len(lines)); start >= 1; start-- {
		if defined(lines[start-1]) != "" || testStart().MatchString(lines[start-1]) {
			if block := blockAt(lines, start); block.has(line) {
				return block
			}
		}
	}
	return lineRange{line, line}
}

// statementAt returns the lines of the assertion that failed on a line. In Go
// that is the condition around the call that complains.
func statementAt(lines []string, line int) lineRange {
	s := lineRange{line, line}
	if line > len(lines) {
		return s
	}
	for s.last < len(lines) && strings.TrimSpace(lines[s.last]) != "" && indentation(lines[s.last]) > indentation(lines[line-1]) {
		s.last++
	}
	if line > 1 && strings.HasPrefix(strings.TrimSpace(lines[line-2]), "if ") {
		s.first--
	}
	return s
}

func isLiteral(token string) bool { return strings.ContainsAny(token[:1], "\"'`0123456789") }

// isProse reports whether a file is of a kind that no program reads.
func isProse(file string) bool {
	return strings.HasPrefix(path.Base(file), ".git") || strings.HasPrefix(path.Base(file), ".neuroflake") ||
		!checkout.IsTest(file) && slices.Contains([]string{".md", ".rst", ".adoc"}, path.Ext(file))
}
