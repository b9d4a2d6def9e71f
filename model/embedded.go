package model

import (
	"embed"
	"errors"
	"io/fs"
	"sync"
)

// scripts/train-models rebuilds those for Java, and bench/languages the other.
//
//go:embed embedded/*.json
var embedded embed.FS

var (
	symbolicModel = sync.OnceValues(func() (*Model, error) { return loadForJava("symbolic") })
	fusedModel    = sync.OnceValues(func() (*Model, error) { return loadForJava("fused") })
	othersModel   = sync.OnceValues(func() (*Model, error) { return loadEmbedded("languages") })
)

// Default returns the embedded symbolic model, which needs no encoder.
func Default() (*Model, error) { return symbolicModel() }

// DefaultFused returns the embedded fused model. Its Info names the encoder that it needs.
func DefaultFused() (*Model, error) { return fusedModel() }

func loadForJava(name string) (*Model, error) {
	m, err := loadEmbedded(name)
	if err == nil {
		m.others, _ = othersModel() // Without it, Java's model ranks the other languages.
	}
	return m, err
}

func loadEmbedded(name string) (*Model, error) {
	text, err := embedded.ReadFile("embedded/" + name + ".json")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("this build has no embedded " + name + " model")
	} else if err != nil {
		return nil, err
	}
	return parse(text)
}
