package script_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"neuroflake/features"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/script"
	"neuroflake/internal/testutil/archivetest"
	"neuroflake/model"
)

// outcomes returns each test's risk and its findings.
func outcomes(t *testing.T, archive *txtar.Archive) (ids, all []string) {
	t.Helper()
	m, err := model.Default()
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range archivetest.Analyse(t, archive) {
		prediction, err := m.Predict(t.Context(), test, nil)
		if err != nil {
			t.Fatal(err)
		}
		outcome := fmt.Sprint(prediction.Risk)
		for _, finding := range test.Findings {
			outcome += fmt.Sprint(" ", finding.Rule, finding.Definite, finding.Strength)
		}
		ids, all = append(ids, test.ID), append(all, outcome)
	}
	return ids, all
}

func rewritten(archive *txtar.Archive, rewrite func(string) string) *txtar.Archive {
	files := slices.Clone(archive.Files)
	for i, file := range files {
		if filepath.Ext(file.Name) != ".json" {
			files[i].Data = []byte(rewrite(string(file.Data)))
		}
	}
	return &txtar.Archive{Files: files}
}

var (
	// locals holds names that the fixtures give only to locals and parameters.
	locals = regexp.MustCompile(`([ (])(items|user|queue|resolve|reject|spy|before|start|listener|original|ms)([ .,:;()])`)
	title  = regexp.MustCompile(`\b(describe|it|test)\("`)
	// bodyLine matches a test's first line, and a statement of one.
	bodyLine = regexp.MustCompile(`(?m)^(?: *(?:it|test)\(.*=> \{(?: //.*)?|  (?:await|const|expect)\b.*;)$`)
	deadCode = []string{
		`if (false) { setTimeout(() => { process.env.A = "b"; }, 5); }`,
		`while (false) { fetch("https://example.com"); }`,
		`const unused%d = Date.now() + Math.random();`,
		`const never%d = () => globSync("*");`,
		`console.log("sleep thread %d");`,
		`/* await sleep(%d); */`,
	}
)

func TestOnlyWhatCodeDoesMatters(t *testing.T) {
	t.Parallel()
	archivetest.Each(t, "hazards", func(t *testing.T, archive *txtar.Archive) {
		random := rand.New(rand.NewPCG(1, 2))
		ids, want := outcomes(t, archive)
		for name, rewrite := range map[string]func(string) string{
			"saved on Windows": func(code string) string { return "\uFEFF" + strings.ReplaceAll(code, "\n", "\r\n") },
			"renamed":          renameOutsideText,
			"retitled":         func(code string) string { return title.ReplaceAllString(code, "${0}flaky sleep thread ") },
			"dead code": func(code string) string {
				return bodyLine.ReplaceAllStringFunc(code, func(line string) string {
					return line + "\n" + strings.ReplaceAll(deadCode[random.IntN(len(deadCode))], "%d", fmt.Sprint(random.Uint32()))
				})
			},
		} {
			changed := rewritten(archive, rewrite)
			if reflect.DeepEqual(changed.Files, archive.Files) {
				t.Errorf("%s: nothing was changed", name)
			}
			_, got := outcomes(t, changed)
			if len(got) != len(want) {
				t.Fatalf("%s: %d tests, and there were %d", name, len(got), len(want))
			}
			for i, id := range ids {
				if got[i] != want[i] {
					t.Errorf("%s: %s has %q, and had %q", name, id, got[i], want[i])
				}
			}
		}
	})
}

func renameOutsideText(code string) string {
	parts := strings.Split(code, `"`)
	for i := 0; i < len(parts); i += 2 {
		for range 2 { // Neighbours share a separator.
			parts[i] = locals.ReplaceAllString(parts[i], "${1}sleepy_${2}${3}")
		}
	}
	return strings.Join(parts, `"`)
}

func TestABrokenFileKeepsItsOtherTests(t *testing.T) {
	t.Parallel()
	builder := features.NewBuilder(features.Options{})
	info, err := builder.Add("a.test.ts", []byte("it('a', () => {});\nconst = ;\nit('b', () => {});\n"))
	if err != nil || info.ErrorLine != 2 {
		t.Fatalf("got an error on line %d, %v", info.ErrorLine, err)
	}
	if index, err := builder.Build(); err != nil || index.Len() != 2 {
		t.Errorf("want both tests, got the error %v", err)
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	for want, source := range map[string]string{
		"nested deeper": "x = " + strings.Repeat("[", 6000) + strings.Repeat("]", 6000),
		"8 MiB":         strings.Repeat(" ", lang.MaxSourceBytes+1),
	} {
		if _, err := script.JavaScript.Lower("a.test.js", []byte(source), lang.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSharedExamplesCannotMultiplyWithoutEnd(t *testing.T) {
	t.Parallel()
	source := "function f() { it('a', () => {}); " + strings.Repeat("f(); ", 20) + "}\nf();"
	lowered, err := script.JavaScript.Lower("a.test.js", []byte(source), lang.Options{})
	if err != nil || len(lowered.File.Classes) > 5000 {
		t.Errorf("got %d suites, %v", len(lowered.File.Classes), err)
	}
}

func TestVendoredAndGeneratedCodeIsLeftOut(t *testing.T) {
	t.Parallel()
	root, layout := t.TempDir(), script.TypeScript.Layout()
	err := txtar.Write(txtar.Parse([]byte(`-- dist/a.js --
-- build/tool.ts --
-- src/a.d.ts --
-- src/a.min.js --
-- src/schema.ts --
// @generated
-- src/cart.ts --
// Totals are generated here.
`)), root)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"dist": "build output", "build": "", "src": "", "vendor": "vendored code"} {
		if got := layout.LeaveOut(filepath.Join(root, name)); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	for name, want := range map[string]string{"a.d.ts": "type declarations", "a.min.js": "generated code", "schema.ts": "generated code", "cart.ts": ""} {
		if got := layout.LeaveOutFile(filepath.Join(root, "src", name)); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func FuzzAnalysis(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*/*.txtar")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range txtar.Parse(text).Files {
			f.Add(file.Data, filepath.Ext(file.Name) == ".js")
		}
	}
	f.Fuzz(func(t *testing.T, source []byte, isPlain bool) {
		builder := features.NewBuilder(features.Options{})
		if _, err := builder.Add(map[bool]string{true: "a.test.js", false: "a.test.tsx"}[isPlain], source); err != nil {
			return
		}
		index, err := builder.Build()
		if err != nil {
			t.Fatal(err)
		}
		for i := range index.Len() {
			if index.Test(i).ID == "" {
				t.Error("a test has no id")
			}
		}
	})
}
