package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"neuroflake/dtm"
	"neuroflake/features"
	"neuroflake/internal/base/parallel"
)

// Example is a labelled test. Only Test reaches the model's inputs; the other
// fields weight the example and keep validation data apart.
type Example struct {
	Test  *features.Test
	Label features.Class // One of the six classes, or features.Flaky.
	// Family names the project with its forks, and Set the collection that it came from.
	Family, Set string
	Origin      features.Origin
	// Copy marks a perturbed copy of another example.
	Copy bool
	// Weight is the number of tests that a sampled example stands for; 0 means 1.
	Weight float64
}

// Training says how to train a model, and what to record about it.
type Training struct {
	Name    string
	Config  Config
	Encoder Encoder // Needed unless the channels are Symbolic.
	Sources []Source
}

// Train fits a model. The same examples in the same order give the same model.
// Its calibration and threshold come from cross-validation over the examples' families.
func Train(ctx context.Context, examples []Example, training Training) (*Model, error) {
	c := &training.Config
	if err := c.validate(); err != nil {
		return nil, err
	}
	if err := checkExamples(examples); err != nil {
		return nil, err
	}
	rows := selectRows(examples, c)
	info := Info{Name: training.Name, Config: *c, Sources: slices.Clone(training.Sources)}
	if c.usesEmbedding() {
		if training.Encoder == nil {
			return nil, fmt.Errorf("a %s model needs an encoder", c.Channels)
		}
		info.Encoder = training.Encoder.Name()
	}
	if err := prepareRows(ctx, rows, c, training.Encoder); err != nil {
		return nil, err
	}
	m, held, err := fitAndValidate(ctx, rows, c, training.Encoder)
	if err != nil {
		return nil, err
	}
	m.stored.Info = info
	m.calibrate(held)
	return m, m.seal()
}

func fitAndValidate(ctx context.Context, rows []row, c *Config, encoder Encoder) (*Model, []heldOut, error) {
	if c.tuned() {
		return trainTuned(ctx, rows, c, encoder)
	}
	held, err := crossValidate(ctx, rows, c)
	if err != nil {
		return nil, nil, err
	}
	return fit(rows, c), held, nil
}

func checkExamples(examples []Example) error {
	classes := append(features.Classes(), features.Flaky)
	for i, e := range examples {
		if e.Test == nil || !slices.Contains(classes, e.Label) {
			return fmt.Errorf("example %d has no test, or the unknown label %q", i+1, e.Label)
		}
	}
	if !slices.ContainsFunc(examples, func(e Example) bool { return e.flaky() }) {
		return errors.New("there is no flaky test to learn from")
	}
	return nil
}

func prepareRows(ctx context.Context, rows []row, c *Config, encoder Encoder) error {
	embeds := func(*row) bool { return c.usesEmbedding() }
	if c.usesEmbedding() && c.EmbedForCause {
		embeds = teachesEveryCause(rows)
		if !slices.ContainsFunc(rows, func(r row) bool { return embeds(&r) }) {
			return errors.New("the embedding is to serve only the cause, but no test is labelled with one")
		}
	}
	return parallel.Try(ctx, len(rows), func(i int) (err error) {
		r := &rows[i]
		r.terms = termsOf(c.Symbols, r.Test)
		if embeds(r) && !c.tuned() {
			r.pooled, err = pool(ctx, encoder, r.Test, c.Pooling)
		}
		return err
	})
}

// fit trains a model without calibration, and a tuned one without its network. It writes to rows.
func fit(rows []row, c *Config) *Model {
	weighRows(rows, c)
	rows = teaching(rows, c)
	m := &Model{stored: stored{Info: Info{Config: *c}}}
	s := &m.stored
	if c.Channels != Neural && c.Symbols != FixedSymbols {
		s.Vocabulary = mine(rows, c)
	}
	s.Inputs = listInputs(c, s.Vocabulary, repairTokens(rows))
	m.layout = newLayout(c.Symbols, s.Inputs, s.Vocabulary)
	if embedded := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.pooled == nil }); len(embedded) > 0 {
		s.Scaling = fitScaling(embedded)
	}
	for i := range rows {
		rows[i].point = m.point(rows[i].Test, rows[i].terms, rows[i].pooled)
	}
	if c.networkShare() < 1 {
		s.Linear = fitLinear(rows, s.Inputs, len(s.Scaling.Mean), c)
	}
	if c.networkShare() > 0 && !c.tuned() {
		s.Network = fitNetwork(rows, s.Inputs, len(s.Scaling.Mean), c)
	}
	return m
}

// teaching returns the rows that some loss uses.
func teaching(rows []row, c *Config) (used []row) {
	paired := map[int]bool{}
	for _, pair := range repairs(rows) {
		paired[pair.above], paired[pair.below] = c.RepairWeight > 0, c.RepairWeight > 0
	}
	for i, r := range rows {
		if r.riskWeight > 0 || r.causeWeight > 0 || paired[i] {
			used = append(used, r)
		}
	}
	return used
}

// maxMinedPerCell bounds the tests of one family and class that mining sees by project.
const maxMinedPerCell = 5

func mine(rows []row, c *Config) dtm.Vocabulary {
	type cell struct {
		family string
		label  features.Class
	}
	var documents []dtm.Document
	taken := map[cell]int{}
	for _, r := range rows {
		if r.riskWeight == 0 && r.causeWeight == 0 {
			continue
		}
		key := cell{r.Family, r.Label}
		taken[key]++
		if !c.ByProject || taken[key] <= maxMinedPerCell {
			terms := slices.DeleteFunc(slices.Clone(r.terms), func(t dtm.Term) bool { return t.Scope != features.InBody })
			documents = append(documents, dtm.Document{Terms: terms, Class: r.Label, Project: r.Family})
		}
	}
	return dtm.Mine(documents, c.Mining)
}

// scaling standardises each value of an embedding.
type scaling struct {
	Mean      weights `json:"mean,omitempty"`
	Deviation weights `json:"deviation,omitempty"`
}

func fitScaling(rows []row) scaling {
	size, n := len(rows[0].pooled), float64(len(rows))
	s := scaling{make(weights, size), make(weights, size)}
	for _, r := range rows {
		for i, x := range r.pooled {
			s.Mean[i] += float64(x) / n
			s.Deviation[i] += float64(x) * float64(x) / n
		}
	}
	for i, mean := range s.Mean {
		s.Deviation[i] = math.Sqrt(max(s.Deviation[i]-mean*mean, 0) + 1e-8)
	}
	return s
}

func (s *scaling) apply(pooled []float32) []float64 {
	if pooled == nil {
		return nil
	}
	standard := make([]float64, len(s.Mean))
	for i, mean := range s.Mean {
		standard[i] = (float64(pooled[i]) - mean) / s.Deviation[i]
	}
	return standard
}
