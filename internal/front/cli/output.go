package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/base/secret"
)

// choice is a flag that takes one of a fixed list of words.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "string" }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("use one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}

// choiceFlag adds a flag whose default is the first allowed word.
func choiceFlag(cmd *cobra.Command, name, usage string, allowed ...string) *string {
	c := &choice{allowed[0], allowed}
	cmd.Flags().Var(c, name, usage+": "+strings.Join(allowed, ", "))
	// This fails only for a flag that is missing or already has completions.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
	return &c.value
}

// formatFlag adds --format with text, json and any further formats.
func formatFlag(cmd *cobra.Command, more ...string) *string {
	return choiceFlag(cmd, "format", "output format", append([]string{"text", "json"}, more...)...)
}

func writeJSON(w io.Writer, document any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

// writeTextOrJSON prints a result that has only those two formats.
func writeTextOrJSON(cmd *cobra.Command, format string, result interface{ WriteText(io.Writer) error }) error {
	if format == "json" {
		return writeJSON(cmd.OutOrStdout(), result)
	}
	return result.WriteText(cmd.OutOrStdout())
}

// warn prints one line on stderr.
func warn(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintf(cmd.ErrOrStderr(), "warning: %s\n", plaintext.Line(secret.Hide(fmt.Sprintf(format, args...))))
}

// warnings prints each warning of a command's work on stderr.
func warnings(cmd *cobra.Command) app.Warn {
	return func(message string) { warn(cmd, "%s", message) }
}

func colorFlag(cmd *cobra.Command) *string {
	return choiceFlag(cmd, "color", "when to use colour", "auto", "always", "never")
}

func usesColor(cmd *cobra.Command, when string) bool {
	return when == "always" || when == "auto" && isTerminal(cmd.OutOrStdout()) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}
