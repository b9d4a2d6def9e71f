package main

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	realBug     = "real_bug"
	testBug     = "test_bug"
	environment = "environment"
)

// fault is a kind of case. A project gets count cases of it, or a third as many under Maven.
type fault struct {
	kind, truth string
	count       int
	// steps change the files, one commit each. A step returns false if it finds no place.
	steps []step
	// outside is what is wrong around the tests when they run.
	outside condition
}

type step func(*editor) bool

func faults() []fault {
	return []fault{
		{"wrong-operator", realBug, 9, []step{swapOperator}, ""},
		{"wrong-operator-with-tidied-tests", realBug, 1, []step{func(e *editor) bool { return swapOperator(e) && addHelper(e, true) }}, ""},
		{"wrong-operator-then-edited-assertion", realBug, 1, []step{swapOperator, bracketExpectations}, ""},
		{"rename-missing-three-tests", realBug, 1, []step{rename(func(d definition) bool { return len(d.tests) >= 3 }, true)}, ""},
		{"rename-missing-a-caller", realBug, 1, []step{rename(func(d definition) bool { return len(d.callers) > 0 }, false)}, ""},
		{"function-deleted-by-accident", realBug, 1, []step{deleteFunction}, ""},
		{"source-syntax", realBug, 1, []step{dropBracket(false)}, ""},
		{"wrong-import", realBug, 1, []step{listed}, ""},
		{"wrong-address", realBug, 1, []step{listed}, ""},
		{"leaked-port", realBug, 1, []step{listed}, ""},
		{"new-intermittency", realBug, 1, []step{listed}, busyService},
		{"new-test-finds-bug", realBug, 1, []step{listed}, ""},

		{"stale-name", testBug, 3, []step{rename(func(d definition) bool { return len(d.tests) == 1 || len(d.tests) == 2 }, true)}, ""},
		{"changed-signature", testBug, 1, []step{listed}, ""},
		{"intended-value", testBug, 1, []step{listed}, ""},
		{"intended-logic", testBug, 1, []step{listed}, ""},
		{"wrong-number-in-test", testBug, 4, []step{changeNumber}, ""},
		{"misspelt-call-in-test", testBug, 1, []step{misspellCall}, ""},
		{"test-syntax", testBug, 1, []step{dropBracket(true)}, ""},
		{"new-wrong-test", testBug, 1, []step{listed}, ""},

		{"service-down", environment, 2, nil, serviceDown},
		{"port-taken", environment, 2, nil, portTaken},
		{"disk-full", environment, 2, nil, diskFull},
		{"dependency-missing", environment, 1, nil, dependencyMissing},
		{"memory-limit", environment, 1, nil, memoryLimit},
		{"old-flake", environment, 2, nil, staleService},
	}
}

// editor makes seeded changes to a project's files.
type editor struct {
	tree
	random *rand.Rand
	edits  [][3]string
}

func pick[T any](e *editor, choices []T) (choice T, ok bool) {
	if len(choices) == 0 {
		return choice, false
	}
	return choices[e.random.IntN(len(choices))], true
}

// replaceOne changes one match of a pattern among files.
func (e *editor) replaceOne(files []string, pattern string, replace func(string) string) bool {
	type site struct {
		file       string
		start, end int
	}
	var sites []site
	for _, file := range files {
		for _, at := range regexp.MustCompile(pattern).FindAllStringIndex(e.tree[file], -1) {
			sites = append(sites, site{file, at[0], at[1]})
		}
	}
	s, ok := pick(e, sites)
	if text := e.tree[s.file]; ok {
		e.tree[s.file] = text[:s.start] + replace(text[s.start:s.end]) + text[s.end:]
	}
	return ok
}

func listed(e *editor) bool {
	for _, edit := range e.edits {
		if file, old := edit[0], edit[1]; old == "" {
			e.appendCode(file, edit[2])
		} else if !strings.Contains(e.tree[file], old) {
			return false
		} else {
			e.tree[file] = strings.Replace(e.tree[file], old, edit[2], 1)
		}
	}
	return len(e.edits) > 0
}

