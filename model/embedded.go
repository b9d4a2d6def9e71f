package model

import (
	"embed"
	"errors"
	"io/fs"
	"sync"
)

// scripts/train-models rebuilds these.
//
//go:embed embedded/*.json
var embedded embed.FS

var (
	symbolicModel = sync.OnceValues(func() (*Model, error) { return loadEmbedded("symbolic") })
	fusedModel    = sync.OnceValues(func() (*Model, error) { return loadEmbedded("fused") })
)

// Default returns the embedded symbolic model, which needs no encoder.
func Default() (*Model, error) { return symbolicModel() }

// DefaultFused returns the embedded fused model. Its Info names the encoder that it needs.
func DefaultFused() (*Model, error) { return fusedModel() }

func loadEmbedded(name string) (*Model, error) {
	text, err := embedded.ReadFile("embedded/" + name + ".json")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("this build has no embedded " + name + " model")
	} else if err != nil {
		return nil, err
	}
	return parse(text)
}
