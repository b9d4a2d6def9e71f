package cli

import (
	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/execute/starter"
	"neuroflake/internal/render/runreport"
)

func newInitCommand() *cobra.Command {
	var o app.InitOptions
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write the settings and a CI job for this checkout",
		Long: `Detect the builds and the CI system of this checkout, and write .neuroflake.yaml
and a job that runs the tests under neuroflake run. A file that exists is kept.`,
		Example: "  neuroflake init\n  neuroflake init --ci github --source my-org/neuroflake@v1 --dry-run",
		Args:    cobra.NoArgs,
	}
	system := choiceFlag(cmd, "ci", "the kind of job", append([]string{"auto"}, starter.Systems()...)...)
	cmd.Flags().StringVar(&o.Source, "source", "tools/neuroflake", "where the job finds neuroflake: a `FOLDER` of the checkout or, on GitHub, OWNER/REPO@REF")
	cmd.Flags().BoolVar(&o.Force, "force", false, "replace files that exist")
	cmd.Flags().BoolVar(&o.DryRun, "dry-run", false, "print the files, and write nothing")
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *system != "auto" {
			o.System = *system
		}
		result, err := app.Init(cmd.Context(), o)
		if err != nil {
			return err
		}
		if *format == "json" {
			return writeJSON(cmd.OutOrStdout(), result)
		}
		return runreport.WriteDraft(cmd.OutOrStdout(), result.Draft, o.DryRun)
	}
	return cmd
}
