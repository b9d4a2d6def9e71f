package triage

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/languages"
)

// This file reads the languages that have a front end. Their parsers take files that do not compile, as far as they go.

// parsedTokens cuts the text at the edges of the tree's leaves. So all of it but the comments counts, even what the parser skipped.
func parsedTokens(file, text string, lines []string) [][]string {
	tree, err := languages.For(file).Parse(file, []byte(text))
	if err != nil || len(tree.Source) != len(text) {
		return eachLine(lines, strings.Fields)
	}
	defer tree.Release()
	tokens, line, at := make([][]string, len(lines)), 0, int32(0)
	takeUpTo := func(end int32, split func(string) []string) {
		for piece := range strings.Lines(text[at:max(at, end)]) {
			content, endsLine := strings.CutSuffix(piece, "\n")
			tokens[line] = append(tokens[line], split(content)...)
			if endsLine {
				line++
			}
		}
		at = max(at, end)
	}
	comments := tree.Comments
	takeGap := func(end int32) {
		for ; len(comments) > 0 && comments[0].Start < end; comments = comments[1:] {
			takeUpTo(comments[0].Start, strings.Fields)
			takeUpTo(comments[0].End, func(string) []string { return nil })
		}
		takeUpTo(end, strings.Fields)
	}
	for leaf := range tree.Leaves(tree.Root) {
		takeGap(leaf.Start)
		takeUpTo(leaf.End, whole)
	}
	takeGap(int32(len(text)))
	return tokens
}

func whole(token string) []string {
	if strings.TrimSpace(token) == "" {
		return nil
	}
	return []string{token}
}

// calledImplicitly are the names of functions that a language, its library or a framework calls.
var calledImplicitly = []string{"equals", "hashCode", "toString", "compareTo", "setUp", "tearDown", "init", "String", "Error", "MarshalJSON", "UnmarshalJSON", "toJSON"}

// parsedDeclarations returns what a file declares, in the order of the source. A file that cannot be read declares nothing.
func parsedDeclarations(file, text string, lines []string) (all []declaration) {
	frontEnd := languages.For(file)
	lowered, err := frontEnd.Lower(file, []byte(text), lang.Options{})
	if err != nil {
		return nil
	}
	tests, hooks := testsAndHooks(frontEnd, lowered.File)
	add := func(d *ir.Declaration, name string, isTest, isHook bool) {
		if d.Is(ir.Namespace|ir.Implicit) || d.Line < 1 || d.NameLine < 1 || int(max(d.NameLine, d.EndLine)) > len(lines) {
			return
		}
		if !strings.Contains(lines[d.NameLine-1], name) {
			name = "" // The front end made it up.
		}
		all = append(all, declaration{lineRange{int(d.Line), int(d.EndLine)}, name, int(d.NameLine), isTest,
			isHook || name == "" || d.Line < d.NameLine || strings.HasPrefix(name, "__") || slices.Contains(calledImplicitly, name)})
	}
	for _, class := range lowered.File.Classes {
		if class.Name != "" {
			add(&class.Declaration, class.Name, false, false)
		}
		for _, field := range class.Fields {
			add(&field.Declaration, field.Name, false, false)
		}
		for _, method := range class.Methods {
			if method.Name == ir.Constructor {
				add(&method.Declaration, class.Name, false, true)
			} else {
				add(&method.Declaration, method.Name, tests[method], hooks[method])
			}
		}
	}
	slices.SortStableFunc(all, func(a, b declaration) int { return a.nameLine - b.nameLine })
	return all
}

// testsAndHooks links a file alone. It leaves out the tests of one that is past the limits of inheritance.
func testsAndHooks(frontEnd lang.FrontEnd, file *ir.File) (tests, hooks map[*ir.Method]bool) {
	files, platform, surroundings := []*ir.File{file}, frontEnd.Platform(), ir.Surroundings{}
	if platform.Locate != nil {
		surroundings.Locate = platform.Locate(nil, files)
	}
	found, _ := frontEnd.Tests(ir.BuildIn(surroundings, files, platform.Library()), files)
	tests, hooks = map[*ir.Method]bool{}, map[*ir.Method]bool{}
	for _, test := range found {
		tests[test.Method] = true
		if f := test.Fixtures; f != nil {
			for _, hook := range slices.Concat(f.BeforeAll, f.BeforeEach, f.AfterEach, f.AfterAll) {
				hooks[hook] = true
			}
		}
	}
	return tests, hooks
}
