package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"neuroflake/internal/app"
	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/tuning"
)

// tuneFlags say whether and how the encoder is fine-tuned.
type tuneFlags struct {
	choice app.TuneChoice
	input  *string
}

func addTuneFlags(cmd *cobra.Command) *tuneFlags {
	f, flags := &tuneFlags{}, cmd.Flags()
	settings := &f.choice.Settings
	flags.BoolVar(&f.choice.Enabled, "tune", false, "fine-tune the encoder with PyTorch; --model then defaults to fused")
	f.input = choiceFlag(cmd, "tune-input", "what the tuned encoder reads (auto: code if it was pretrained on code)", "auto", tuning.Code, tuning.Words)
	flags.IntVar(&settings.Length, "tune-length", 0, "subwords to read of each test (default: 510 for code, 96 for words)")
	flags.IntVar(&settings.Depth, "tune-depth", 0, "layers of the encoder to run (default: all for code, half for words)")
	flags.IntVar(&settings.Layers, "tune-layers", 0, "how many of those, from the top, to tune (default: all on a GPU, otherwise 1)")
	flags.IntVar(&settings.Rank, "tune-rank", 0, "rank of the adapters (default 8)")
	flags.IntVar(&settings.Epochs, "tune-epochs", 0, "epochs of tuning (default: the preset's)")
	flags.Float64Var(&settings.LearningRate, "tune-rate", 0, "learning rate of the adapters (default: the preset's)")
	flags.StringVar(&f.choice.Python, "python", "", "`PATH` of a Python with PyTorch, for --tune (default: the one that --pull installs)")
	_ = cmd.MarkFlagFilename("python") // The flag exists.
	return f
}

func (f *tuneFlags) applyTo(t *app.Training, cmd *cobra.Command, bar *progress) {
	t.Tune = f.choice
	if *f.input != "auto" {
		t.Tune.Settings.Input = *f.input
	}
	t.Tune.Say = func(message string) {
		bar.finish()
		fmt.Fprintln(cmd.ErrOrStderr(), plaintext.Line(message))
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !t.Tune.Enabled && (strings.HasPrefix(flag.Name, "tune-") || flag.Name == "python") {
			t.Warn.Printf("--%s has no effect without --tune", flag.Name)
		}
	})
	if t.Tune.Enabled && !cmd.Flags().Changed("model") {
		t.Model = app.FusedModel
	}
}
