package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/predict/encoder"
)

func newModelCommand() *cobra.Command {
	return commandGroup("model", "Set up and inspect the models' encoders", newModelPullCommand(), newModelInfoCommand())
}

func newModelPullCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pull [ENCODER | MODEL]",
		Short: "Install an encoder and ONNX Runtime",
		Long: `Download an encoder from the Hugging Face hub, write its ONNX graph, and find or get ONNX Runtime.
What is installed already is checked and kept; an interrupted download resumes.

With fused, tuned or a file made by train, this installs the very weights that the model needs. The default is fused.`,
		Example: `  neuroflake model pull
  neuroflake model pull tuned
  neuroflake model pull microsoft/graphcodebert-base
  neuroflake model pull --from ./roberta-base --onnxruntime ./libonnxruntime.so`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: append(encoder.KnownModels(), app.FusedModel, app.TunedModel),
	}
	flags := addEncoderLocationFlags(cmd)
	precision, format := precisionFlag(cmd), formatFlag(cmd)
	var options app.PullModelOptions
	cmd.Flags().StringVar(&options.From, "from", "", "read the checkpoint from this `FOLDER`, not from the hub")
	cmd.Flags().StringVar(&options.Revision, "revision", "", "commit, branch or tag on the hub (default: a pinned commit, or main)")
	_ = cmd.MarkFlagDirname("from") // The flag exists.
	cmd.MarkFlagsMutuallyExclusive("from", "revision")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options.Encoder = flags.options(cmd)
		if len(args) == 1 {
			options.Name = args[0]
		}
		if cmd.Flags().Changed("precision") {
			options.Precision = encoder.Precision(*precision)
		}
		pulled, err := app.PullModel(cmd.Context(), options)
		if err != nil {
			return err
		}
		if *format == "json" {
			return writeJSON(cmd.OutOrStdout(), pulled)
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s is ready\n", pulled.Encoder)
		return err
	}
	return cmd
}

func newModelInfoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "info [MODEL...]",
		Short: "Say what is installed and what is missing",
		Long: `Say whether models are ready to use, and list the installed encoders and ONNX Runtime.
MODEL is symbolic, fused, tuned, or a file made by train. The default is the first three.`,
	}
	flags, format := addEncoderLocationFlags(cmd), formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		installed, err := app.ModelInfo(flags.options(cmd).Settings, names)
		if err != nil {
			return err
		}
		return writeTextOrJSON(cmd, *format, installed)
	}
	return cmd
}