func swapOperator(e *editor) bool {
	swaps := map[string][]string{"+": {"-", "*"}, "-": {"+"}, "*": {"+", "/"}, "/": {"*"}, "%": {"/"}, "<": {"<=", ">"}, "<=": {"<"},
		">": {">=", "<"}, ">=": {">", "<"}, "==": {"!="}, "===": {"!=="}, "!=": {"=="}, "||": {"&&"}, "and": {"or"}}
	return e.replaceOne(e.offline(e.code(false)), ` (?:[-+*/%]|[<>]=?|===?|!=|\|\||and) `, func(operator string) string {
		swapped, _ := pick(e, swaps[strings.TrimSpace(operator)])
		return " " + swapped + " "
	})
}

func changeNumber(e *editor) bool {
	return e.replaceOne(e.code(true), `\b\d+\b`, func(digits string) string {
		number, _ := strconv.Atoi(digits)
		return strconv.Itoa(number + 1 + e.random.IntN(9))
	})
}

// bracketExpectations touches assertions without changing what they mean.
func bracketExpectations(e *editor) bool {
	for _, file := range e.code(true) {
		e.tree[file] = regexp.MustCompile(`(!= |== |toBe\(|toEqual\(|assertEquals\()(\d+)`).ReplaceAllString(e.tree[file], "$1($2)")
	}
	return true
}

func dropBracket(inTests bool) step {
	return func(e *editor) bool {
		return e.replaceOne(e.code(inTests), `(?m)\);?$`, func(text string) string { return text[1:] })
	}
}

func (e *editor) pickDefinition(suits func(definition) bool) (definition, bool) {
	return pick(e, slices.DeleteFunc(e.definitions(), func(d definition) bool { return !suits(d) }))
}

// rename renames a function, and then updates either its callers or its tests.
func rename(suits func(definition) bool, updateCallers bool) step {
	return func(e *editor) bool {
		d, ok := e.pickDefinition(suits)
		if !ok {
			return false
		}
		name, _ := pick(e, []string{d.name + "Now", d.name + "V2", d.name[:1] + "evised"})
		if updateCallers {
			e.rename(d.name, name, append(d.callers, d.file)...)
		} else {
			e.rename(d.name, name, append(d.tests, d.file)...)
		}
		return true
	}
}

func misspellCall(e *editor) bool {
	d, ok := e.pickDefinition(func(d definition) bool { return len(d.tests) > 0 })
	return ok && e.replaceOne(d.tests, `\b`+d.name+`\(`, func(call string) string { return call[:2] + call[3:] })
}

func deleteFunction(e *editor) bool {
	d, ok := e.pickDefinition(func(d definition) bool { return len(d.tests) > 0 })
	if !ok {
		return false
	}
	lines := strings.SplitAfter(e.tree[d.file], "\n")
	start := slices.IndexFunc(lines, func(line string) bool {
		match := definitionPattern.FindStringSubmatch(line)
		return match != nil && match[1] == d.name
	})
	end := start + 1
	for end < len(lines) && strings.TrimSpace(lines[end]) != "" {
		end++
	}
	if end == len(lines) && strings.HasSuffix(d.file, ".java") {
		// The class keeps its closing brace.
		end -= 2
	}
	e.tree[d.file] = strings.Join(slices.Delete(lines, start, end), "")
	return true
}

// harmless makes a change that breaks nothing, as most commits around a fault do.
func harmless(e *editor) bool {
	switch kind := e.random.IntN(5); kind {
	case 0:
		e.tree["README.md"] += "One more line.\n"
	case 1, 2:
		file, _ := pick(e, e.code(kind == 1))
		marker := "//"
		if strings.HasSuffix(file, ".py") {
			marker = "#"
		}
		e.tree[file] = marker + " Reviewed.\n\n" + e.tree[file]
	default:
		return addHelper(e, kind == 3)
	}
	return true
}

func addHelper(e *editor, inTests bool) bool {
	file, _ := pick(e, e.code(inTests))
	code := map[string]string{
		"go":   "func NAME(n int) int {\n\treturn n * 2\n}\n",
		"py":   "\ndef NAME(n):\n    return n * 2\n",
		"js":   "function NAME(n) {\n  return n * 2;\n}\n",
		"java": "    static int NAME(int n) {\n        return n * 2;\n    }\n",
	}[file[strings.LastIndex(file, ".")+1:]]
	e.appendCode(file, strings.Replace(code, "NAME", "twice"+strconv.Itoa(e.random.IntN(1e6)), 1))
	return true
}
