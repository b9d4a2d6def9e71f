package cli

import (
	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/base/atomicfile"
)

type trainCommand struct {
	trainingFlags
	out, name string
	format    *string
}

func newTrainCommand() *cobra.Command {
	var c trainCommand
	cmd := &cobra.Command{
		Use:   "train DATA... --output FILE",
		Short: "Train a model on labelled tests",
		Long:  "Train a model for `scan --model FILE`. The same data and seed give the same model.\n" + aboutData,
		Example: "  neuroflake train tests.csv --output team.model\n" +
			"  neuroflake train . flakebench --flaky-list flaky.txt --output team.model",
		Args: cobra.MinimumNArgs(1),
		RunE: c.run,
	}
	c.register(cmd)
	cmd.Flags().StringVarP(&c.out, "output", "o", "", "the model `FILE` to write")
	cmd.Flags().StringVar(&c.name, "name", "", "the model's name in reports (default: its channels, such as custom-symbolic)")
	c.format = formatFlag(cmd)
	_ = cmd.MarkFlagFilename("output")
	_ = cmd.MarkFlagRequired("output")
	return cmd
}

func (c *trainCommand) run(cmd *cobra.Command, args []string) error {
	bar := newProgress(cmd)
	trained, err := app.Train(cmd.Context(), app.TrainOptions{Training: c.training(cmd, args, bar), Out: c.out, Name: c.name})
	bar.finish()
	if err != nil {
		return err
	}
	if descriptor, _ := atomicfile.Descriptor(c.out); descriptor == 1 {
		cmd.SetOut(cmd.ErrOrStderr())
	}
	return writeTextOrJSON(cmd, *c.format, trained)
}
