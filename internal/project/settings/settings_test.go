package settings

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func commands(set *[]string) *cobra.Command {
	record := func(cmd *cobra.Command, _ []string) {
		cmd.Flags().Visit(func(f *pflag.Flag) { *set = append(*set, fmt.Sprintf("%s=%s", f.Name, f.Value)) })
	}
	scan := &cobra.Command{Use: "scan", Run: record}
	scan.Flags().String("model", "", "")
	scan.Flags().String("output", "", "")
	scan.Flags().Int("top", 0, "")
	scan.Flags().Bool("all", false, "")
	scan.Flags().StringArray("fail-on", nil, "")
	scan.Flags().String("baseline", "", "")
	_ = scan.MarkFlagFilename("baseline")
	scan.MarkFlagsMutuallyExclusive("top", "all")
	pull := &cobra.Command{Use: "pull", Run: record}
	pull.Flags().String("hub", "", "")
	model := &cobra.Command{Use: "model"}
	model.AddCommand(pull)
	root := &cobra.Command{Use: "neuroflake"}
	root.AddCommand(scan, model)
	root.SetOut(io.Discard)
	root.SetErr(io.Discard)
	Install(root)
	return root
}

func TestSettings(t *testing.T) {
	for _, c := range []struct{ name, args, env, file, want string }{
		{"none", "scan", "", "", ""},
		{"only comments", "scan", "", "# later\n", ""},
		{"file", "scan", "", "schema: 1\ntop: 1", "top=1"},
		{"section over top", "scan", "", "scan: {top: 2}\ntop: 1", "top=2"},
		{"variable over file", "scan", "NEUROFLAKE_TOP=3", "scan: {top: 2}", "top=3"},
		{"specific variable", "scan", "NEUROFLAKE_TOP=3 NEUROFLAKE_SCAN_TOP=4", "", "top=4"},
		{"empty variable", "scan", "NEUROFLAKE_TOP=", "top: 1", "top=1"},
		{"flag over all", "scan --top 5", "NEUROFLAKE_TOP=3", "top: 1", "top=5"},
		{"flag replaces a list", "scan --fail-on c", "", "fail-on: [a, b]", "fail-on=[c]"},
		{"list", "scan", "", "fail_on: [a, b]", "fail-on=[a,b]"},
		{"list variable", "scan", "NEUROFLAKE_FAIL_ON=a\r\nb\n", "", "fail-on=[a,b]"},
		{"flag overrules its rival", "scan --all", "", "top: 1", "all=true"},
		{"yes", "scan", "", "all: Yes", "all=true"},
		{"as Windows saves it", "scan", "", "\ufeffscan:\r\n  top: 7\r\n", "top=7"},
		{"path from the file's folder", "scan", "", "baseline: known.json", "baseline=" + filepath.Join("..", "known.json")},
		{"name of a flag and a command", "scan", "", "model: fused", "model=fused"},
		{"nested command", "model pull", "", "model:\n  pull:\n    hub: x", "hub=x"},
		{"unknown name", "scan", "", "\nscan:\n  hub: x", ":3: `neuroflake scan` has no setting \"hub\""},
		{"found file cannot write", "scan", "", "output: x", "trust this file with --config"},
		{"named file can", "scan --config ../.neuroflake.yaml", "", "output: x", "config=../.neuroflake.yaml output=x"},
		{"bad value", "scan", "", "top: many", `:1: invalid argument "many"`},
		{"bad variable", "scan", "NEUROFLAKE_TOP=many", "", "NEUROFLAKE_TOP: invalid argument"},
		{"list for one value", "scan", "", "top: [1, 2]", "top takes one value"},
		{"set twice", "scan", "", "top: 1\ntop: 2", ":2: top is already set"},
		{"not a mapping", "scan", "", "top=1", "expected lines of the form"},
		{"newer schema", "scan", "", "new: 1\nschema: 2", "upgrade neuroflake"},
		{"help despite a broken file", "help scan", "", "{", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			if err := os.Mkdir(filepath.Join(dir, "module"), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(filepath.Join(dir, fileName), []byte(c.file), 0o644); err != nil {
				t.Fatal(err)
			}
			t.Chdir(filepath.Join(dir, "module"))
			for pair := range strings.SplitSeq(c.env, " ") {
				if name, value, ok := strings.Cut(pair, "="); ok {
					t.Setenv(name, value)
				}
			}
			var set []string
			root := commands(&set)
			root.SetArgs(strings.Fields(c.args))
			if err := root.Execute(); err != nil {
				if c.want == "" || !strings.Contains(err.Error(), c.want) {
					t.Errorf("error %q, want %q", err, c.want)
				}
			} else if got := strings.Join(set, " "); got != c.want {
				t.Errorf("set %q, want %q", got, c.want)
			}
		})
	}
}

func FuzzParse(f *testing.F) {
	f.Add("scan:\n  top: &a 1\nfail-on: [*a, b]\n")
	f.Add("model: &m\n  pull: *m\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parse(fileName, false, []byte(text), commands(new([]string))); err != nil && !strings.HasPrefix(err.Error(), fileName) {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
