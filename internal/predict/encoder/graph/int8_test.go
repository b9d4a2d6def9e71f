package graph

import (
	"math"
	"slices"
	"testing"
)

func TestQuantisedWeightsCannotSaturate(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		values []float32
		want   []int8
	}{
		{[]float32{-2, 0.5, 0, 1.9}, []int8{-63, 16, 0, 60}},
		{[]float32{1e30, -1e30}, []int8{63, -63}},
		{[]float32{0, 0}, []int8{0, 0}},
	} {
		levels := make([]byte, len(c.values))
		step := quantise(c.values, levels)
		if !slices.EqualFunc(levels, c.want, func(got byte, want int8) bool { return int8(got) == want }) || !(step > 0) {
			t.Errorf("%v became %v in steps of %g, want %v", c.values, levels, step, c.want)
		}
	}
}

func TestSmoothingShrinksLoudChannels(t *testing.T) {
	t.Parallel()
	// The channels are constant, ordinary, loud, and ordinary with a dead weight.
	sample := matrix{Rows: 2, Cols: 4, Stride: 4, Data: []float32{50, 1, 100, 1, 50, -1, -100, -1}}
	centres := columnMeans(sample)
	scales := smoothingScales(sample, centres, dense{weight: []float32{1, -1, 1, 0}, inputs: 4, outputs: 1})
	if !slices.Equal(centres, []float32{50, 0, 0, 0}) || !slices.Equal(scales[:3], []float32{1, 1, 10}) || math.IsInf(float64(scales[3]), 0) {
		t.Errorf("centres %v, scales %v", centres, scales)
	}
}
