package encoder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"runtime"
	"slices"

	"neuroflake/features"
	"neuroflake/internal/predict/encoder/bpe"
	"neuroflake/internal/predict/encoder/graph"
	"neuroflake/internal/predict/encoder/onnxrt"
)

// maxRuns bounds memory. One run a core is fastest, so cores beyond these help within the runs.
const maxRuns = 8

// engine is a loaded tokenizer and graph.
type engine struct {
	tokenizer *bpe.Tokenizer
	session   *onnxrt.Session
	// runs holds a value for each test in progress.
	runs chan struct{}
}

func loadEngine(installed installation, spec Spec, library string, settings Settings) (*engine, error) {
	// Damaged weights would fill the cache with wrong vectors.
	if err := installed.verify(spec.Precision); err != nil {
		return nil, fmt.Errorf("%w; run `%s`", err, spec.PullCommand())
	}
	tokenizer, err := bpe.Load(installed.dir)
	if err != nil {
		return nil, err
	}
	if _, err := onnxrt.Load(library); err != nil {
		return nil, fmt.Errorf("%w; run `%s`", err, spec.PullCommand())
	}
	threads := cmp.Or(settings.Threads, runtime.GOMAXPROCS(0))
	runs := min(threads, maxRuns)
	session, err := onnxrt.NewSession(filepath.Join(installed.dir, graphFile(spec.Precision)), onnxrt.SessionOptions{
		Inputs:  []string{graph.IDs, graph.Positions, graph.Mixture, graph.Mask},
		Output:  graph.States,
		Threads: threads - runs + 1,
		CUDA:    settings.CUDA,
	})
	if err != nil {
		return nil, err
	}
	return &engine{tokenizer, session, make(chan struct{}, runs)}, nil
}

// embed returns the state of <s> and then the mean state of the code's slots.
// Windows count in proportion to their length.
func (e *engine) embed(ctx context.Context, tokens []features.Token, flow []features.Edge) ([]float32, error) {
	select {
	case e.runs <- struct{}{}:
		defer func() { <-e.runs }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	var sums []float64
	total := 0
	for _, window := range splitWindows(leavesOf(e.tokenizer, tokens, flow)) {
		input := newSequence(e.tokenizer, window)
		states, err := e.run(ctx, input)
		if err != nil {
			return nil, err
		}
		width := len(states) / len(input.ids)
		if sums == nil {
			sums = make([]float64, 2*width)
		}
		for i, v := range states[:width] {
			sums[i] += float64(v) * float64(input.code)
		}
		for state := range slices.Chunk(states[:input.code*width], width) {
			for i, v := range state {
				sums[width+i] += float64(v)
			}
		}
		total += input.code
	}
	vector := make([]float32, len(sums))
	for i, sum := range sums {
		if math.IsNaN(sum) || math.IsInf(sum, 0) {
			return nil, errors.New("the encoder's output is not finite")
		}
		vector[i] = float32(sum / float64(total))
	}
	return vector, nil
}

// run takes one sequence at a time. A batch would be no faster on a CPU, and
// int8 scales would then make a test's vector depend on its neighbours.
func (e *engine) run(ctx context.Context, input sequence) ([]float32, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	size := int64(len(input.ids))
	return e.session.Run(ctx,
		onnxrt.Tensor{Shape: []int64{1, size}, Ints: input.ids},
		onnxrt.Tensor{Shape: []int64{1, size}, Ints: input.positions},
		onnxrt.Tensor{Shape: []int64{1, size, size}, Floats: input.mixture},
		onnxrt.Tensor{Shape: []int64{1, 1, size, size}, Floats: input.mask})
}
