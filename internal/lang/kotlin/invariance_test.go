package kotlin_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"neuroflake/features"
)

// modelInputs describes all that a model may know of each test.
func modelInputs(t *testing.T, sources map[string]string) (described []string) {
	t.Helper()
	for _, test := range analyse(t, sources) {
		var text strings.Builder
		fmt.Fprintln(&text, test.ID, test.BodyCalls, test.FixtureCalls, test.Flow)
		for _, token := range test.Tokens {
			fmt.Fprint(&text, token.Text, " ")
		}
		for _, name := range test.Names {
			fmt.Fprintln(&text, name.Owner, name.Text, name.Scope, name.Strength)
		}
		for _, fact := range test.Facts {
			fmt.Fprintln(&text, fact.Rule, fact.Scope, fact.Strength, fact.Amount)
		}
		described = append(described, text.String())
	}
	return described
}

var (
	localOfTest = regexp.MustCompile(`(?m)^ {8}va[lr] (\w+)\b.*\n( {8}.*\n|\n {8}.*\n)*`)
	startOfTest = regexp.MustCompile("(?m)^    (@Test )?fun `.*\\{$")
	insideTest  = regexp.MustCompile("(fun `|describe\\().*\\n( {8}.*\\n)*$")
	deadCode    = []string{
		"if (false) { Thread.sleep(100) }",
		"while (false) { GlobalScope.launch { delay(5) } }",
		"if (1 > 2) System.setProperty(\"a\", \"b\")",
		"val unused = HashMap<String, Int>()",
		"val unusedTime = System.currentTimeMillis()",
		"var unusedTask = { Thread.sleep(1) }",
		"println(\"sleep ${System.nanoTime()}\")",
		"/* Thread.sleep(1) /* nested */ */ // delay(1)",
	}
)

func renameLocals(random *rand.Rand, source string) string {
	for _, match := range slices.Backward(localOfTest.FindAllStringSubmatchIndex(source, -1)) {
		if !insideTest.MatchString(source[:match[0]]) {
			continue
		}
		uses := regexp.MustCompile(`([^.\w"])` + source[match[2]:match[3]] + `\b`)
		name := fmt.Sprint([]string{"sleep", "thread", "random", "logger"}[random.IntN(4)], match[2])
		source = source[:match[0]] + uses.ReplaceAllString(source[match[0]:match[1]], "${1}"+name) + source[match[1]:]
	}
	return source
}

func addDeadCode(random *rand.Rand, source string) string {
	return startOfTest.ReplaceAllStringFunc(source, func(line string) string { return line + "\n" + deadCode[random.IntN(len(deadCode))] })
}

func saveOnWindows(_ *rand.Rand, source string) string {
	return "\uFEFF" + strings.ReplaceAll(source, "\n", "\r\n")
}

func TestModelInputsIgnoreNamesDeadCodeAndLineEnds(t *testing.T) {
	t.Parallel()
	originals, inputs := projects(t), map[string][]string{}
	for name, sources := range originals {
		inputs[name] = modelInputs(t, sources)
	}
	for kind, change := range map[string]func(*rand.Rand, string) string{"renaming": renameLocals, "dead code": addDeadCode, "BOM and CRLF": saveOnWindows} {
		changes := 0
		for name, sources := range originals {
			changed := map[string]string{}
			for path, source := range sources {
				if changed[path] = source; strings.HasSuffix(path, ".kt") {
					changed[path] = change(rand.New(rand.NewPCG(1, uint64(len(source)))), source)
				}
				if changed[path] != source {
					changes++
				}
			}
			got, want := modelInputs(t, changed), inputs[name]
			if len(got) != len(want) {
				t.Fatalf("%s, %s: %d tests became %d", name, kind, len(want), len(got))
			}
			for i := range got {
				if got[i] != want[i] {
					t.Errorf("%s, %s: got\n%s\nwant\n%s", name, kind, got[i], want[i])
				}
			}
		}
		if changes == 0 {
			t.Errorf("%s changed nothing", kind)
		}
	}
}

func TestDeepNestingAndHugeFilesAreRefused(t *testing.T) {
	t.Parallel()
	nested := func(open, shut string) string {
		return "val a = " + strings.Repeat(open, 6000) + "1" + strings.Repeat(shut, 6000)
	}
	for source, want := range map[string]string{
		nested("(", ")"): "nested deeper", nested(`"${`, `}"`): "nested deeper", nested("run {", "}"): "nested deeper", strings.Repeat(" ", 8<<20+1): "8 MiB",
	} {
		if _, err := features.Extract("A.kt", []byte(source), features.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: %v", source, err)
		}
	}
}

func FuzzExtract(f *testing.F) {
	for _, sources := range projects(f) {
		for _, source := range sources {
			f.Add(source)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		tests, _ := features.Extract("ATest.kt", []byte(source), features.Options{})
		for _, test := range tests {
			if test.ID == "" || test.Body.Line < 1 || test.Body.EndLine < test.Body.Line {
				t.Errorf("%q is at %+v", test.ID, test.Body)
			}
		}
	})
}
