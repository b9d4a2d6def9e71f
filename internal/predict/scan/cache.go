package scan

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/vmihailenco/msgpack/v5"

	"neuroflake/features"
	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/base/cachelimit"
	"neuroflake/internal/base/gcpace"
	"neuroflake/internal/base/parallel"
	"neuroflake/internal/lang/reuse"
)

// Cache is a file in which a scan leaves what the next one of the same paths can reuse.
type Cache struct {
	// Dir holds the caches of all scans, in at most Limit bytes.
	Dir   string
	Limit int64
	// Scope tells the scans of different paths apart.
	Scope string
	// Warn is told why the cache could not be written.
	Warn func(string)
}

// maxDrift is the share of files or tests that may be worked out afresh before the cache is written again.
// It is a judgement: writing costs about as much as that.
const maxDrift = 0.02

// A scan below both sizes takes too little time to be worth a file.
const (
	minCachedFiles = 50
	minCachedTests = 500
)

// restoredSize is about how many times its size a cache takes in memory, with the garbage of using it.
const restoredSize = 6

// slotResult is what is kept of a scored test. Its directives are looked up again, since they count their uses.
type slotResult struct {
	Test  Test
	Body  features.Span
	Roots []features.Place
}

func (c *Cache) path() string {
	name := sha256.Sum256([]byte(c.Scope))
	return filepath.Join(c.Dir, hex.EncodeToString(name[:16]))
}

// buildDigest identifies the running program by its beginning, where the linker puts a digest of all of it.
var buildDigest = sync.OnceValues(func() ([]byte, error) {
	const holdsBuildID = 64 << 10
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	program, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer program.Close()
	sum := sha256.New()
	_, err = io.CopyN(sum, program, holdsBuildID)
	return sum.Sum(nil), err
})

// openCache returns nil if there is to be none. A file that is missing or unreadable is an empty cache.
func (s *Scanner) openCache(input *Input) *reuse.Cache {
	if s.Cache == nil {
		return nil
	}
	build, err := buildDigest()
	if err != nil {
		return nil
	}
	settings := sha256.New()
	fmt.Fprintf(settings, "%x %q %q %q %v", build, input.Encoding, input.Root, s.LibraryText, describe(s.Model))
	if others := s.Model.Others(); others != nil {
		fmt.Fprint(settings, describe(others))
	}
	saved, _ := os.ReadFile(s.Cache.path())
	cachelimit.Touch(s.Cache.path())
	cache := reuse.Open(saved, settings.Sum(nil))
	if !cache.IsEmpty() {
		gcpace.Allow(restoredSize * len(saved))
	}
	return cache
}

// scoresAll reports whether every test gets a result that depends on the sources alone.
func (s *Scanner) scoresAll() bool {
	return s.Shard == nil && s.Only == nil && s.Base == nil && s.Encoder == nil && s.MaxTests == 0
}

// addUnchanged adds the tests that the index left out, where they would have stood.
func (r *run) addUnchanged(cache *reuse.Cache) error {
	paths := slices.Sorted(slices.Values(cache.Unchanged()))
	saved, errs := make([][]slotResult, len(paths)), make([]error, len(paths))
	parallel.For(len(paths), func(i int) { errs[i] = msgpack.Unmarshal(cache.Results(paths[i]), &saved[i]) })
	tests, slots, total := r.tests, r.slots, len(r.tests)
	for i := range saved {
		if total += len(saved[i]); errs[i] != nil {
			return fmt.Errorf("%s: %w", r.Cache.path(), errs[i])
		}
	}
	r.tests, r.slots, r.found = make([]Test, 0, total), make([]slot, 0, total), total
	for i, results := range saved {
		for ; len(slots) > 0 && r.index.entry(slots[0].position).File < paths[i]; tests, slots = tests[1:], slots[1:] {
			r.tests, r.slots = append(r.tests, tests[0]), append(r.slots, slots[0])
		}
		for j := range results {
			r.tests, r.slots = append(r.tests, results[j].Test), append(r.slots, slot{scored: true, body: results[j].Body, roots: results[j].Roots})
		}
	}
	r.tests, r.slots = append(r.tests, tests...), append(r.slots, slots...)
	return nil
}

// keepResults gives the cache those of the tests that were just scored, and reports whether all of them were.
func (r *run) keepResults(cache *reuse.Cache) bool {
	var starts []int
	for i := range r.slots {
		if !r.slots[i].scored {
			return false
		}
		if i == 0 || r.tests[i].File != r.tests[i-1].File {
			starts = append(starts, i)
		}
	}
	starts = append(starts, len(r.slots))
	parallel.For(len(starts)-1, func(file int) {
		results := make([]slotResult, 0, starts[file+1]-starts[file])
		for i := starts[file]; i < starts[file+1]; i++ {
			results = append(results, slotResult{r.tests[i], r.slots[i].body, r.slots[i].roots})
		}
		encoded, _ := reuse.Encode(results) // Plain values always encode.
		cache.SetResults(results[0].Test.File, encoded)
	})
	return true
}

// finishCache completes the run from the cache, and writes that again if it has fallen behind.
func (r *run) finishCache(cache *reuse.Cache) error {
	isBehind := float64(cache.Parsed()) > maxDrift*float64(r.files)
	if cache.KeepsResults {
		fresh := len(r.slots)
		isWhole := r.keepResults(cache)
		if err := r.addUnchanged(cache); err != nil {
			return err
		}
		isBehind = isWhole && (isBehind || float64(fresh) > 10*maxDrift*float64(r.found))
	}
	if !isBehind || r.files < minCachedFiles && r.found < minCachedTests {
		return nil
	}
	err := os.MkdirAll(r.Cache.Dir, 0o700)
	if err == nil {
		err = atomicfile.Write(r.Cache.path(), cache.Write)
	}
	if err != nil {
		r.Cache.Warn(fmt.Sprintf("the scan's cache was not written: %v; --no-cache does without one", err))
	}
	cachelimit.Trim(r.Cache.Dir, "*", r.Cache.Limit, 0)
	return nil
}
