// Package encodertest gives tests an encoder: the real one that
// scripts/setup/encoder.sh installs, or a tiny made-up checkpoint.
package encodertest

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"neuroflake/internal/predict/encoder/onnxrt"
	"neuroflake/internal/testutil/tier"
)

// CacheDir returns a cache folder with the real runtime, RoBERTa and MiniLM
// in both precisions, and no embeddings. No other encoder may be pulled into it.
func CacheDir(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for _, part := range []string{"encoders", "onnxruntime"} {
		if err := os.Symlink(installed(t, part), filepath.Join(dir, part)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// Library returns the path of the real runtime.
func Library(t testing.TB) string {
	t.Helper()
	path, err := onnxrt.Find(installed(t, "onnxruntime"), "")
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// TokenizerDir returns a folder with the real vocabulary and merges.
func TokenizerDir(t testing.TB) string {
	t.Helper()
	return installed(t, "encoders", "FacebookAI--roberta-base", Fingerprint)
}

// Fingerprint is that of FacebookAI/roberta-base. Heads record it, so it must never change.
const Fingerprint = "6fbbb06b67ed"

func installed(t testing.TB, elements ...string) string {
	t.Helper()
	tier.Second(t)
	path := inRepository(".tools", "encoder", filepath.Join(elements...))
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; run scripts/setup/encoder.sh", err)
	}
	return path
}

func inRepository(elements ...string) string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(thisFile), "..", "..", "..", filepath.Join(elements...))
}

// Python returns an interpreter that has the pinned PyTorch.
func Python(t testing.TB) string {
	t.Helper()
	tier.Second(t)
	path := inRepository(".tools", "pytorch", "bin", "python")
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; run scripts/setup/pytorch.sh", err)
	}
	return path
}
