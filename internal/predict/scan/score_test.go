package scan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"neuroflake/features"
	"neuroflake/model"
)

// meteredEncoder stands in for an encoder whose time runs out after a number of tests. The real one is run by the command's tests.
type meteredEncoder struct {
	sync.Mutex
	left     int
	cached   map[string]bool
	embedded []string
	failure  error
}

func (*meteredEncoder) Name() string                   { return "metered" }
func (e *meteredEncoder) Cached(t *features.Test) bool { return e.cached[t.ID] }

func (e *meteredEncoder) Embed(ctx context.Context, t *features.Test) ([]float32, error) {
	e.Lock()
	defer e.Unlock()
	if !e.cached[t.ID] {
		if e.left == 0 {
			<-ctx.Done()
			return nil, ctx.Err()
		}
		e.left, e.embedded = e.left-1, append(e.embedded, t.ID)
	}
	vector := make([]float32, 1536)
	for i := range vector {
		vector[i] = float32((i*len(t.Tokens))%7) / 7
	}
	return vector, e.failure
}

func fusedModel(t *testing.T) *model.Model {
	var examples []model.Example
	for i := range 48 {
		label := features.Classes()[i%6]
		test, err := features.Method("T.java", fmt.Appendf(nil, "void t() { call%d(%d); }", i%6, i), "", features.Options{})
		check(t, err)
		examples = append(examples, model.Example{Test: test, Label: label, Family: fmt.Sprint(i / 6)})
	}
	config, err := model.Preset("default")
	check(t, err)
	config.Channels = model.Fused
	m, err := model.Train(t.Context(), examples, model.Training{Name: "tiny", Config: config, Encoder: &meteredEncoder{left: -1}})
	check(t, err)
	return m
}

func ids(d *Document, keep func(*Test) bool) (list []string) {
	for i := range d.Tests {
		if keep(&d.Tests[i]) {
			list = append(list, d.Tests[i].ID)
		}
	}
	return list
}

func TestFusedScans(t *testing.T) {
	fused, input := fusedModel(t), exampleInput(t)
	ranked := ids(scanned(t, symbolic(t), input), func(*Test) bool { return true })
	scanner := func(encoder *meteredEncoder, budget time.Duration) Scanner {
		return Scanner{Scorer: Scorer{fused, encoder}, Fallback: symbolic(t).Model, Budget: budget, Jobs: 1}
	}
	byFused := func(test *Test) bool { return test.Model == "tiny" }

	t.Run("riskiest first", func(t *testing.T) {
		encoder := &meteredEncoder{left: -1}
		budgeted := scanned(t, scanner(encoder, time.Hour), input)
		if !slices.Equal(encoder.embedded, ranked) {
			t.Errorf("embedded %v, want %v", encoder.embedded, ranked)
		}
		if budgeted.Fused = nil; asJSON(t, budgeted) != asJSON(t, scanned(t, scanner(encoder, 0), input)) {
			t.Error("an ample budget gives another result than none")
		}
	})
	t.Run("a spent budget still takes cached tests", func(t *testing.T) {
		d := scanned(t, scanner(&meteredEncoder{cached: map[string]bool{ranked[9]: true}}, 20*time.Millisecond), input)
		if got := ids(d, byFused); !slices.Equal(got, ranked[9:]) || len(d.Tests) != len(ranked) || d.Fused == nil {
			t.Errorf("the fused model scored %v of\n%s", got, asJSON(t, d))
		}
	})
	t.Run("a failing encoder is no silent fallback", func(t *testing.T) {
		broken := errors.New("broken runtime")
		for _, budget := range []time.Duration{0, time.Hour} {
			s := scanner(&meteredEncoder{left: -1, failure: broken}, budget)
			if _, err := s.Scan(t.Context(), input); !errors.Is(err, broken) {
				t.Errorf("with a budget of %v: %v", budget, err)
			}
		}
	})
}
