package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/base/cachelimit"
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
	f := &encoderFlags{settings: encoder.Settings{Warn: warnings(cmd)}}
	cmd.Flags().StringVar(&f.settings.CacheDir, "cache-dir", "", "`FOLDER` for encoders, embeddings and the work of scans (default: neuroflake in the user's cache folder)")
	cmd.Flags().StringVar(&f.settings.Library, "onnxruntime", "", "`PATH` of ONNX Runtime's shared library (default: the one that model pull set up)")
	_ = errors.Join(cmd.MarkFlagDirname("cache-dir"), cmd.MarkFlagFilename("onnxruntime")) // Both flags exist.
	return f
}

// addEncoderFlags serves commands whose encoder is named by a trained head.
func addEncoderFlags(cmd *cobra.Command) *encoderFlags {
	f := addEncoderLocationFlags(cmd)
	cmd.Flags().StringVar(&f.settings.CacheLimit, "cache-limit", "", "the most that cached embeddings may take, and cached scans too, as a `SIZE` like 500MB (default "+cachelimit.Default+")")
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

// options has a download's steps and progress go to stderr.
func (f *encoderFlags) options(cmd *cobra.Command) app.EncoderOptions {
	const megabyte = 1_000_000
	bar := newProgress(cmd)
	return app.EncoderOptions{Settings: f.settings, Pull: f.pull, Downloads: app.Downloads{
		Step: func(message string) {
			bar.finish()
			fmt.Fprintln(cmd.ErrOrStderr(), plaintext.Line(message))
		},
		Progress: func(file string, done, total int64) {
			if total >= megabyte {
				bar.update(file+" (MB)", int(done/megabyte), int(total/megabyte))
			}
		},
		Finished: bar.finish,
	}}
}

func (f *encoderFlags) choice() app.EncoderChoice {
	return app.EncoderChoice{Name: f.model, Precision: encoder.Precision(*f.precision), DataFlow: *f.dataFlow}
}
