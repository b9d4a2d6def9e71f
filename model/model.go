// Package model predicts how likely a test is to be flaky, and why.
//
//	m, err := model.Default()
//	prediction, err := m.Predict(ctx, test, nil)
//
// A prediction ranks tests; only rerunning them gives a verdict.
package model

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"neuroflake/dtm"
	"neuroflake/features"
)

// Encoder gives a test's embedding. It must be safe for concurrent use.
type Encoder interface {
	// Name identifies the weights and whatever else changes the vectors.
	Name() string
	// Embed returns two vectors of one length, joined: the first token's, then the mean over all tokens.
	Embed(ctx context.Context, test *features.Test) ([]float32, error)
}

// Source records one set of training data.
type Source struct {
	Name     string `json:"name"`
	Tests    int    `json:"tests"`
	Flaky    int    `json:"flaky"`
	Families int    `json:"families"`
	SHA256   string `json:"sha256"`
}

// Info describes a model.
type Info struct {
	Name string `json:"name"`
	// Encoder is the name of the encoder that the model needs, or empty.
	Encoder string `json:"encoder"`
	// CalibratedOn is "reruns", "labels" when no example came from reruns, "nothing" when none was non-flaky,
	// or "an assumed rate" when the non-flaky ones were only drawn to go with the others, as mined labels are.
	CalibratedOn string `json:"calibrated_on"`
	// BaseRate is the share of flaky tests among those that calibrated the risk.
	BaseRate float64 `json:"base_rate"`
	// Threshold is the risk below which the class is non-flaky.
	Threshold float64  `json:"threshold"`
	Sources   []Source `json:"sources"`
	Config    Config   `json:"config"`
	// Languages names those that it was trained on. It is nil for Java alone.
	Languages []string `json:"languages,omitempty"`
	// Checksum is the SHA-256 of the model's content.
	Checksum string `json:"checksum,omitempty"`
}

// Model is a trained model. It is safe for concurrent use.
type Model struct {
	stored   stored
	checksum string
	layout   *layout
	others   *Model
}

// Info describes the model.
func (m *Model) Info() Info {
	info := m.stored.Info
	info.Sources, info.Languages, info.Checksum = slices.Clone(info.Sources), slices.Clone(info.Languages), m.checksum
	return info
}

// Name is the Name of Info.
func (m *Model) Name() string { return m.stored.Info.Name }

// MinedTokens returns the tokens that were mined for each class, best first.
func (m *Model) MinedTokens() map[features.Class][]dtm.Token {
	tokens := map[features.Class][]dtm.Token{}
	for class, list := range m.stored.Vocabulary {
		tokens[class] = slices.Clone(list)
	}
	return tokens
}

// Prediction is a model's view of one test.
type Prediction struct {
	// Risk estimates the probability that many reruns of the suite would show the test to be flaky.
	// A definite finding of a precise rule makes it at least the model's threshold.
	Risk float64
	// Class is Cause, or features.NonFlaky when Risk is below the model's threshold.
	Class features.Class
	// Cause is the likeliest cause, supposing that the test is flaky. It is that of the gravest definite
	// finding, or else that of one of the hazards in Evidence, if there is any.
	Cause features.Class
	// Probabilities follows the order of features.Classes, and sums to 1.
	Probabilities [6]float64
	// Evidence lists what raised the risk most, strongest first.
	Evidence []Evidence
	// Uncalibrated says that Risk only ranks the test, because the model's labels had no true share of flaky tests or were of
	// other languages. Class is then Cause only for a test with a definite finding.
	Uncalibrated bool
}

// Predict scores a test. A symbolic model ignores encoder; any other needs the one that it was trained with.
func (m *Model) Predict(ctx context.Context, test *features.Test, encoder Encoder) (Prediction, error) {
	m = m.For(test)
	info := &m.stored.Info
	pooled, err := m.embed(ctx, encoder, test)
	if err != nil {
		return Prediction{}, err
	}
	p := m.point(test, termsOf(info.Config.Symbols, test), pooled)
	j := m.judge(test, &p)
	prediction := Prediction{Risk: j.risk, Class: features.NonFlaky, Cause: causes[j.cause], Evidence: m.evidence(test, &j),
		Uncalibrated: !m.isCalibratedFor(test)}
	if prediction.Risk >= info.Threshold && (!prediction.Uncalibrated || definiteRules(test) != nil) {
		prediction.Class = prediction.Cause
	}
	for i, probability := range j.causes {
		prediction.Probabilities[i] = prediction.Risk * probability
	}
	prediction.Probabilities[numCauses] = 1 - prediction.Risk
	return prediction, nil
}

func (m *Model) embed(ctx context.Context, encoder Encoder, test *features.Test) ([]float32, error) {
	switch info := &m.stored.Info; {
	case !info.Config.usesEmbedding():
		return nil, nil
	case encoder == nil:
		return nil, fmt.Errorf("model %s needs the encoder %s", info.Name, info.Encoder)
	case encoder.Name() != info.Encoder:
		return nil, fmt.Errorf("model %s was trained with the encoder %s, not %s", info.Name, info.Encoder, encoder.Name())
	}
	encoder, err := m.Adapt(encoder)
	if err != nil {
		return nil, err
	}
	pooled, err := pool(ctx, encoder, test, m.stored.Info.Config.Pooling)
	if want := len(m.stored.Scaling.Mean); err == nil && len(pooled) != want {
		return nil, fmt.Errorf("the encoder gave vectors of %d values, not %d", len(pooled), want)
	}
	return pooled, err
}

func pool(ctx context.Context, encoder Encoder, test *features.Test, pooling Pooling) ([]float32, error) {
	both, err := encoder.Embed(ctx, test)
	if err != nil {
		return nil, fmt.Errorf("embed %s: %w", test.ID, err)
	}
	if pooling == FirstToken {
		return both[:len(both)/2], nil
	}
	return both[len(both)/2:], nil
}

func (m *Model) point(test *features.Test, terms []dtm.Term, pooled []float32) point {
	return point{m.layout.read(test, terms), m.stored.Scaling.apply(pooled)}
}

func (m *Model) forward(p *point) (s scores) {
	share := m.stored.Info.Config.networkShare()
	if l := m.stored.Linear; l != nil {
		part := l.forward(p)
		floats.AddScaled(s[:], 1-share, part[:])
	}
	if n := m.stored.Network; n != nil {
		part := n.forward(p, n.newPass())
		floats.AddScaled(s[:], share, part[:])
	}
	return s
}
