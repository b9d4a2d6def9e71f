package model

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"neuroflake/internal/tuning"
)

var tunedModel = sync.OnceValues(func() (*Model, error) { return loadForJava("tuned") })

// DefaultTuned returns the embedded model with a fine-tuned encoder. Its Info names the base weights that it needs.
func DefaultTuned() (*Model, error) { return tunedModel() }

// Tuning says how the encoder is fine-tuned: by low-rank adapters, trained together with the network.
// The zero value leaves it frozen. Start from Config.Tuned.
type Tuning struct {
	// Input is "code" for a test's tokens, or "words" for each distinct one once, split into words.
	// Empty is the first for an encoder that was pretrained on code, and the second for any other.
	Input string `json:"input"`
	// Length is the number of subwords that are read of a test, up to 510. 0 is 510 for code, and 96 for words.
	Length int `json:"length"`
	// Depth is the number of the encoder's layers that run. 0 is all for code, and half for words.
	Depth int `json:"depth"`
	// Layers is how many of those, from the top, have adapters. 0 is all on a GPU, and otherwise 1.
	Layers int `json:"layers"`
	Rank   int `json:"rank"`
	// Epochs follow those of the Config, in which the network learns alone.
	Epochs       int     `json:"epochs"`
	LearningRate float64 `json:"learning_rate"`
	// Negatives is the number of non-flaky tests that are tuned on for each flaky one of their project.
	Negatives int `json:"negatives"`
	// Partial is the number of tests that are tuned on for each project and cause, in a set that lacks some causes.
	Partial int `json:"partial"`
}

// Tuned returns the configuration with a fine-tuned encoder. That takes the encoder of the neuroflake command.
func (c Config) Tuned() Config {
	c.Tuning = Tuning{Rank: 8, Epochs: 3, LearningRate: 1e-3, Negatives: 2, Partial: 1}
	if c.Symbols == MinedSymbols && c.NetworkShare == 1 { // The paper's.
		c.Tuning.Input, c.Tuning.Epochs, c.Tuning.Negatives, c.Epochs = tuning.Code, c.Epochs, 30, 0
		return c
	}
	c.Pooling, c.Batch, c.LearningRate, c.NetworkShare = MeanToken, 16, 1e-3, 0.1
	return c
}

func (c *Config) tuned() bool { return c.usesEmbedding() && c.Tuning != Tuning{} }

// maxRank keeps the adapters of twelve layers within a model file.
const maxRank = 64

func (t Tuning) validate() error {
	switch {
	case t.Input != "" && t.Input != tuning.Code && t.Input != tuning.Words:
		return fmt.Errorf("unknown input %q for a tuned encoder; use code or words", t.Input)
	case t.Length < 0 || t.Length > tuning.MaxLength:
		return fmt.Errorf("a tuned encoder reads 1 to %d subwords, not %d", tuning.MaxLength, t.Length)
	case t.Rank < 1 || t.Rank > maxRank:
		return fmt.Errorf("the adapters' rank is %d, outside 1 to %d", t.Rank, maxRank)
	case min(t.Depth, t.Layers, t.Epochs, t.Negatives, t.Partial) < 0 || !(t.LearningRate > 0):
		return errors.New("tuning needs a learning rate above 0, and no count of layers, epochs or tests below 0")
	}
	return nil
}

// adapters are a tuned model's additions to its encoder.
type adapters struct {
	tuning.Shape
	Weights weights `json:"weights"`

	ready *tuning.Adapters
}

// prepare checks what it can without the encoder, whose sizes the weights must fit too.
func (a *adapters) prepare(digest string) error {
	shape := Tuning{Input: cmp.Or(a.Input, "none"), Length: a.Length, Rank: a.Rank, LearningRate: 1}
	if err := shape.validate(); err != nil {
		return err
	}
	if a.Layers < 1 || a.Layers > a.Depth || a.Length < 1 {
		return fmt.Errorf("it has adapters for %d of %d layers, which read %d subwords", a.Layers, a.Depth, a.Length)
	}
	a.ready = &tuning.Adapters{Shape: a.Shape, Weights: convert[float32](a.Weights), Digest: digest}
	return nil
}

// Adapt returns the encoder as this model runs it: with its adapters, if it is tuned. Predict does that by itself.
func (m *Model) Adapt(encoder Encoder) (Encoder, error) {
	if m.stored.Adapters == nil {
		return encoder, nil
	}
	adaptable, ok := encoder.(tuning.Adaptable)
	if !ok {
		return nil, fmt.Errorf("model %s is tuned, and this encoder cannot take its adapters", m.stored.Info.Name)
	}
	return adaptable.Adapt(m.stored.Adapters.ready), nil
}

func convert[To, From float32 | float64](values []From) []To {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = To(value)
	}
	return converted
}
