package golang_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"neuroflake/features"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/project/sourcetree"
	"neuroflake/internal/testutil/tier"
	"neuroflake/internal/track/testreport"
)

var listedIDs = []string{
	"example.com/shop/v2#Example", "example.com/shop/v2#Example_silent", "example.com/shop/v2#FuzzName", "example.com/shop/v2#Test",
	"example.com/shop/v2#TestSkipped", "example.com/shop/v2#TestSkippedSometimes", "example.com/shop/v2#Test_table", "example.com/shop/v2#TestÄpfel",
	"example.com/shop/v2/cart#TestMain", "example.com/shop/v2/cart#TestPlatform", "tools/lint#TestLint",
}

func listedProject(t *testing.T) (dir string) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/listing.txt")
	if err != nil {
		t.Fatal(err)
	}
	dir = t.TempDir()
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestWhatIsFound(t *testing.T) {
	t.Parallel()
	dir := listedProject(t)
	input, err := scan.Find(t.Context(), []string{dir}, nil, sourcetree.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var files []txtar.File
	for _, source := range input.Sources {
		text, err := os.ReadFile(source.Path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, txtar.File{Name: source.Path, Data: text})
	}
	var ids, disabled, tables []string
	for _, test := range analyse(t, ".", files...) {
		_, name, _ := strings.Cut(test.ID, "#")
		if ids = append(ids, test.ID); test.Disabled {
			disabled = append(disabled, name)
		}
		if test.Parameterized {
			tables = append(tables, name)
		}
	}
	if slices.Sort(ids); !slices.Equal(ids, listedIDs) {
		t.Errorf("got %q", ids)
	}
	if !slices.Equal(disabled, []string{"TestSkipped"}) || !slices.Equal(tables, []string{"Test_table", "FuzzName"}) {
		t.Errorf("%q are disabled, and %q have cases", disabled, tables)
	}
}

func TestTheIDsAreThoseOfGoTest(t *testing.T) {
	tier.Second(t, "go")
	t.Parallel()
	dir := listedProject(t)
	var ids []string
	for _, module := range []string{dir, filepath.Join(dir, "tools")} {
		command := exec.CommandContext(t.Context(), "go", "test", "-json", "-vet=off", "./...")
		command.Dir, command.Env = module, append(os.Environ(), "GOWORK=off")
		events, err := command.Output()
		if err != nil {
			t.Fatalf("%v\n%s", err, events)
		}
		report, err := testreport.Read("go.jsonl", bytes.NewReader(events))
		if err != nil {
			t.Fatal(err)
		}
		for _, test := range report.Tests {
			ids = append(ids, test.ID)
		}
	}
	if slices.Sort(ids); !slices.Equal(slices.Compact(ids), listedIDs) {
		t.Errorf("got %q", ids)
	}
}

func TestTheTestsAroundASyntaxErrorAreFound(t *testing.T) {
	t.Parallel()
	source := string(inTest("if ready( {}")) + "func TestB(t *testing.T) {}\n"
	builder := features.NewBuilder(features.Options{})
	if info, err := builder.Add("a_test.go", []byte(source)); err != nil || info.ErrorLine != 4 {
		t.Errorf("error on line %d, %v", info.ErrorLine, err)
	}
	if index, err := builder.Build(); err != nil || index.Len() != 2 {
		t.Errorf("want both tests: %v", err)
	}
}

func TestTheRulesSpeakOfGo(t *testing.T) {
	t.Parallel()
	for _, rule := range features.Rules() {
		worded, _ := features.RuleFor(rule.ID, "a_test.go")
		for _, word := range []string{"thread", "latch", "future", "JVM", "finally"} {
			if text := worded.Summary + " " + worded.Fix; rule.Kind == features.Hazard && strings.Contains(text, word) {
				t.Errorf("%s: %s", rule.ID, text)
			}
		}
	}
}
