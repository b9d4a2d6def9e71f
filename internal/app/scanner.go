package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"neuroflake/features"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/predict/scan"
	"neuroflake/model"
)

// The names of the built-in models.
const (
	SymbolicModel = "symbolic"
	FusedModel    = "fused"
	TunedModel    = "tuned"
)

// BuiltInModels lists those names.
func BuiltInModels() []string { return []string{SymbolicModel, FusedModel, TunedModel} }

// maxLibraryBytes is a judgement: far above any table that people write, and still quick to refuse.
const maxLibraryBytes = 16 << 20

// ScannerOptions choose how scan, explain and serve score tests.
type ScannerOptions struct {
	// Model is one of BuiltInModels, or a file made by train.
	Model string
	// Library is a file that adds to the table of library behaviour.
	Library string
	Jobs    int
	// Budget limits the time of a fused model's encoder.
	Budget  time.Duration
	Encoder EncoderOptions
}

// Scanner is a loaded model, with its encoder if it has one. It serves any number of scans, also at once.
type Scanner struct {
	settings scan.Scanner
	close    func() error
}

// OpenScanner loads a model, and checks that its encoder is installed. The caller closes the result.
func OpenScanner(ctx context.Context, options ScannerOptions) (*Scanner, error) {
	settings, err := scannerSettings(options)
	if err != nil {
		return nil, BadInput(err)
	}
	name := settings.Model.Info().Encoder
	if name == "" {
		return &Scanner{settings, func() error { return nil }}, nil
	}
	if settings.Budget > 0 {
		if settings.Fallback, err = model.Default(); err != nil {
			return nil, err
		}
	}
	opened, err := options.Encoder.open(ctx, name)
	if err != nil {
		return nil, err
	}
	adapted, err := settings.Model.Adapt(opened)
	if err != nil {
		return nil, err
	}
	settings.Encoder = adapted.(scan.Encoder)
	return &Scanner{settings, opened.Close}, nil
}

// Model describes the model that scores.
func (s *Scanner) Model() model.Info { return s.settings.Model.Info() }

// Close frees the encoder. It has written all that it keeps by then, so there is no failure to report.
func (s *Scanner) Close() { _ = s.close() }

func scannerSettings(options ScannerOptions) (settings scan.Scanner, err error) {
	if options.Jobs < 0 || options.Budget < 0 {
		return settings, errors.New("--jobs and --budget cannot be negative")
	}
	settings.Jobs, settings.Budget = options.Jobs, options.Budget
	if settings.Model, err = loadModel(options.Model); err != nil {
		return settings, err
	}
	settings.Library, settings.LibraryText, err = readLibrary(options.Library)
	return settings, err
}

func loadModel(name string) (*model.Model, error) {
	switch name {
	case SymbolicModel:
		return model.Default()
	case FusedModel:
		return model.DefaultFused()
	case TunedModel:
		return model.DefaultTuned()
	}
	if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("no model %q: use symbolic, fused, tuned, or a file made by train", name)
	}
	return model.Load(name)
}

// readLibrary returns nil, which stands for the built-in table, when there is no path.
func readLibrary(path string) (library *features.Library, text []byte, err error) {
	if path == "" {
		return nil, nil, nil
	}
	if text, err = textfile.ReadStrict(path, maxLibraryBytes); err != nil {
		return nil, nil, err
	}
	library, err = features.ParseLibrary(path, text)
	return library, text, err
}
