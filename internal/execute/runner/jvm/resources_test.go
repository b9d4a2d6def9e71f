package jvm

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyTheBuildsOwnResourcesArePutBack(t *testing.T) {
	t.Parallel()
	dir := tree(t, map[string]string{"classes/edited": "old", "classes/data/deleted": "old", "classes/unnamed": "old", "src/edited": "old", "src/linked": "old"})
	at := func(name string) string { return filepath.Join(dir, name) }
	if err := os.Symlink(at("src"), at("classes/link")); err != nil {
		t.Skip(err)
	}
	saved := saveResources([]string{at("classes")})
	written := []string{"classes/edited", "classes/new/made", "src/edited", "src/made", "classes/../src/climbed", "classes/link/linked"}
	var paths []string
	for _, name := range append(written, "classes/unnamed") {
		writeFile(t, at(name), "changed")
	}
	for _, name := range append(written, "classes/new", "classes/data/deleted", "classes/data") {
		paths = append(paths, dir+"/"+name)
	}
	if err := errors.Join(os.RemoveAll(at("classes/data")), saved.restore(paths)); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"classes/edited": "old", "classes/data/deleted": "old", "classes/new/made": "", "classes/unnamed": "changed",
		"src/edited": "changed", "src/made": "changed", "src/climbed": "changed", "src/linked": "changed"} {
		if got, _ := os.ReadFile(at(name)); string(got) != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}
