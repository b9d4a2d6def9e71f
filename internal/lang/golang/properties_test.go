package golang_test

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"neuroflake/features"
	"neuroflake/internal/lang/syntax"
)

// seenByModel returns all that a test's score is computed from.
func seenByModel(test *features.Test) string {
	var text strings.Builder
	fmt.Fprintln(&text, test.ID, test.BodyCalls, test.FixtureCalls, test.Flow)
	for _, token := range test.Tokens {
		fmt.Fprint(&text, token.Text, " ")
	}
	for _, name := range test.Names {
		fmt.Fprint(&text, name.Owner, ".", name.Text, name.Scope, name.Strength, " ")
	}
	for _, fact := range test.Facts {
		fmt.Fprintln(&text, fact.Rule, fact.Scope, fact.Strength, fact.Amount)
	}
	definite, _ := rulesOf(test)
	return fmt.Sprint(text.String(), definite)
}

func checkNothingChanges(t *testing.T, rewrite func([]byte) []byte) {
	t.Helper()
	for name, files := range fixtures(t) {
		rewritten := slices.Clone(files)
		for i := range rewritten {
			rewritten[i].Data = rewrite(files[i].Data)
		}
		before, after := analyse(t, "", files...), analyse(t, "", rewritten...)
		if len(after) != len(before) {
			t.Fatalf("%s: %d tests, want %d", name, len(after), len(before))
		}
		for i := range before {
			if got, want := seenByModel(after[i]), seenByModel(before[i]); got != want {
				t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
			}
		}
	}
}

var deadCode = []string{
	"if false { go sleep(port); panic(0) }; ",
	"for false { select {} }; ",
	"if 1 > 2 { sleep(port) }; ",
	`println("sleep on a thread"); `,
	"{ unused := map[string]int{}; _ = unused }; ",
	"/* time.Sleep(time.Hour) */\n\n",
}

// disguised renames each local, and puts dead code before some statements.
func disguised(t *testing.T, source []byte, random *rand.Rand) []byte {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	// Imports and the package's other files are missing, which leaves the locals resolved.
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	pkg, _ := (&types.Config{Error: func(error) {}}).Check("p", positions, []*ast.File{file}, info)
	type edit struct {
		at, length int
		text       string
	}
	var edits []edit
	names := map[types.Object]string{}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			if v, ok := info.ObjectOf(n).(*types.Var); ok && !v.IsField() && v.Parent() != pkg.Scope() && n.Name != "_" {
				names[v] = cmp.Or(names[v], fmt.Sprint([]string{"err", "wg", "sleep", "t"}[random.IntN(4)], "_", len(names)))
				edits = append(edits, edit{positions.Position(n.Pos()).Offset, len(n.Name), names[v]})
			}
		case *ast.BlockStmt:
			for _, statement := range n.List {
				if _, isCase := statement.(*ast.CommClause); !isCase && random.IntN(2) == 0 {
					edits = append(edits, edit{positions.Position(statement.Pos()).Offset, 0, deadCode[random.IntN(len(deadCode))]})
				}
			}
		}
		return true
	})
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Or(b.at-a.at, b.length-a.length) })
	source = bytes.Clone(source)
	for _, e := range edits {
		source = slices.Replace(source, e.at, e.at+e.length, []byte(e.text)...)
	}
	return source
}

func TestRenamingAndDeadCodeChangeNothing(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 0))
		checkNothingChanges(t, func(source []byte) []byte { return disguised(t, source, random) })
	}
}

func TestHowAFileIsSavedChangesNothing(t *testing.T) {
	t.Parallel()
	checkNothingChanges(t, func(source []byte) []byte {
		return append([]byte("\ufeff"), bytes.ReplaceAll(bytes.TrimSpace(source), []byte("\n"), []byte("\r\n"))...)
	})
}

func inTest(body string) []byte {
	return []byte("package p\nimport \"testing\"\nfunc TestA(t *testing.T) {\n" + body + "\n}\n")
}

func TestDeepNestingIsRefused(t *testing.T) {
	t.Parallel()
	_, err := features.Extract("a_test.go", inTest(strings.Repeat("{", syntax.MaxDepth)+strings.Repeat("}", syntax.MaxDepth)), features.Options{})
	if err == nil || !strings.Contains(err.Error(), "nested deeper") {
		t.Errorf("error = %v", err)
	}
}

func TestCodeIsNotMultiplied(t *testing.T) {
	t.Parallel()
	const depth = 40
	nested := func(open, end string) string {
		return strings.Repeat(open, depth) + "work()" + strings.Repeat(end, depth)
	}
	calls := "f0 := func() { work() }\n"
	for i := range depth {
		calls += fmt.Sprintf("f%d := func() { f%d(); f%[2]d(); f%[2]d() }\n", i+1, i)
	}
	for _, body := range []string{
		nested("counts[func() int { ", " }()]++"),
		nested("select { case pick(func() { ", " }) <- 1: }"),
		calls + fmt.Sprintf("f%d()", depth),
	} {
		if tokens := analyse(t, "", txtar.File{Name: "a_test.go", Data: inTest(body)})[0].Tokens; len(tokens) == 0 || len(tokens) > 10*len(body) {
			t.Errorf("%d tokens for %d bytes of %.30s", len(tokens), len(body), body)
		}
	}
}

func FuzzExtract(f *testing.F) {
	for _, files := range fixtures(f) {
		for _, file := range files {
			f.Add(file.Data)
		}
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		tests, _ := features.Extract("p/a_test.go", source, features.Options{})
		for _, test := range tests {
			if !strings.HasPrefix(test.ID, "./p#") || test.Line < test.Body.Line || test.Line > test.Body.EndLine {
				t.Errorf("%s is on line %d, and its body at %v", test.ID, test.Line, test.Body)
			}
		}
	})
}

// Code that is being edited lacks any token, which is where a conversion finds a part missing.
func TestAMissingTokenStopsNothing(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 0))
	for _, files := range fixtures(t) {
		for _, file := range files {
			words := strings.SplitAfter(string(file.Data), " ")
			for range 4 {
				at := random.IntN(len(words))
				words = slices.Delete(words, at, at+1)
				if _, err := features.Extract(file.Name, []byte(strings.Join(words, "")), features.Options{}); err != nil {
					t.Errorf("%s: %v", file.Name, err)
				}
			}
		}
	}
}
