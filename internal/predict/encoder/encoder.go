// Package encoder turns a test's canonical form into a vector, with a frozen or tuned
// RoBERTa or BERT model that ONNX Runtime runs.
//
//	spec, err := encoder.Pull(ctx, settings, encoder.Spec{Model: encoder.GraphCodeBERT, Precision: encoder.Int8, DataFlow: true}, options)
//	e, err := encoder.Open(settings, spec)
//	vector, err := e.Embed(ctx, test)
package encoder

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"sync/atomic"

	"neuroflake/features"
	"neuroflake/internal/base/cachelimit"
	"neuroflake/internal/predict/encoder/onnxrt"
	"neuroflake/internal/predict/encoder/vectorcache"
)

// vectorsBetweenTrims bounds how far a service overshoots the cache's limit. A command trims as it closes.
const vectorsBetweenTrims = 1000

// Encoder embeds tests, and loads the runtime only when one is not in the cache.
// It is safe for concurrent use, and fastest with one caller for each thread.
type Encoder struct {
	spec       Spec
	settings   Settings
	installed  installation
	library    string
	cache      vectorcache.Cache
	cacheLimit int64
	// added counts the vectors that this encoder has put in the cache.
	added atomic.Int64

	// inUse is held for reading by every run, so that Close waits for them.
	inUse   sync.RWMutex
	loading sync.Mutex
	engines map[part]*engine
	failure error // Why no further engine can be had.
	warning sync.Once
}

// Open checks that an encoder's parts are installed, without loading them.
func Open(settings Settings, spec Spec) (*Encoder, error) {
	settings, err := settings.complete()
	if err != nil {
		return nil, err
	}
	cacheLimit, err := cachelimit.Parse(settings.CacheLimit)
	if err != nil {
		return nil, err
	}
	installed, err := findInstallation(settings, spec)
	if err != nil {
		return nil, err
	}
	library, err := onnxrt.Find(settings.runtimeDir(), settings.Library)
	if errors.Is(err, onnxrt.ErrMissing) {
		return nil, fmt.Errorf("%w; run `%s`, or name its library with --onnxruntime", err, spec.PullCommand())
	}
	if err != nil {
		return nil, err
	}
	spec.Fingerprint = installed.Fingerprint
	return &Encoder{spec: spec, settings: settings, installed: installed, library: library, cache: settings.vectors(), cacheLimit: cacheLimit,
		engines: map[part]*engine{}}, nil
}

// Name identifies the encoder's vectors. ParseSpec reads it.
func (e *Encoder) Name() string { return e.spec.String() }

// Embed returns the state of <s> followed by the mean state: 2 × 768 values for the known models.
func (e *Encoder) Embed(ctx context.Context, test *features.Test) ([]float32, error) {
	return e.remember(e.key(test), test, part{}, func(engine *engine) ([]float32, error) { return engine.embed(ctx, test.Tokens, e.flowOf(test)) })
}

func (e *Encoder) remember(key vectorcache.Key, test *features.Test, p part, embed func(*engine) ([]float32, error)) ([]float32, error) {
	if vector, ok := e.cache.Get(key); ok {
		return vector, nil
	}
	e.inUse.RLock()
	defer e.inUse.RUnlock()
	engine, err := e.loadPart(p)
	if err != nil {
		return nil, err
	}
	vector, err := embed(engine)
	if err != nil {
		return nil, fmt.Errorf("embed %s: %w", test.ID, err)
	}
	e.keep(e.cache, key, vector)
	return vector, nil
}

func (e *Encoder) keep(cache vectorcache.Cache, key vectorcache.Key, vector []float32) {
	if err := cache.Put(key, vector); err != nil {
		e.warning.Do(func() { e.settings.Warn("embeddings are not being cached: " + err.Error()) })
	} else if e.added.Add(1)%vectorsBetweenTrims == 0 {
		cache.Trim(e.cacheLimit)
	}
}

// Cached says whether Embed would answer without running the model.
func (e *Encoder) Cached(test *features.Test) bool {
	_, ok := e.cache.Get(e.key(test))
	return ok
}

// Load loads the runtime and the weights now, for a caller that wants to fail early.
func (e *Encoder) Load() error {
	_, err := e.load()
	return err
}

func (e *Encoder) load() (*engine, error) { return e.loadPart(part{}) }

func (e *Encoder) loadPart(p part) (*engine, error) {
	e.loading.Lock()
	defer e.loading.Unlock()
	if e.engines[p] == nil && e.failure == nil {
		var loaded *engine
		if loaded, e.failure = loadEngine(e.installed, e.spec, p, e.library, e.settings); e.failure == nil {
			e.engines[p] = loaded
		}
	}
	return e.engines[p], e.failure
}

// Loaded says whether the runtime and the weights are in memory.
func (e *Encoder) Loaded() bool {
	e.loading.Lock()
	defer e.loading.Unlock()
	return len(e.engines) > 0
}

// Close waits for runs in progress and frees the weights.
func (e *Encoder) Close() error {
	e.inUse.Lock()
	defer e.inUse.Unlock()
	e.loading.Lock()
	defer e.loading.Unlock()
	if len(e.engines) > 0 {
		e.cache.Trim(e.cacheLimit)
	}
	var err error
	for _, engine := range e.engines {
		err = errors.Join(err, engine.session.Close())
	}
	e.engines, e.failure = nil, fs.ErrClosed
	return err
}

func (e *Encoder) flowOf(test *features.Test) []features.Edge {
	if e.spec.DataFlow {
		return test.Flow
	}
	return nil
}

func (e *Encoder) key(test *features.Test) vectorcache.Key { return e.keyOf("", test) }

// keyOf needs no tokenizer, so that a cached test costs one hash and one small read.
// The variant names whatever else, apart from the encoder, decides the vector.
func (e *Encoder) keyOf(variant string, test *features.Test) vectorcache.Key {
	appendText := func(data []byte, text string) []byte {
		return append(binary.AppendUvarint(data, uint64(len(text))), text...)
	}
	data := binary.AppendUvarint(appendText(nil, e.Name()+variant), uint64(len(test.Tokens)))
	for _, token := range test.Tokens {
		data = appendText(data, token.Text)
	}
	for _, edge := range e.flowOf(test) {
		data = binary.AppendVarint(binary.AppendVarint(data, int64(edge.From)), int64(edge.To))
	}
	return sha256.Sum256(data)
}

// Check loads an encoder and runs it once, past the cache.
func Check(ctx context.Context, settings Settings, spec Spec) error {
	e, err := Open(settings, spec)
	if err != nil {
		return err
	}
	defer e.Close()
	engine, err := e.load()
	if err == nil {
		_, err = engine.embed(ctx, nil, nil)
	}
	return err
}
