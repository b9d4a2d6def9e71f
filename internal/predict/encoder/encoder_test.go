package encoder

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"neuroflake/internal/testutil/encodertest"
)

func TestCachedTestsNeedNoRuntime(t *testing.T) {
	settings := emptySettings(t)
	spec, test := pullTiny(t, settings, Int8, 1), testOf("$x = 1 ; use ( $x ) ;")
	first := open(t, settings, spec)
	if first.Cached(test) || first.Loaded() {
		t.Fatal("a new encoder has done work already")
	}
	want := must(first.Embed(t.Context(), test))
	if len(want) != 2*encodertest.TinyWidth || !first.Loaded() {
		t.Fatalf("%d values, loaded: %v", len(want), first.Loaded())
	}

	second := open(t, settings, spec)
	test.ID, test.Tokens[0].Line, test.Flow = "other#name", 7, nil
	if !second.Cached(test) || !slices.Equal(must(second.Embed(t.Context(), test)), want) || second.Loaded() {
		t.Errorf("cached: %v, loaded: %v", second.Cached(test), second.Loaded())
	}
}

func TestKeyHoldsWhateverChangesAVector(t *testing.T) {
	spec := Spec{"a/b", "0123456789ab", Int8, true}
	key := func(spec Spec, text string) string {
		sum := (&Encoder{spec: spec}).key(testOf(text))
		return hex.EncodeToString(sum[:])
	}
	keys := []string{
		key(spec, "$a b $a"), key(spec, "a b a"), key(spec, "a ba"), key(spec, "ab a"), key(spec, "a·b a"),
		key(Spec{"a/c", spec.Fingerprint, Int8, true}, "a b a"),
		key(Spec{"a/b", "ba9876543210", Int8, true}, "a b a"),
		key(Spec{"a/b", spec.Fingerprint, FP32, true}, "a b a"),
		key(Spec{"a/b", spec.Fingerprint, Int8, false}, "a b a"),
	}
	// Another key for the same input would empty every user's cache.
	if want := "14a85ef24f9710b029cec3fac93dfde41fd0d2f3fa19c31a29d219d3811652f7"; keys[0] != want {
		t.Errorf("key = %s, want %s", keys[0], want)
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(keys))); len(distinct) != len(keys) {
		t.Errorf("only %d of %d keys differ", len(distinct), len(keys))
	}
}

func TestTheEndOfALongTestCounts(t *testing.T) {
	settings := emptySettings(t)
	e := open(t, settings, pullTiny(t, settings, FP32, 1))
	body := strings.Repeat("step ( ) ; ", 300)
	a, b := must(e.Embed(t.Context(), testOf(body+"pass"))), must(e.Embed(t.Context(), testOf(body+"fail")))
	if slices.Equal(a, b) {
		t.Error("the last token made no difference")
	}
}

func TestConcurrentEncodersAgreeWithOneThread(t *testing.T) {
	settings := emptySettings(t)
	spec := pullTiny(t, settings, Int8, 1)
	embedAll := func(e *Encoder) (all []float32) {
		for i := range 20 {
			all = append(all, must(e.Embed(t.Context(), testOf(strings.Repeat(fmt.Sprint(i, " ; "), i))))...)
		}
		return all
	}
	settings.Threads = 1
	want := embedAll(open(t, settings, spec))
	check(t, os.RemoveAll(settings.vectors().Dir))

	settings.Threads = maxRuns + 2
	encoders := []*Encoder{open(t, settings, spec), open(t, settings, spec)}
	var group sync.WaitGroup
	for i := range 6 {
		group.Go(func() {
			if !slices.Equal(embedAll(encoders[i%2]), want) {
				t.Error("the vectors differ")
			}
		})
	}
	group.Wait()
}

func TestAnUnwritableCacheWarnsOnce(t *testing.T) {
	settings := emptySettings(t)
	var warnings []string
	settings.Warn = func(message string) { warnings = append(warnings, message) }
	e := open(t, settings, pullTiny(t, settings, Int8, 1))
	check(t, os.WriteFile(settings.vectors().Dir, nil, 0o644))
	must(e.Embed(t.Context(), testOf("a")))
	must(e.Embed(t.Context(), testOf("b")))
	if len(warnings) != 1 || !strings.Contains(warnings[0], "not being cached") {
		t.Errorf("warnings = %q", warnings)
	}
}

func TestCancelledAndClosed(t *testing.T) {
	settings := emptySettings(t)
	e, test := open(t, settings, pullTiny(t, settings, Int8, 1)), testOf("a")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.Embed(ctx, test); !errors.Is(err, context.Canceled) || e.Cached(test) {
		t.Errorf("error = %v, cached: %v", err, e.Cached(test))
	}
	check(t, e.Close())
	if _, err := e.Embed(t.Context(), test); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("error = %v", err)
	}
}

func TestOpenNamesWhatIsMissing(t *testing.T) {
	settings := emptySettings(t)
	spec := pullTiny(t, settings, Int8, 1)
	for message, wanted := range map[string]Spec{
		"run `neuroflake model pull microsoft/codebert-base`":       {CodeBERT, "", Int8, false},
		"run `neuroflake model pull example/tiny --precision fp32`": {spec.Model, spec.Fingerprint, FP32, false},
		"with weights 0123456789ab, not " + spec.Fingerprint:        {spec.Model, "0123456789ab", Int8, false},
	} {
		_, err := Open(settings, wanted)
		wantError(t, err, message)
	}
	settings.Library = filepath.Join(settings.CacheDir, "absent.so")
	_, err := Open(settings, spec)
	wantError(t, err, "absent.so is neither ONNX Runtime's library")
}

func TestCUDAIsNeverReplacedByTheCPU(t *testing.T) {
	settings := emptySettings(t)
	settings.CUDA = true // The build under test is for the CPU only.
	wantError(t, Check(t.Context(), settings, pullTiny(t, settings, FP32, 1)), "CUDA is not available")
}
