package triage

import (
	"path"
	"slices"
	"strings"
	"sync"

	"neuroflake/internal/lang/languages"
	"neuroflake/internal/project/checkout"
)

// source is one version of a file. Its parts are read when they are first asked for.
type source struct {
	file  string
	lines []string
	// tokens holds those of each line, without comments.
	tokens       func() [][]string
	declarations func() []declaration
	words        func() map[string]bool
	// testsFrom is where the tests inside a Rust source start, or 0.
	testsFrom int
	// fixtures caches fixtureEdits.
	fixtures *edits
}

// declaration is a type, a function, a field or a test. Its lines include its annotations.
type declaration struct {
	lineRange
	// name is empty for a hook that has none.
	name     string
	nameLine int
	isTest   bool
	// isImplicit says that it may run though no code names it.
	isImplicit bool
}

// lineRange is a range of lines, counted from 1, with both ends.
type lineRange struct{ first, last int }

func (r lineRange) has(line int) bool { return r.first <= line && line <= r.last }

func newSource(file, text string) *source {
	s := &source{file: file, lines: strings.Split(text, "\n")}
	s.words = sync.OnceValue(func() map[string]bool {
		words := map[string]bool{}
		for _, word := range wordPattern().FindAllString(text, -1) {
			words[word] = true
		}
		return words
	})
	switch {
	case languages.Supports(file):
		s.tokens = sync.OnceValue(func() [][]string { return parsedTokens(file, text, s.lines) })
		s.declarations = sync.OnceValue(func() []declaration { return parsedDeclarations(file, text, s.lines) })
	case checkout.IsCode(file):
		s.tokens = sync.OnceValue(func() [][]string { return eachLine(s.lines, guessTokens) })
		s.declarations = sync.OnceValue(func() []declaration { return guessDeclarations(s.lines) })
		s.testsFrom = rustTestsFrom(s.lines)
	default:
		s.tokens = sync.OnceValue(func() [][]string { return eachLine(s.lines, strings.Fields) })
		s.declarations = func() []declaration { return nil }
	}
	return s
}

func eachLine(lines []string, split func(string) []string) [][]string {
	tokens := make([][]string, len(lines))
	for i, line := range lines {
		tokens[i] = split(line)
	}
	return tokens
}

// meaning is equal for lines that differ only in comments and layout.
func (s *source) meaning(lines lineRange) (all []string) {
	isIndentationSyntax := slices.Contains([]string{".py", ".yaml", ".yml"}, path.Ext(s.file))
	for line := lines.first; line <= lines.last; line++ {
		found := s.tokens()[line-1]
		if len(found) > 0 && isIndentationSyntax {
			all = append(all, s.lines[line-1][:indentation(s.lines[line-1])])
		}
		all = append(all, found...)
	}
	return all
}

func (s *source) hasCode(line int) bool { return len(s.tokens()[line-1]) > 0 }

func (s *source) text(lines lineRange) string {
	return strings.Join(s.lines[min(lines.first, len(s.lines))-1:min(lines.last, len(s.lines))], "\n")
}

// enclosing returns the innermost declaration around a line, or just the line.
func (s *source) enclosing(line int) lineRange {
	innermost, found := lineRange{line, line}, false
	for _, d := range s.declarations() {
		if d.has(line) && (!found || d.last-d.first < innermost.last-innermost.first) {
			innermost, found = d.lineRange, true
		}
	}
	return innermost
}

// namedIn returns the declarations whose names stand in some lines.
func (s *source) namedIn(lines lineRange) []declaration {
	return slices.DeleteFunc(slices.Clone(s.declarations()), func(d declaration) bool { return d.name == "" || !lines.has(d.nameLine) })
}

func namesOf(declarations []declaration) (names []string) {
	for _, d := range declarations {
		names = append(names, d.name)
	}
	return names
}

func (s *source) holdsTests() bool {
	return slices.ContainsFunc(s.declarations(), func(d declaration) bool { return d.isTest })
}

// statementAt returns the lines of the assertion that failed on a line: those indented below it,
// and the condition above a call that only complains, as in Go.
func (s *source) statementAt(line int) lineRange {
	statement := lineRange{line, line}
	for statement.last < len(s.lines) && s.hasCode(statement.last+1) && indentation(s.lines[statement.last]) > indentation(s.lines[line-1]) {
		statement.last++
	}
	if line > 1 && s.hasCode(line-1) && s.tokens()[line-2][0] == "if" {
		statement.first--
	}
	return statement
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func isLiteral(token string) bool { return strings.ContainsAny(token[:1], "\"'`0123456789") }

// isProse reports whether a file is of a kind that no program reads.
func isProse(file string) bool {
	return strings.HasPrefix(path.Base(file), ".git") || strings.HasPrefix(path.Base(file), ".neuroflake") ||
		!checkout.IsTest(file) && slices.Contains([]string{".md", ".rst", ".adoc"}, path.Ext(file))
}
