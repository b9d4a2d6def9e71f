package encoder

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"neuroflake/features"
	"neuroflake/internal/base/parallel"
	"neuroflake/internal/predict/encoder/graph"
	"neuroflake/internal/predict/encoder/pytorch"
	"neuroflake/internal/predict/encoder/vectorcache"
	"neuroflake/internal/tuning"
)

// Unless the job says, so many layers are tuned without a GPU, and so many subwords of a test's words are read.
const layersOnCPU, lengthOfWords = 1, 96

// TuneOptions say which PyTorch tunes, and who is told how that goes.
type TuneOptions struct {
	// Python is an interpreter that has PyTorch. It defaults to NEUROFLAKE_PYTHON, and then to the one in the cache folder.
	Python string
	// Install allows that one to be set up.
	Install bool
	// Say is told of each epoch, and Progress of each step. Neither may be nil.
	Say      func(message string)
	Progress func(stage string, done, total int)
}

// Tuner is an Encoder that can train adapters. ONNX Runtime runs the layers below them once, and PyTorch trains over those states.
type Tuner struct {
	*Encoder
	options TuneOptions
	python  *pytorch.Python
	// kept holds the states of tests and the results of jobs, so that a run that is repeated after a kill skips what was done.
	kept vectorcache.Cache
	// working lets one job at a time have the cores.
	working sync.Mutex
}

// NewTuner finds or installs PyTorch.
func NewTuner(ctx context.Context, e *Encoder, options TuneOptions) (*Tuner, error) {
	python, err := pytorch.Find(ctx, filepath.Join(e.settings.CacheDir, "pytorch"), options.Python, options.Install, options.Say)
	if err != nil {
		return nil, err
	}
	return &Tuner{Encoder: e, options: options, python: python, kept: vectorcache.Cache{Dir: filepath.Join(e.settings.CacheDir, "tuning")}}, nil
}

// Tune runs a job, or what is left of it, and checks that ONNX Runtime then computes what PyTorch did.
func (t *Tuner) Tune(ctx context.Context, job tuning.Job) (*tuning.Result, error) {
	t.working.Lock()
	defer t.working.Unlock()
	t.inUse.RLock()
	defer t.inUse.RUnlock()
	if err := t.installed.verify(t.spec.Precision); err != nil {
		return nil, InputError{fmt.Errorf("%w; run `%s`", err, t.spec.PullCommand())}
	}
	base, err := graph.Read(filepath.Join(t.installed.dir, graphFile(t.spec.Precision)))
	if err != nil {
		return nil, err
	}
	if job.Shape, err = t.complete(job.Shape, base.Layers()); err != nil {
		return nil, InputError{err}
	}
	key, err := t.jobKey(job)
	if err != nil {
		return nil, err
	}
	values, done := t.kept.Get(key)
	if !done {
		defer t.kept.Trim(t.cacheLimit)
		if values, err = t.train(ctx, job, base, filepath.Join(t.kept.Dir, "jobs", fmt.Sprintf("%x", key[:12]))); err != nil {
			return nil, err
		}
		t.keep(t.kept, key, values)
	}
	result, probes, err := pytorch.ReadResult(values, job, base)
	if err != nil {
		return nil, err
	}
	return result, t.compare(ctx, job, result, probes)
}

func (t *Tuner) complete(shape tuning.Shape, layers int) (tuning.Shape, error) {
	input, length, depth, tuned := tuning.Words, tuning.MaxLength, layers, layersOnCPU
	if knowsCode(t.spec.Model) || t.spec.DataFlow {
		input = tuning.Code
	}
	// On words, the upper half of an encoder doubles the time and validates no better.
	if shape.Input = cmp.Or(shape.Input, input); shape.Input == tuning.Words {
		length, depth = lengthOfWords, max(1, layers/2)
	}
	shape.Length = cmp.Or(shape.Length, length)
	if t.python.Device == "cuda" {
		tuned = layers
	}
	if shape.Depth = cmp.Or(shape.Depth, max(depth, min(shape.Layers, layers))); shape.Depth > layers {
		return shape, fmt.Errorf("%s has %d layers, so %d cannot run", t.spec.Model, layers, shape.Depth)
	}
	shape.Layers = min(cmp.Or(shape.Layers, tuned), shape.Depth)
	return shape, nil
}

