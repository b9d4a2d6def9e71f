package cli

import (
	"github.com/spf13/cobra"

	"neuroflake/internal/app"
)

func newVersionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Name this build and its built-in models", Args: cobra.NoArgs}
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return writeVersion(cmd, *format) }
	return cmd
}

func writeVersion(cmd *cobra.Command, format string) error {
	version, err := app.Version()
	if err != nil {
		return err
	}
	return writeTextOrJSON(cmd, format, version)
}
