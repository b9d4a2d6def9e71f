package app

import "context"

// ServedModel is a scanner under the name by which requests choose it.
type ServedModel struct {
	Name    string
	Scanner *Scanner
}

// ServedModels are the models of a service, the default first.
type ServedModels []ServedModel

// OpenServedModels names the chosen model by its kind, and puts the built-in symbolic one beside a fused one.
// The service passes each request to Scan with one of them. The caller closes the result.
func OpenServedModels(ctx context.Context, options ScannerOptions) (ServedModels, error) {
	chosen, err := OpenScanner(ctx, options)
	if err != nil {
		return nil, err
	}
	if chosen.settings.Encoder == nil {
		return ServedModels{{SymbolicModel, chosen}}, nil
	}
	// A broken runtime should stop the start, and not fail the first request.
	if lazy, isLazy := chosen.settings.Encoder.(interface{ Load() error }); isLazy {
		if err := lazy.Load(); err != nil {
			chosen.Close()
			return nil, err
		}
	}
	options.Model = SymbolicModel
	symbolic, err := OpenScanner(ctx, options)
	if err != nil {
		chosen.Close()
		return nil, err
	}
	return ServedModels{{FusedModel, chosen}, {SymbolicModel, symbolic}}, nil
}

// Close frees the models' encoders.
func (models ServedModels) Close() {
	for _, m := range models {
		m.Scanner.Close()
	}
}
