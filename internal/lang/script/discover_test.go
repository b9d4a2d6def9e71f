package script_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"neuroflake/internal/testutil/archivetest"
	"neuroflake/internal/testutil/tier"
	"neuroflake/internal/track/testreport"
)

// expected reads the top of an archive in testdata/runners: the command that writes a report, and then the ids.
func expected(archive *txtar.Archive) (command, ids []string) {
	lines := strings.Split(strings.TrimSpace(string(archive.Comment)), "\n")
	return strings.Fields(lines[0])[1:], slices.Sorted(slices.Values(lines[1:]))
}

func checkIDs(t *testing.T, got, want []string) {
	t.Helper()
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestIDs(t *testing.T) {
	t.Parallel()
	archivetest.Each(t, "runners", func(t *testing.T, archive *txtar.Archive) {
		var got []string
		for _, test := range archivetest.Analyse(t, archive) {
			got = append(got, test.ID)
		}
		_, want := expected(archive)
		checkIDs(t, got, want)
	})
}

func TestIDsAreThoseOfTheRunners(t *testing.T) {
	t.Parallel()
	tier.Second(t, "node")
	archivetest.Each(t, "runners", func(t *testing.T, archive *txtar.Archive) {
		command, want := expected(archive)
		tools := "script"
		if command[0] == "jest" || command[0] == "vitest" {
			tools = "runners"
		}
		modules, _ := filepath.Abs(filepath.Join("../../../.tools", tools, "node_modules"))
		root, _ := filepath.EvalSymlinks(t.TempDir())
		if err := txtar.Write(archive, root); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(modules, filepath.Join(root, "node_modules")); err != nil {
			t.Fatal(err)
		}
		if command[0] != "node" {
			command[0] = filepath.Join(modules, ".bin", command[0])
		} else if exec.CommandContext(t.Context(), "node", "--eval", "process.exit(+(parseInt(process.versions.node) > 24))").Run() != nil {
			t.Skip("the ids are those of Node.js 20 to 24")
		}
		runner := exec.CommandContext(t.Context(), command[0], command[1:]...)
		runner.Dir = root
		if output, err := runner.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		report, err := testreport.ReadFile(filepath.Join(root, "report.xml"))
		if slices.Contains(command, "--json") {
			report, err = testreport.ReadJestJSON(filepath.Join(root, "report.json"), testreport.Jest, root)
		}
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, test := range report.Tests {
			got = append(got, test.ID)
		}
		checkIDs(t, got, want)
	})
}

func TestMarks(t *testing.T) {
	t.Parallel()
	tests := archivetest.Analyse(t, txtar.Parse([]byte(`-- a.test.js --
describe.skip("off", () => { it("a", () => {}) });
it("b", () => {});
it.each(load())("c %s", () => {});
it("d " + name(), () => {});
-- focused.test.js --
it("e", () => {});
it.only("f", () => {});
-- src/check.js --
test("is the program's own function", () => {});
`)))
	var got []string
	for _, test := range tests {
		if !test.Disabled {
			got = append(got, test.ID)
		}
	}
	checkIDs(t, got, []string{"a.test.js#b", "a.test.js#c %s", "a.test.js#d ${name()}", "focused.test.js#f"})
}
