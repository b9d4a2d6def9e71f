package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/predict/encoder"
)

// encoderFlags say where the encoder's files are and how it runs, and for
// commands that train, which encoder it is.
type encoderFlags struct {
	settings encoder.Settings
	pull     bool

	model               string
	precision, dataFlow *string
}

// addEncoderLocationFlags serves commands that only manage the encoder's files.
func addEncoderLocationFlags(cmd *cobra.Command) *encoderFlags {
	f := &encoderFlags{settings: encoder.Settings{Warn: func(message string) { warn(cmd, "%s", message) }}}
	cmd.Flags().StringVar(&f.settings.CacheDir, "cache-dir", "", "`FOLDER` for encoders and embeddings (default: neuroflake in the user's cache folder)")
	cmd.Flags().StringVar(&f.settings.Library, "onnxruntime", "", "`PATH` of ONNX Runtime's shared library (default: the one that model pull set up)")
	_ = errors.Join(cmd.MarkFlagDirname("cache-dir"), cmd.MarkFlagFilename("onnxruntime")) // Both flags exist.
	return f
}

// addEncoderFlags serves commands whose encoder is named by a trained head.
func addEncoderFlags(cmd *cobra.Command) *encoderFlags {
	f := addEncoderLocationFlags(cmd)
	cmd.Flags().BoolVar(&f.settings.CUDA, "cuda", false, "run the encoder with ONNX Runtime's CUDA provider")
	cmd.Flags().IntVar(&f.settings.Threads, "encoder-threads", 0, "threads for the encoder (default: one for each core)")
	cmd.Flags().BoolVar(&f.pull, "pull", false, "first install what is missing of the encoder, as model pull does")
	return f
}

// addEncoderChoiceFlags serves commands that train a head.
func addEncoderChoiceFlags(cmd *cobra.Command) *encoderFlags {
	f := addEncoderFlags(cmd)
	cmd.Flags().StringVar(&f.model, "encoder", "", "the encoder's `NAME` on the Hugging Face hub (default: "+encoder.GraphCodeBERT+", or a known one that is installed)")
	// This fails only for a flag that is missing or already has completions.
	_ = cmd.RegisterFlagCompletionFunc("encoder", cobra.FixedCompletions(encoder.KnownModels(), cobra.ShellCompDirectiveNoFileComp))
	f.precision = precisionFlag(cmd)
	f.dataFlow = choiceFlag(cmd, "data-flow", "give the encoder data-flow nodes (auto: if it was pretrained with them)", "auto", "on", "off")
	return f
}

func precisionFlag(cmd *cobra.Command) *string {
	return choiceFlag(cmd, "precision", "number type of the encoder's weights", string(encoder.Int8), string(encoder.FP32))
}

// open returns the encoder that a head names, or with an empty name the one that the flags choose.
// It checks that the parts are installed, and loads nothing.
func (f *encoderFlags) open(cmd *cobra.Command, name string) (*encoder.Encoder, error) {
	spec, err := f.spec(cmd, name)
	if err != nil {
		return nil, badInput(err)
	}
	if f.pull {
		if spec, err = f.install(cmd, spec, encoder.PullOptions{}); err != nil {
			return nil, err
		}
	}
	opened, err := encoder.Open(f.settings, spec)
	if err != nil {
		return nil, badInput(err)
	}
	if f.settings.CUDA && spec.Precision == encoder.Int8 {
		warn(cmd, "CUDA has no int8 layers, so they run on the CPU; for a GPU, train a head with --precision fp32")
	}
	return opened, nil
}

func (f *encoderFlags) spec(cmd *cobra.Command, name string) (encoder.Spec, error) {
	if name != "" || f.precision == nil {
		return encoder.ParseSpec(name)
	}
	model := f.model
	if model == "" {
		if model = encoder.DefaultModel(f.settings); model != encoder.GraphCodeBERT {
			warn(cmd, "%s is not installed, so the encoder is %s; choose with --encoder", encoder.GraphCodeBERT, model)
		}
	}
	dataFlow := *f.dataFlow == "on" || *f.dataFlow == "auto" && encoder.KnowsDataFlow(model)
	return encoder.Spec{Model: model, Precision: encoder.Precision(*f.precision), DataFlow: dataFlow}, nil
}

// install pulls an encoder, with its steps and progress on stderr.
func (f *encoderFlags) install(cmd *cobra.Command, spec encoder.Spec, options encoder.PullOptions) (encoder.Spec, error) {
	bar := newProgress(cmd)
	defer bar.finish()
	options.Say = func(message string) {
		bar.finish()
		fmt.Fprintln(cmd.ErrOrStderr(), plaintext.Line(message))
	}
	options.Progress = func(file string, done, total int64) {
		if total >= megabyte {
			bar.update(file+" (MB)", int(done/megabyte), int(total/megabyte))
		}
	}
	spec, err := encoder.Pull(cmd.Context(), f.settings, spec, options)
	if errors.As(err, &encoder.InputError{}) {
		err = badInput(err)
	}
	return spec, err
}

const megabyte = 1_000_000
