package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"neuroflake/features"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/project/sourcetree"
	"neuroflake/model"
)

const (
	symbolicModel   = "symbolic"
	fusedModel      = "fused"
	maxLibraryBytes = 16 << 20
)

// sourceFlags choose what scan and explain read.
type sourceFlags struct {
	sourcetree.Options
	context   []string
	stdinName string
}

func addSourceFlags(cmd *cobra.Command) *sourceFlags {
	f, flags := &sourceFlags{}, cmd.Flags()
	flags.StringArrayVar(&f.context, "context", nil, "also read this `PATH`, to follow calls into it, without reporting its tests (repeatable)")
	flags.StringArrayVar(&f.Exclude, "exclude", nil, "leave out what matches this .gitignore-style `PATTERN` (repeatable)")
	flags.BoolVar(&f.NoIgnore, "no-ignore", false, "also read ignored files, build output and resource folders")
	flags.StringVar(&f.stdinName, "stdin-name", "stdin", "the `PATH` under which stdin is reported")
	_ = cmd.MarkFlagFilename("context") // This fails only for a missing flag.
	return f
}

// splitPaths tells paths from stdin. Only "-" means stdin: CI systems leave pipes open there, and a scan must not wait for them.
func splitPaths(args []string) (paths []string, fromStdin bool) {
	if len(args) > 0 {
		return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-" }), slices.Contains(args, "-")
	}
	return []string{"."}, false
}

func (f *sourceFlags) find(cmd *cobra.Command, args []string) (*scan.Input, error) {
	paths, fromStdin := splitPaths(args)
	input, err := scan.Find(cmd.Context(), paths, f.context, f.Options)
	if err != nil {
		return nil, err
	}
	if fromStdin {
		if err := input.AddStream(filepath.ToSlash(filepath.Clean(f.stdinName)), cmd.InOrStdin()); err != nil {
			return nil, fmt.Errorf("stdin: %w", err)
		}
	}
	return input, nil
}

// scannerFlags choose how scan, explain and serve score tests.
type scannerFlags struct {
	model, library string
	jobs           int
	budget         time.Duration
	encoder        *encoderFlags
}

func addScannerFlags(cmd *cobra.Command) *scannerFlags {
	f, flags := &scannerFlags{encoder: addEncoderFlags(cmd)}, cmd.Flags()
	flags.StringVar(&f.model, "model", symbolicModel, "symbolic, fused, or a `FILE` made by train")
	flags.StringVar(&f.library, "library", "", "a `FILE` that adds to the table of library behaviour")
	flags.IntVarP(&f.jobs, "jobs", "j", 0, "files or tests to work on at once (default: one for each core)")
	_ = cmd.MarkFlagFilename("library") // These fail only for a missing flag.
	_ = cmd.RegisterFlagCompletionFunc("model", cobra.FixedCompletions([]string{symbolicModel, fusedModel}, cobra.ShellCompDirectiveDefault))
	return f
}

func (f *scannerFlags) addBudget(cmd *cobra.Command) {
	cmd.Flags().DurationVar(&f.budget, "budget", 0, "time for a fused model's encoder, which takes the riskiest tests first (default: no limit)")
}

// open returns the scanner of --model, and a function that frees its encoder.
func (f *scannerFlags) open(cmd *cobra.Command) (*scan.Scanner, func(), error) {
	scanner, err := f.withoutEncoder(f.model)
	if err != nil {
		return nil, nil, badInput(err)
	}
	name := scanner.Model.Info().Encoder
	if name == "" {
		return scanner, func() {}, nil
	}
	if scanner.Budget > 0 {
		if scanner.Fallback, err = model.Default(); err != nil {
			return nil, nil, err
		}
	}
	encoder, err := f.encoder.open(cmd, name)
	if err != nil {
		return nil, nil, err
	}
	scanner.Encoder = encoder
	return scanner, func() { _ = encoder.Close() }, nil
}

func (f *scannerFlags) withoutEncoder(modelName string) (*scan.Scanner, error) {
	if f.jobs < 0 || f.budget < 0 {
		return nil, errors.New("--jobs and --budget cannot be negative")
	}
	scanner := &scan.Scanner{Jobs: f.jobs, Budget: f.budget}
	var err error
	if scanner.Model, err = loadScanModel(modelName); err != nil || f.library == "" {
		return scanner, err
	}
	if scanner.LibraryText, err = textfile.Read(f.library, maxLibraryBytes); err != nil {
		return nil, err
	}
	scanner.Library, err = features.ParseLibrary(f.library, scanner.LibraryText)
	return scanner, err
}

func loadScanModel(name string) (*model.Model, error) {
	switch name {
	case symbolicModel:
		return model.Default()
	case fusedModel:
		return model.DefaultFused()
	}
	if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("no model %q: use symbolic, fused, or a file made by train", name)
	}
	return model.Load(name)
}
