package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const (
	referencePath   = "../../../docs/commands.md"
	referenceMarker = "<!-- The rest is made from the commands' help: UPDATE=1 go test ./internal/front/cli -->\n"
)

func TestReferenceMatchesTheHelp(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(referencePath)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	introduction, _, _ := strings.Cut(string(page), referenceMarker)
	text.WriteString(introduction + referenceMarker)
	// described maps a flag's row to the first command that has it.
	described := map[string]string{}
	eachCommand(newRootCommand(), func(cmd *cobra.Command) {
		if cmd.HasParent() && cmd.HasAvailableLocalFlags() {
			writeReference(&text, cmd, described)
		}
	})
	if os.Getenv("UPDATE") != "" {
		err = os.WriteFile(referencePath, []byte(text.String()), 0o644)
	} else if text.String() != string(page) {
		t.Error("docs/commands.md is out of date; run with UPDATE=1")
	}
	if err != nil {
		t.Fatal(err)
	}
}

func writeReference(text *strings.Builder, cmd *cobra.Command, described map[string]string) {
	name := strings.TrimPrefix(cmd.CommandPath(), "neuroflake ")
	fmt.Fprintf(text, "\n## %s\n\n`%s`\n\n%s.\n", name, strings.TrimSuffix(cmd.UseLine(), " [flags]"), cmd.Short)
	var rows, earlier []string
	shared := map[string][]string{}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		row := flagRow(flag)
		if first := described[row]; first == "" || flag.Name == "format" {
			described[row], rows = name, append(rows, row)
		} else if shared[first] = append(shared[first], "`--"+flag.Name+"`"); !slices.Contains(earlier, first) {
			earlier = append(earlier, first)
		}
	})
	if rows != nil {
		text.WriteString("\n| Flag | Meaning |\n|---|---|\n" + strings.Join(rows, ""))
	}
	for _, first := range earlier {
		fmt.Fprintf(text, "\nAs in [%s](#%s): %s.\n", first, strings.ReplaceAll(first, " ", "-"), strings.Join(shared[first], ", "))
	}
}

func flagRow(flag *pflag.Flag) string {
	value, usage := pflag.UnquoteUsage(flag)
	spelling := strings.TrimSpace("--" + flag.Name + " " + strings.ToUpper(value))
	if flag.Shorthand != "" {
		spelling = "-" + flag.Shorthand + ", " + spelling
	}
	if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, flag.DefValue) {
		usage += " (default " + flag.DefValue + ")"
	}
	return fmt.Sprintf("| `%s` | %s |\n", spelling, strings.ReplaceAll(usage, "|", `\|`))
}