// jobKey covers all that decides a job's result.
func (t *Tuner) jobKey(job tuning.Job) (key vectorcache.Key, err error) {
	hash := sha256.New()
	for _, example := range job.Examples {
		test := t.keyOf(t.python.Identity, example.Test)
		hash.Write(test[:])
	}
	err = json.NewEncoder(hash).Encode(job)
	return vectorcache.Key(hash.Sum(nil)), err
}

func (t *Tuner) train(ctx context.Context, job tuning.Job, base *graph.Installed, dir string) ([]float32, error) {
	frozen := job.Shape.Depth - job.Shape.Layers
	engine, err := t.loadPart(part{depth: frozen, cut: true})
	if err != nil {
		return nil, err
	}
	t.options.Say(fmt.Sprintf("tuning layers %d to %d of %s on %d tests, with PyTorch %s on %s",
		frozen+1, job.Shape.Depth, t.spec.Model, len(job.Examples), t.python.Version, t.python.Device))
	work, err := pytorch.NewWork(ctx, dir, job, base)
	if err != nil {
		return nil, err
	}
	defer work.Close()
	var done atomic.Int64
	err = parallel.Try(ctx, len(job.Examples), func(i int) error {
		defer func() { t.options.Progress("running the frozen layers", int(done.Add(1)), len(job.Examples)) }()
		input := newSequence(engine.tokenizer, t.window(engine.tokenizer, job.Shape, job.Examples[i].Test))
		states, err := t.states(ctx, engine, job.Shape, job.Examples[i].Test, input)
		if err != nil {
			return err
		}
		return work.Add(i, states, input.code, input.mask)
	})
	if err != nil {
		return nil, err
	}
	return work.Run(ctx, t.python, t.settings.Threads, t.options.Say, t.options.Progress)
}

// states returns what the frozen layers make of a test, which all folds and epochs share.
func (t *Tuner) states(ctx context.Context, engine *engine, shape tuning.Shape, test *features.Test, input sequence) ([]float32, error) {
	key := t.keyOf(fmt.Sprint("states ", shape.Input, shape.Length, shape.Depth-shape.Layers), test)
	if states, ok := t.kept.Get(key); ok {
		return states, nil
	}
	states, err := engine.run(ctx, input, nil)
	if err == nil {
		t.keep(t.kept, key, states)
	}
	return states, err
}

// tolerances bound the root mean square of the difference between PyTorch's embedding and ONNX Runtime's, in
// standard deviations over the training tests. An int8 graph also rounds each map's input, which PyTorch does not.
var tolerances = map[Precision]float64{FP32: 0.001, Int8: 0.5}

// compare holds the runtime to PyTorch's embeddings of the job's first examples.
func (t *Tuner) compare(ctx context.Context, job tuning.Job, result *tuning.Result, probes []float32) error {
	adapted := &Adapted{t.Encoder, &tuning.Adapters{Shape: result.Shape, Weights: result.Adapters}}
	engine, err := t.loadPart(adapted.part())
	if err != nil {
		return err
	}
	width, squares := len(result.Mean), 0.0
	for i, probe := range slices.Collect(slices.Chunk(probes, width)) {
		pooled, err := adapted.run(ctx, engine, job.Examples[i].Test)
		if err != nil {
			return err
		}
		if !job.Settings.FirstToken {
			pooled = pooled[width:]
		}
		for k, value := range probe {
			squares += math.Pow(float64((value-pooled[k])/result.Deviation[k]), 2)
		}
	}
	difference, tolerance := math.Sqrt(squares/float64(len(probes))), tolerances[t.spec.Precision]
	if !(difference <= tolerance) {
		return fmt.Errorf("the tuned encoder differs between PyTorch and ONNX Runtime by %.2g standard deviations, above the %g that %s allows%s",
			difference, tolerance, t.spec.Precision, map[Precision]string{Int8: "; tune with --precision fp32"}[t.spec.Precision])
	}
	t.options.Say(fmt.Sprintf("tuned; ONNX Runtime agrees with PyTorch to %.2g standard deviations", difference))
	return nil
}
