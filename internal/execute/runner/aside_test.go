package runner

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestReportsComeBack(t *testing.T) {
	for _, killedBefore := range []bool{false, true} {
		dir := t.TempDir()
		own, absent := filepath.Join(dir, "own.xml"), filepath.Join(dir, "absent.xml")
		overwrite := func() error {
			return errors.Join(os.WriteFile(own, []byte("ours"), 0o600), os.WriteFile(absent, []byte("ours"), 0o600))
		}
		err := os.WriteFile(own, []byte("the build's"), 0o600)
		if killedBefore {
			err = errors.Join(err, setAside(own), setAside(absent), overwrite())
		}
		err = errors.Join(err, WithReportsAside(t.Context(), dir, func() []string { return []string{own, absent} }, func() error {
			if Exists(dir, "own.xml", "absent.xml") {
				t.Error("a stale report is in place")
			}
			return overwrite()
		}))
		content, _ := os.ReadFile(own)
		if entries, _ := os.ReadDir(dir); err != nil || string(content) != "the build's" || len(entries) != 1 {
			t.Errorf("killed before: %t: %q among %v, %v", killedBefore, content, entries, err)
		}
	}
}
