package graph

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"testing"

	"neuroflake/internal/predict/encoder/checkpoint"
	"neuroflake/internal/predict/encoder/onnxrt"
	"neuroflake/internal/testutil/encodertest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// runGraph gives the runtime's states for plain tokens that all see each other.
func runGraph(t *testing.T, source *checkpoint.Checkpoint, options Options, ids []int) []float32 {
	t.Helper()
	must(onnxrt.Load(encodertest.Library(t)))
	options.Weights = new(bytes.Buffer) // A tiny model's tensors all fit in its graph.
	path := filepath.Join(t.TempDir(), "tiny.onnx")
	must(0, os.WriteFile(path, must(Write(t.Context(), source, options)), 0o644))
	session := must(onnxrt.NewSession(path, onnxrt.SessionOptions{Inputs: []string{IDs, Positions, Mixture, Mask}, Output: States, Threads: 1}))
	defer session.Close()
	size := int64(len(ids))
	tokens, positions, mixture := make([]int64, size), make([]int64, size), make([]float32, size*size)
	for i := range size {
		tokens[i], positions[i], mixture[i*size+i] = int64(ids[i]), i+2, 1
	}
	return must(session.Run(t.Context(),
		onnxrt.Tensor{Shape: []int64{1, size}, Ints: tokens},
		onnxrt.Tensor{Shape: []int64{1, size}, Ints: positions},
		onnxrt.Tensor{Shape: []int64{1, size, size}, Floats: mixture},
		onnxrt.Tensor{Shape: []int64{1, 1, size, size}, Floats: make([]float32, size*size)}))
}

func TestGraphsAgreeWithTheSampleRun(t *testing.T) {
	t.Parallel()
	source := must(checkpoint.Open(encodertest.TinyCheckpoint(t, 1)))
	defer source.Close()
	ids := []int{0, 40, 41, 200, 7, 99, 130, 2}
	want, r := sampleRun{config: source.Config, ids: ids}, reader{source: source}
	must(0, r.walk(t.Context(), want.embed, func(l layer) { want.advance(l) }))

	for tolerance, options := range map[float64]Options{1e-4: {}, 0.15: {Int8Sample: []int{0, 9, 17, 33, 65, 129, 257, 5, 80, 2}}} {
		got := runGraph(t, source, options, ids)
		for i, v := range want.states.Data {
			if !(math.Abs(float64(got[i]-v)) <= tolerance) {
				t.Fatalf("value %d is %g, want %g ± %g", i, got[i], v, tolerance)
			}
		}
	}
}
