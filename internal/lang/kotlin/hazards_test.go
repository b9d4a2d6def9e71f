package kotlin_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"neuroflake/features"
	"neuroflake/internal/testutil/archivetest"
)

// analyse returns the tests in sources, which are given by path.
func analyse(t *testing.T, sources map[string]string) []*features.Test {
	t.Helper()
	var files []txtar.File
	for path, source := range sources {
		files = append(files, txtar.File{Name: path, Data: []byte(source)})
	}
	return archivetest.Tests(t, "", files)
}

// projects returns each file and each folder of testdata/hazards, by name.
func projects(t testing.TB) map[string]map[string]string {
	t.Helper()
	all := map[string]map[string]string{}
	paths, _ := filepath.Glob("testdata/hazards/*.kt")
	inFolders, _ := filepath.Glob("testdata/hazards/*/*")
	for _, path := range append(paths, inFolders...) {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.Split(filepath.ToSlash(path), "/")[2]
		if all[name] == nil {
			all[name] = map[string]string{}
		}
		maps.Copy(all[name], splitFixture(filepath.Base(path), string(source)))
	}
	return all
}

var firstTestClass = regexp.MustCompile(`(?m)^class \w+(Test|Spec)\b`)

// splitFixture moves what stands before a Kotlin file's first test class into a file of the code under test. Lines keep their numbers.
func splitFixture(name, source string) map[string]string {
	at := firstTestClass.FindStringIndex(source)
	if at == nil {
		return map[string]string{name: source}
	}
	var main, tests strings.Builder
	for line := range strings.Lines(source[:at[0]]) {
		isHeader := strings.HasPrefix(line, "package ") || strings.HasPrefix(line, "import ")
		if isHeader {
			tests.WriteString(strings.TrimSuffix(line, "\n"))
		}
		if tests.WriteString("\n"); !isHeader || !strings.Contains(line, "test") && !strings.Contains(line, "mockk") && !strings.Contains(line, "junit") {
			main.WriteString(line)
		}
	}
	return map[string]string{"src/main/kotlin/" + name: main.String(), name: tests.String() + source[at[0]:]}
}

func TestMessagesSpellKotlin(t *testing.T) {
	t.Parallel()
	var messages strings.Builder
	for _, name := range []string{"Coroutines.kt", "Main.kt"} {
		for _, test := range analyse(t, projects(t)[name]) {
			for _, finding := range test.Findings {
				fmt.Fprintln(&messages, finding.Message)
			}
		}
	}
	for _, want := range []string{"a captured variable can lose", "GlobalScope.launch() starts", "\nlaunch() starts", "delay() waits", "the dispatcher Main, which"} {
		if !strings.Contains(messages.String(), want) {
			t.Errorf("no %q in\n%s", want, &messages)
		}
	}
}

func TestOnlyTestsOfOneModuleShareState(t *testing.T) {
	t.Parallel()
	for reader, want := range map[string]bool{"core/common/test/B.kt": true, "ui/test/B.kt": false, "ui/src/test/kotlin/B.kt": false} {
		tests := analyse(t, map[string]string{
			"core/jvm/test/A.kt": "import kotlin.test.*\nobject Mode { var level = 0 }\nclass A { @Test fun sets() { Mode.level = 1 } }",
			reader:               "import kotlin.test.*\nclass B { @Test fun reads() = assertEquals(0, Mode.level) }",
		})
		isPolluted := func(test *features.Test) bool {
			return len(test.Findings) > 0 && test.Findings[0].Rule == "polluted-state"
		}
		if got := slices.ContainsFunc(tests, isPolluted); got != want {
			t.Errorf("%s: polluted is %v", reader, got)
		}
	}
}

var expectation = regexp.MustCompile(`// want ([a-z-]+)$`)

// Each definite finding must be marked where the test meets it, so every unmarked test is a repair or a near miss that has none.
func TestDefiniteFindingsAreExactlyThoseMarked(t *testing.T) {
	t.Parallel()
	for name, sources := range projects(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wanted, found := map[string]bool{}, map[string]bool{}
			for path, source := range sources {
				for i, line := range strings.Split(source, "\n") {
					if match := expectation.FindStringSubmatch(line); match != nil {
						wanted[fmt.Sprintf("%s:%d %s", path, i+1, match[1])] = true
					}
				}
			}
			tests := analyse(t, sources)
			for _, test := range tests {
				for _, finding := range test.Findings {
					if entry := finding.Occurrences[0].Entry; finding.Definite {
						found[fmt.Sprintf("%s:%d %s", entry.File, entry.Line, finding.Rule)] = true
					}
				}
			}
			if len(tests) == 0 || !maps.Equal(found, wanted) {
				t.Errorf("in %d tests:\nfound %q\nwant  %q", len(tests), slices.Sorted(maps.Keys(found)), slices.Sorted(maps.Keys(wanted)))
			}
		})
	}
}
