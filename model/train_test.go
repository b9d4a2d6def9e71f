package model

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"neuroflake/features"
)

func preset(t *testing.T, name string) Config {
	t.Helper()
	c, err := Preset(name)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func method(t testing.TB, body string) *features.Test {
	t.Helper()
	test, err := features.Method("T.java", []byte("void t() {\n"+body+"\n}"), "", features.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return test
}

// invented gives each class a word that no rule or word group knows, so only training can connect them.
var invented = map[features.Class]string{
	features.AsyncWait: "apple", features.Concurrency: "birch", features.Time: "cedar",
	features.UnorderedCollections: "daisy", features.OrderDependency: "elder", features.NonFlaky: "fern",
}

func inventedExamples(t *testing.T, families int) []Example {
	var examples []Example
	for family := range families {
		for _, class := range append(features.Classes(), slices.Repeat([]features.Class{features.NonFlaky}, 9)...) {
			test := method(t, fmt.Sprintf("%s(); step%d();", invented[class], len(examples)))
			examples = append(examples, Example{Test: test, Label: class, Family: fmt.Sprint(family), Origin: features.Rerun})
		}
	}
	return examples
}

// wordEncoder embeds a test by which invented word it calls.
type wordEncoder string

func (e wordEncoder) Name() string { return string(e) }

func (wordEncoder) Embed(_ context.Context, test *features.Test) ([]float32, error) {
	vector := make([]float32, 6)
	for i, class := range features.Classes() {
		if test.Tokens[1].Text == invented[class] {
			vector[i] = 1
		}
	}
	return slices.Repeat(vector, 2), nil
}

func train(t *testing.T, examples []Example, c Config) *Model {
	t.Helper()
	m, err := Train(t.Context(), examples, Training{Name: "test", Config: c, Encoder: wordEncoder("words")})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func predict(t *testing.T, m *Model, test *features.Test) Prediction {
	t.Helper()
	p, err := m.Predict(t.Context(), test, wordEncoder("words"))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestEveryVariantLearnsItsData(t *testing.T) {
	t.Parallel()
	examples := inventedExamples(t, 18)
	for _, name := range []string{"default", "paper"} {
		for _, channels := range []Channels{Symbolic, Neural, Fused} {
			c := preset(t, name)
			c.Channels, c.Hidden, c.LearningRate = channels, 16, 0.01
			m := train(t, examples, c)
			for class, word := range invented {
				if p := predict(t, m, method(t, word+"(); other();")); p.Class != class || math.Abs(floats.Sum(p.Probabilities[:])-1) > 1e-9 {
					t.Errorf("%s %s: %s was predicted as %+v", name, channels, class, p)
				}
			}
			if info := m.Info(); info.CalibratedOn != "reruns" || math.Abs(info.BaseRate-1.0/3) > 1e-9 {
				t.Errorf("%s %s: %+v", name, channels, info)
			}
		}
	}
}

func TestTrainingIsRepeatableAndSeeded(t *testing.T) {
	t.Parallel()
	examples, c := inventedExamples(t, 4), preset(t, "paper")
	first, second := train(t, examples, c), train(t, examples, c)
	c.Seed++
	other := train(t, examples, c)
	if first.Info().Checksum != second.Info().Checksum || slices.Equal(first.stored.Network.Weights, other.stored.Network.Weights) {
		t.Error("the seed does not decide the model")
	}
}

func TestASetOfFlakyTestsAloneDoesNotTeachRisk(t *testing.T) {
	t.Parallel()
	examples := inventedExamples(t, 6)
	for family := range 20 {
		examples = append(examples, Example{Test: method(t, "marker();"), Label: features.Time, Family: fmt.Sprint("x", family), Set: "only flaky"})
	}
	m := train(t, examples, preset(t, "default"))
	marked, plain := predict(t, m, method(t, "marker();")), predict(t, m, method(t, "unheard();"))
	if marked.Cause != features.Time || marked.Risk != plain.Risk {
		t.Errorf("marked %+v, plain %+v", marked, plain)
	}
}

func TestSampledNegativesKeepTheBaseRate(t *testing.T) {
	t.Parallel()
	c := preset(t, "default")
	c.MaxNegatives = 2
	if rate := train(t, inventedExamples(t, 6), c).Info().BaseRate; math.Abs(rate-1.0/3) > 1e-9 {
		t.Errorf("base rate = %v", rate)
	}
}

func TestTinySetsTrain(t *testing.T) {
	t.Parallel()
	all := inventedExamples(t, 1)
	for _, examples := range [][]Example{all[:1], all[4:6], all} {
		for _, name := range []string{"default", "paper"} {
			c := preset(t, name)
			c.Channels = Fused
			if risk := predict(t, train(t, examples, c), all[0].Test).Risk; !(0 < risk && risk < 1) {
				t.Errorf("%d examples, %s: risk %v", len(examples), name, risk)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	examples, c := inventedExamples(t, 3), preset(t, "default")
	_, noFlaky := Train(t.Context(), examples[5:7], Training{Config: c})
	c.Channels = Fused
	_, noEncoder := Train(t.Context(), examples, Training{Config: c})
	m := train(t, examples, c)
	_, missing := m.Predict(t.Context(), examples[0].Test, nil)
	_, other := m.Predict(t.Context(), examples[0].Test, wordEncoder("another"))
	for want, err := range map[string]error{"no flaky test": noFlaky, "needs an encoder": noEncoder, "needs the encoder words": missing, "words, not another": other} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}

func TestTheLightPresetEmbedsForTheCauseAlone(t *testing.T) {
	t.Parallel()
	examples, c := inventedExamples(t, 4), preset(t, "light")
	symbolic := train(t, examples, c) // Four families are too few for mining.
	c.Channels = Fused
	fused := train(t, examples, c)
	for _, cause := range causes {
		test := method(t, invented[cause]+"(); other();")
		if got, want := predict(t, fused, test), predict(t, symbolic, test); got.Cause != cause || math.Abs(got.Risk-want.Risk) > 1e-6 {
			t.Errorf("%s: fused %+v, symbolic %+v", cause, got, want)
		}
	}
}
