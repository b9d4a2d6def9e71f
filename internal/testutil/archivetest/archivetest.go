// Package archivetest gives the tests of front ends small projects, each kept in one txtar archive.
package archivetest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"neuroflake/features"
	"neuroflake/internal/lang/languages"
)

// Unpack writes an archive as a checkout.
func Unpack(t testing.TB, archive *txtar.Archive) string {
	t.Helper()
	root := t.TempDir()
	if err := txtar.Write(archive, root); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(filepath.Join(root, ".git"), 0o755); err != nil {
		t.Fatal(err)
	}
	return root
}

// Analyse returns the tests of the project in an archive, which it writes to disk for the sake of its settings.
func Analyse(t testing.TB, archive *txtar.Archive) []*features.Test {
	t.Helper()
	return Tests(t, Unpack(t, archive), archive.Files)
}

// Tests returns the tests in the sources among some files. Manifests are read from root, which may be empty.
func Tests(t testing.TB, root string, files []txtar.File) (tests []*features.Test) {
	t.Helper()
	builder := features.NewBuilder(features.Options{Root: root})
	for _, file := range files {
		if languages.Supports(file.Name) {
			if info, err := builder.Add(file.Name, file.Data); err != nil || info.ErrorLine != 0 {
				t.Fatalf("%s: syntax error on line %d, %v", file.Name, info.ErrorLine, err)
			}
		}
	}
	index, err := builder.Build()
	if err != nil {
		t.Fatal(err)
	}
	for i := range index.Len() {
		tests = append(tests, index.Test(i))
	}
	return tests
}

// Each runs a subtest for each archive in a folder of testdata.
func Each(t *testing.T, folder string, run func(*testing.T, *txtar.Archive)) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("testdata", folder, "*.txtar"))
	if len(paths) == 0 {
		t.Fatalf("no archives in testdata/%s", folder)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			run(t, archive)
		})
	}
}
