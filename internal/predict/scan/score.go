package scan

import (
	"context"
	"fmt"
	"math"
	"slices"

	"neuroflake/features"
	"neuroflake/model"
)

// Encoder is a model.Encoder that knows which tests cost it nothing.
type Encoder interface {
	model.Encoder
	Cached(*features.Test) bool
}

// Scorer is a model with its encoder, which is nil for a symbolic model.
type Scorer struct {
	Model   *model.Model
	Encoder Encoder
}

func (s Scorer) predict(ctx context.Context, test *features.Test) (model.Prediction, error) {
	prediction, err := s.Model.Predict(ctx, test, s.Encoder)
	if err != nil {
		return prediction, fmt.Errorf("score %s: %w", test.ID, err)
	}
	return prediction, nil
}

// rescore gives the encoder the riskiest tests first, until its budget is spent. Cached tests are always taken.
func (r *run) rescore(ctx context.Context) error {
	var order []int
	for i := range r.slots {
		if r.slots[i].scored {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return compareTests(&r.tests[a], &r.tests[b]) })
	budget, cancel := context.WithTimeout(ctx, r.Budget)
	defer cancel()
	return r.each(ctx, "encoding", len(order), func(rank int) error {
		i, limit := order[rank], budget
		test := r.index.test(r.slots[i].position)
		if r.Model.For(test) != r.Model {
			return nil
		}
		if r.Encoder.Cached(test) {
			limit = ctx
		}
		if limit.Err() != nil {
			return ctx.Err()
		}
		prediction, err := r.predict(limit, test)
		if err == nil {
			rescored := newTest(test, prediction, r.Model)
			rescored.expose(r.tests[i].Findings)
			rescored.Change = r.tests[i].Change
			r.tests[i] = rescored
		} else if limit.Err() != nil {
			return ctx.Err()
		}
		return err
	})
}

func describe(m *model.Model) Model {
	info := m.Info()
	return Model{Name: info.Name, Encoder: info.Encoder, Checksum: info.Checksum, BaseRate: info.BaseRate, Threshold: info.Threshold}
}

// describeOthers returns the model to which m handed some of the tests, or nil.
func describeOthers(m *model.Model, tests []Test) *Model {
	if m.Others() == nil {
		return nil
	}
	others := describe(m.Others())
	if !slices.ContainsFunc(tests, func(t Test) bool { return t.Model == others.Name }) {
		return nil
	}
	return &others
}

func newTest(test *features.Test, p model.Prediction, m *model.Model) Test {
	v := p.Probabilities
	t := Test{
		ID: test.ID, File: test.File, Line: test.Line, Language: test.Language(),
		Risk: rounded(p.Risk), Uncalibrated: p.Uncalibrated, Class: p.Class, Cause: p.Cause,
		Probabilities: Probabilities{rounded(v[0]), rounded(v[1]), rounded(v[2]), rounded(v[3]), rounded(v[4]), rounded(v[5])},
		Evidence:      make([]Evidence, len(p.Evidence)), Hazards: hazards(test),
		Model: m.For(test).Name(), Context: test.Context, Framework: test.Framework, Disabled: test.Disabled, Parameterized: test.Parameterized,
	}
	for i, evidence := range p.Evidence {
		t.Evidence[i] = newEvidence(evidence)
	}
	if t.AtRisk() || t.Hazards != nil {
		t.Fix = model.Fix(p)
	}
	return t
}

// rounded drops the last digits, in which processors differ, so that machines agree on the text and the order.
func rounded(x float64) float64 { return math.Round(x*1e9) / 1e9 }

func newEvidence(e model.Evidence) Evidence {
	return Evidence{Rule: e.Rule, File: e.Span.File, Line: e.Span.Line, EndLine: max(e.Span.Line, e.Span.EndLine), Message: e.Message,
		Weight: rounded(e.Weight), Path: newPath(e.Path), State: e.State, Polluters: e.Polluters}
}

func newPath(steps []features.Step) []Step {
	path := slices.Grow([]Step(nil), len(steps))
	for _, step := range steps {
		path = append(path, Step(step))
	}
	return path
}

func hazards(test *features.Test) []string {
	var ids []string
	for _, fact := range test.Facts {
		if rule, ok := features.RuleByID(fact.Rule); ok && rule.Kind == features.Hazard && !slices.Contains(ids, rule.ID) {
			ids = append(ids, rule.ID)
		}
	}
	slices.Sort(ids)
	return ids
}
