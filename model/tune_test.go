package model

import (
	"context"
	"encoding/json"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"neuroflake/features"
	"neuroflake/internal/tuning"
)

// wordTuner is a wordEncoder that knows the words only with adapters, whose one weight scales the embedding.
type wordTuner struct {
	wordEncoder
	scale float32
	jobs  *[]tuning.Job
}

func newWordTuner() wordTuner { return wordTuner{wordEncoder: "words", jobs: new([]tuning.Job)} }

func (w wordTuner) Adapt(adapters *tuning.Adapters) tuning.Encoder {
	w.scale = adapters.Weights[0]
	return w
}

func (w wordTuner) Embed(ctx context.Context, test *features.Test) ([]float32, error) {
	vector, err := w.wordEncoder.Embed(ctx, test)
	for i := range vector {
		vector[i] *= w.scale
	}
	return vector, err
}

// Tune returns a network that reads each cause from its word, and the risk from that of non-flaky tests.
func (w wordTuner) Tune(_ context.Context, job tuning.Job) (*tuning.Result, error) {
	*w.jobs = append(*w.jobs, job)
	n := &network{Inputs: job.Settings.Symbols, Hidden: job.Settings.Hidden, Embedding: 6}
	flat := make([]float64, n.size())
	heads := n.split(flat).heads
	for i, weight := range []float64{1, 1, 1, 1, 1, -1} {
		rowOf(heads, i, n.fusedSize())[projectedSize+i] = weight
	}
	job.Shape.Input, job.Shape.Length, job.Shape.Depth, job.Shape.Layers = tuning.Words, 96, 2, 1
	return &tuning.Result{Shape: job.Shape, Adapters: []float32{9}, Mean: make([]float32, 6), Deviation: slices.Repeat([]float32{1}, 6),
		Network: convert[float32](flat)}, nil
}

func tune(t *testing.T, examples []Example, name string, channels Channels) (*Model, []tuning.Job) {
	t.Helper()
	c, tuner := preset(t, name).Tuned(), newWordTuner()
	c.Channels = channels
	m, err := Train(t.Context(), examples, Training{Name: "test", Config: c, Encoder: tuner})
	if err != nil {
		t.Fatal(err)
	}
	return m, *tuner.jobs
}

func TestATunedModelCarriesItsAdapters(t *testing.T) {
	t.Parallel()
	m, _ := tune(t, inventedExamples(t, 6), "default", Neural)
	path := filepath.Join(t.TempDir(), "m.json")
	if err := m.Save(path); err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(path)
	if err != nil || !reflect.DeepEqual(loaded.Info(), m.Info()) {
		t.Fatalf("the loaded model differs: %v", err)
	}
	for class, word := range invented {
		if p, err := loaded.Predict(t.Context(), method(t, word+"();"), newWordTuner()); err != nil || p.Class != class {
			t.Errorf("%s was predicted as %+v: %v", word, p, err)
		}
	}
	if _, err := loaded.Predict(t.Context(), method(t, "apple();"), wordEncoder("words")); err == nil || !strings.Contains(err.Error(), "cannot take its adapters") {
		t.Errorf("without adapters: %v", err)
	}
}

func TestATunedRiskIsCalibratedOnFamiliesThatTheEncoderNeverSaw(t *testing.T) {
	t.Parallel()
	examples, familyOf := inventedExamples(t, 6), map[*features.Test]string{}
	for _, e := range examples {
		familyOf[e.Test] = e.Family
	}
	_, jobs := tune(t, examples, "default", Fused)
	var counts []int
	for _, job := range jobs {
		families := map[string]bool{}
		for _, e := range job.Examples {
			families[familyOf[e.Test]] = true
		}
		counts = append(counts, len(families))
	}
	if !slices.Equal(counts, []int{4, 6}) {
		t.Errorf("the tunings saw %v families", counts)
	}
}

func TestALightTuningLeavesTheRiskToTheSymbols(t *testing.T) {
	t.Parallel()
	examples := inventedExamples(t, 6)
	m, jobs := tune(t, examples, "light", Fused)
	if len(jobs) != 1 || len(jobs[0].Examples) != 6*numCauses {
		t.Fatalf("%d jobs, the first with %d examples", len(jobs), len(jobs[0].Examples))
	}
	for _, word := range invented {
		test := method(t, word+"();")
		with, err := m.Predict(t.Context(), test, newWordTuner())
		without, _ := m.Predict(t.Context(), test, blindTuner{newWordTuner()})
		if err != nil || with.Risk != without.Risk || word != "fern" && with.Probabilities == without.Probabilities {
			t.Errorf("%s: %+v with the embedding, and %+v without: %v", word, with, without, err)
		}
	}
}

func TestATunedModelKeepsTheWeightsOfTheSymbolicOne(t *testing.T) {
	t.Parallel()
	examples := inventedExamples(t, 6)
	tuned, _ := tune(t, examples, "light", Fused)
	for i, want := range train(t, examples, preset(t, "default")).stored.Linear {
		if got := tuned.stored.Linear[i]; !slices.Equal(slices.Concat(got[:len(want)-1], got[len(got)-1:]), want) {
			t.Errorf("score %d has other weights", i)
		}
	}
}

type blindTuner struct{ wordTuner }

func (b blindTuner) Adapt(*tuning.Adapters) tuning.Encoder { return b }

func TestAdaptersOfAnImpossibleShapeAreRefused(t *testing.T) {
	t.Parallel()
	m, _ := tune(t, inventedExamples(t, 3), "light", Neural)
	for want, damage := range map[string]func(*stored){
		"do not agree":      func(s *stored) { s.Adapters = nil },
		"for 3 of 2 layers": func(s *stored) { s.Adapters.Layers = 3 },
		"rank is 0":         func(s *stored) { s.Adapters.Rank = 0 },
		"not 511":           func(s *stored) { s.Adapters.Length = 511 },
		"unknown input":     func(s *stored) { s.Adapters.Input = "" },
	} {
		damaged, own := m.stored, *m.stored.Adapters
		damaged.Adapters = &own
		damage(&damaged)
		content, _ := json.Marshal(&damaged)
		if err := new(Model).restore(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}
