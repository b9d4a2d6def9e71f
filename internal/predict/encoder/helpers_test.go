package encoder

import (
	"strings"
	"testing"

	"neuroflake/features"
	"neuroflake/internal/testutil/encodertest"
)

// must stops a test whose set-up failed.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("error = %v, want one with %q", err, part)
	}
}

// testOf makes a test of space-separated tokens. Each use of a variable, marked by $, comes from its last.
func testOf(text string) *features.Test {
	test := &features.Test{ID: "#example"}
	last := map[string]int{}
	for i, word := range strings.Fields(text) {
		name, variable := strings.CutPrefix(word, "$")
		test.Tokens = append(test.Tokens, features.Token{Text: strings.ReplaceAll(name, "·", " ")})
		if from, ok := last[name]; ok && variable {
			test.Flow = append(test.Flow, features.Edge{From: from, To: i})
		}
		if variable {
			last[name] = i
		}
	}
	return test
}

// emptySettings has the real runtime and no encoder.
func emptySettings(t testing.TB) Settings {
	t.Helper()
	return Settings{CacheDir: t.TempDir(), Library: encodertest.Library(t), Threads: 2}
}

func pullTiny(t testing.TB, settings Settings, precision Precision, seed uint64) Spec {
	t.Helper()
	spec, err := Pull(t.Context(), settings, Spec{Model: "example/tiny", Precision: precision}, PullOptions{From: encodertest.TinyCheckpoint(t, seed)})
	check(t, err)
	return spec
}

func open(t testing.TB, settings Settings, spec Spec) *Encoder {
	t.Helper()
	e, err := Open(settings, spec)
	check(t, err)
	t.Cleanup(func() { check(t, e.Close()) })
	return e
}

func openReal(t testing.TB, precision Precision, dataFlow bool) *Encoder {
	t.Helper()
	return open(t, Settings{CacheDir: encodertest.CacheDir(t)}, Spec{RoBERTa, encodertest.Fingerprint, precision, dataFlow})
}
