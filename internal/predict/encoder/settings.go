package encoder

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"neuroflake/internal/predict/encoder/vectorcache"

	"neuroflake/internal/base/cachelimit"
)

// maxThreads only catches a mistyped number.
const maxThreads = 1024

// Settings say where the encoder's files are and how it runs. None of them changes its vectors.
type Settings struct {
	// CacheDir defaults to NEUROFLAKE_CACHE_DIR, and then to neuroflake in the user's cache folder.
	CacheDir string
	// CacheLimit is the size of the cache of embeddings, as cachelimit.Parse reads it.
	CacheLimit string
	// Library is ONNX Runtime's shared library or its folder. It defaults to NEUROFLAKE_ONNXRUNTIME, and then to a search.
	Library string
	CUDA    bool
	// Threads defaults to the number of cores.
	Threads int
	// Warn, if set, is told of problems that do not stop the work.
	Warn func(message string)
}

func (s Settings) complete() (Settings, error) {
	if s.Threads < 0 || s.Threads > maxThreads {
		return s, fmt.Errorf("--encoder-threads is %d, outside 0 to %d", s.Threads, maxThreads)
	}
	if s.Warn == nil {
		s.Warn = func(string) {}
	}
	s.Library = cmp.Or(s.Library, os.Getenv("NEUROFLAKE_ONNXRUNTIME"))
	var err error
	if s.CacheDir, err = cachelimit.Home(s.CacheDir); err != nil {
		return s, fmt.Errorf("name a cache folder with --cache-dir: %w", err)
	}
	return s, nil
}

func (s Settings) encodersDir() string  { return filepath.Join(s.CacheDir, "encoders") }
func (s Settings) runtimeDir() string   { return filepath.Join(s.CacheDir, "onnxruntime") }
func (s Settings) downloadsDir() string { return filepath.Join(s.CacheDir, "hub") }

func (s Settings) vectors() vectorcache.Cache {
	return vectorcache.Cache{Dir: filepath.Join(s.CacheDir, "embeddings")}
}
