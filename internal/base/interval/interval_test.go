package interval

import (
	"math"
	"testing"
)

func TestWilson(t *testing.T) {
	for _, c := range []struct {
		events, trials int
		want           Range
	}{{0, 0, Range{0, 1}}, {0, 10, Range{0, 0.2775}}, {5, 10, Range{0.2366, 0.7634}}, {10, 10, Range{0.7225, 1}}} {
		got := Wilson(c.events, c.trials)
		if math.Abs(got.Low-c.want.Low) > 1e-4 || math.Abs(got.High-c.want.High) > 1e-4 {
			t.Errorf("Wilson(%d, %d) = %v, want %v", c.events, c.trials, got, c.want)
		}
	}
}
