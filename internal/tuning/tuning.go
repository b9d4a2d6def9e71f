// Package tuning is what a model and an encoder say to each other about fine-tuning.
package tuning

import (
	"context"

	"neuroflake/features"
)

// The ways in which a test is shown to a tuned encoder.
const (
	Code  = "code"  // Its tokens.
	Words = "words" // Each distinct token once, split into words, without punctuation.
)

// MaxLength is the room that a sequence has between <s> and </s>.
const MaxLength = 510

// Shape says how a tuned encoder reads a test, and where its adapters are.
// In a Job, an empty Input, Length, Depth or Layers leaves the choice to the encoder.
type Shape struct {
	Input string `json:"input"`
	// Length is the number of subwords and data-flow nodes that are read. The rest of a test is not.
	Length int `json:"length"`
	// Depth is the number of layers that run. The last Layers of them have adapters.
	Depth  int `json:"depth"`
	Layers int `json:"layers"`
	Rank   int `json:"rank"`
}

// Adapters are low-rank additions to the four linear maps of each tuned layer.
type Adapters struct {
	Shape
	// Weights holds, for each map in turn, a matrix [inputs, rank] and then one [rank, outputs].
	Weights []float32
	// Digest identifies the shape and the weights.
	Digest string
}

// Job is one training of adapters together with the fusion network.
type Job struct {
	Shape    Shape     `json:"shape"`
	Settings Settings  `json:"settings"`
	Examples []Example `json:"examples"`
}

// Settings are those of the network and the optimiser.
type Settings struct {
	Seed uint64 `json:"seed"`
	// Symbols is the length of the symbolic vector, and Hidden that of the network's first layer.
	Symbols    int  `json:"symbols"`
	Hidden     int  `json:"hidden"`
	FirstToken bool `json:"first_token"`
	// FrozenEpochs train the network alone, and Epochs then train the adapters with it.
	FrozenEpochs int     `json:"frozen_epochs"`
	Epochs       int     `json:"epochs"`
	Batch        int     `json:"batch"`
	NetworkRate  float64 `json:"network_rate"`
	AdapterRate  float64 `json:"adapter_rate"`
	WeightDecay  float64 `json:"weight_decay"`
	Dropout      float64 `json:"dropout"`
	FocalGamma   float64 `json:"focal_gamma"`
}

// Example is a test with its labels, and the weight of each in the loss.
type Example struct {
	Test        *features.Test `json:"-"`
	Symbols     []float32      `json:"symbols"`
	Flaky       bool           `json:"flaky"`
	RiskWeight  float64        `json:"risk_weight"`
	Cause       int            `json:"cause"`
	CauseWeight float64        `json:"cause_weight"`
}

// Result is what a Job learnt.
type Result struct {
	Shape    Shape
	Adapters []float32
	// Mean and Deviation standardise the embedding for the Network, whose weights are in the order of a model file.
	Mean, Deviation, Network []float32
}

// Encoder has the methods of model.Encoder.
type Encoder interface {
	Name() string
	Embed(ctx context.Context, test *features.Test) ([]float32, error)
}

// Adaptable is an encoder that can run with adapters.
type Adaptable interface {
	// Adapt is cheap. Its result has the same name, and lasts as long as the encoder.
	Adapt(adapters *Adapters) Encoder
}

// Tuner is an encoder that can train adapters.
type Tuner interface {
	Adaptable
	Tune(ctx context.Context, job Job) (*Result, error)
}
