package fix

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func expectFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	for name, text := range want {
		if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != text {
			t.Errorf("%s holds %q, want %q", name, got, text)
		}
	}
}

func TestTheCopyNeverLeadsBackToTheUsersFiles(t *testing.T) {
	t.Parallel()
	top := t.TempDir()
	writeFiles(t, top, map[string]string{"pom.xml": "pom", "target/A.class": "old", "src/target/A.java": "a", "src/B.java": "b"})
	if err := os.Symlink(filepath.Join(top, "src"), filepath.Join(top, "link")); err != nil {
		t.Skip(err)
	}
	files, err := copyTree(t.Context(), top, filepath.Join(top, "scratch"))
	if err != nil {
		t.Fatal(err)
	}
	writeFiles(t, files.copy, map[string]string{"link/B.java": "through the link"})
	expectFiles(t, files.copy, map[string]string{"target/A.class": "", "src/target/A.java": "a", "src/B.java": "through the link"})
	expectFiles(t, top, map[string]string{"src/B.java": "b"})

	writeFiles(t, top, map[string]string{"src/B.java": "edited meanwhile"})
	if _, err := files.read(nil, "src/B.java"); err == nil || files.edited == "" {
		t.Error("a file that changed after the copy was read")
	}
	if _, err := files.read(nil, "../outside"); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a path outside the tree gave %v", err)
	}
}

func TestASnapshotUndoesWhatTestsDoToFiles(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"changed": "old", "in/deleted": "old", "A.class": "old"})
	clean := &snapshot{folder: dir, backups: filepath.Join(t.TempDir(), "backups"), isCode: func(path string) bool { return filepath.Ext(path) == ".class" }}
	if err := errors.Join(clean.take(), os.RemoveAll(filepath.Join(dir, "in"))); err != nil {
		t.Fatal(err)
	}
	writeFiles(t, dir, map[string]string{"changed": "newer", "out/made": "new", "A.class": "new", "pkg/B.class": "new"})
	if err := clean.restore(); err != nil {
		t.Fatal(err)
	}
	expectFiles(t, dir, map[string]string{"changed": "old", "in/deleted": "old", "out/made": "", "A.class": "new", "pkg/B.class": "new"})
}
