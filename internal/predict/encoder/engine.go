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
	"neuroflake/internal/predict/encoder/graph"
	"neuroflake/internal/predict/encoder/onnxrt"
)

// maxRuns bounds memory. One run a core is fastest, so cores beyond these help within the runs.
const maxRuns = 8

// engine is a loaded tokenizer and graph.
type engine struct {
	tokenizer *tokenizer
	session   *onnxrt.Session
	// runs holds a value for each test in progress.
	runs chan struct{}
	// adapters are the further inputs of a tuned graph.
	adapters []graph.Input
}

// part is the whole graph or, if cut, its first depth layers, of which the last adapted take adapters.
type part struct {
	cut                  bool
	depth, adapted, rank int
}

func loadEngine(installed installation, spec Spec, p part, library string, settings Settings) (*engine, error) {
	// Damaged weights would fill the cache with wrong vectors.
	if err := installed.verify(spec.Precision); err != nil {
		return nil, fmt.Errorf("%w; run `%s`", err, spec.PullCommand())
	}
	tokenizer, err := loadTokenizer(installed.dir, installed.isBERT())
	if err != nil {
		return nil, err
	}
	if _, err := onnxrt.Load(library); err != nil {
		return nil, fmt.Errorf("%w; run `%s`", err, spec.PullCommand())
	}
	threads := cmp.Or(settings.Threads, runtime.GOMAXPROCS(0))
	runs := min(threads, maxRuns)
	path := filepath.Join(installed.dir, graphFile(spec.Precision))
	options := onnxrt.SessionOptions{
		Inputs:  []string{graph.IDs, graph.Positions, graph.Mixture, graph.Mask},
		Output:  graph.States,
		Threads: threads - runs + 1,
		CUDA:    settings.CUDA,
	}
	cut, err := p.of(path)
	if err != nil {
		return nil, err
	}
	options.Model = cut.Model
	for _, input := range cut.Adapters {
		options.Inputs = append(options.Inputs, input.Name)
	}
	session, err := onnxrt.NewSession(path, options)
	if err != nil {
		return nil, err
	}
	return &engine{tokenizer, session, make(chan struct{}, runs), cut.Adapters}, nil
}

func (p part) of(path string) (graph.Cut, error) {
	if !p.cut {
		return graph.Cut{}, nil
	}
	whole, err := graph.Read(path)
	if err != nil {
		return graph.Cut{}, err
	}
	if p.depth > whole.Layers() {
		return graph.Cut{}, fmt.Errorf("the model needs %d layers, but its encoder has %d", p.depth, whole.Layers())
	}
	return whole.Cut(p.depth, p.adapted, p.rank), nil
}

func (e *engine) embed(ctx context.Context, tokens []features.Token, flow []features.Edge) ([]float32, error) {
	return e.pool(ctx, splitWindows(leavesOf(e.tokenizer, tokens, flow)), nil)
}

// pool returns the state of <s> and then the mean state of the code's slots.
// Windows count in proportion to their length.
func (e *engine) pool(ctx context.Context, windows [][]leaf, adapters []onnxrt.Tensor) ([]float32, error) {
	select {
	case e.runs <- struct{}{}:
		defer func() { <-e.runs }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	var sums []float64
	total := 0
	for _, window := range windows {
		input := newSequence(e.tokenizer, window)
		states, err := e.run(ctx, input, adapters)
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
func (e *engine) run(ctx context.Context, input sequence, adapters []onnxrt.Tensor) ([]float32, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	size := int64(len(input.ids))
	return e.session.Run(ctx, append([]onnxrt.Tensor{
		{Shape: []int64{1, size}, Ints: input.ids},
		{Shape: []int64{1, size}, Ints: input.positions},
		{Shape: []int64{1, size, size}, Floats: input.mixture},
		{Shape: []int64{1, 1, size, size}, Floats: input.mask},
	}, adapters...)...)
}
