package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"neuroflake/internal/predict/encoder"
	"neuroflake/model"
)

func newModelCommand() *cobra.Command {
	return commandGroup("model", "Set up and inspect the fused model's encoder", newModelPullCommand(), newModelInfoCommand())
}

type pullDocument struct {
	Schema  int    `json:"schema"`
	Encoder string `json:"encoder"`
}

func newModelPullCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pull [ENCODER]",
		Short: "Install an encoder and ONNX Runtime",
		Long: `Download an encoder from the Hugging Face hub, write its ONNX graph, and find or get ONNX Runtime.
What is installed already is checked and kept; an interrupted download resumes.

Without a name, this installs the encoder of the built-in fused model.`,
		Example: `  neuroflake model pull
  neuroflake model pull microsoft/graphcodebert-base
  neuroflake model pull --from ./roberta-base --onnxruntime ./libonnxruntime.so`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: encoder.KnownModels(),
	}
	flags := addEncoderLocationFlags(cmd)
	precision, format := precisionFlag(cmd), formatFlag(cmd)
	var options encoder.PullOptions
	cmd.Flags().StringVar(&options.From, "from", "", "read the checkpoint from this `FOLDER`, not from the hub")
	cmd.Flags().StringVar(&options.Revision, "revision", "", "commit, branch or tag on the hub (default: a pinned commit, or main)")
	_ = cmd.MarkFlagDirname("from") // The flag exists.
	cmd.MarkFlagsMutuallyExclusive("from", "revision")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		spec, err := specToPull(cmd, args, encoder.Precision(*precision))
		if err != nil {
			return err
		}
		if spec, err = flags.install(cmd, spec, options); err != nil {
			return err
		}
		if err := encoder.Check(cmd.Context(), flags.settings, spec); err != nil {
			return err
		}
		if *format == "json" {
			return writeJSON(cmd.OutOrStdout(), pullDocument{1, spec.String()})
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s is ready\n", spec)
		return err
	}
	return cmd
}

func specToPull(cmd *cobra.Command, args []string, precision encoder.Precision) (encoder.Spec, error) {
	if len(args) == 1 {
		return encoder.Spec{Model: args[0], Precision: precision, DataFlow: encoder.KnowsDataFlow(args[0])}, nil
	}
	head, err := model.DefaultFused()
	if err != nil {
		return encoder.Spec{}, err
	}
	spec, err := encoder.ParseSpec(head.Info().Encoder)
	if cmd.Flags().Changed("precision") {
		spec.Precision = precision
	}
	return spec, err
}
