package runner

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Exists reports whether dir has an entry with any of the names.
func Exists(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

// Above returns the nearest folder, from dir upwards, that has any of the
// names. It does not leave a git checkout, and returns "" if there is none.
func Above(dir string, names ...string) string {
	for !Exists(dir, names...) {
		parent := filepath.Dir(dir)
		if parent == dir || Exists(dir, ".git") {
			return ""
		}
		dir = parent
	}
	return dir
}

// Walk calls visit for each file under dir, leaving out hidden folders, dependencies and build outputs.
func Walk(dir string, visit func(path string)) {
	// The walk cannot fail: a test in an unreadable folder is reported as not found.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil:
		case !entry.IsDir():
			visit(path)
		case filepath.Clean(path) != dir && isForeign(path):
			return filepath.SkipDir
		}
		return nil
	})
}

func isForeign(dir string) bool {
	switch name := filepath.Base(dir); name {
	case "node_modules", "__pycache__", "site-packages":
		return true
	case "target", "build":
		// Elsewhere these are ordinary names of packages.
		return Exists(filepath.Dir(dir), "pom.xml", "build.gradle", "build.gradle.kts", "Cargo.toml", "package.json", "pyproject.toml") &&
			!Exists(dir, "pom.xml", "build.gradle", "build.gradle.kts")
	default:
		return strings.HasPrefix(name, ".")
	}
}

// Holds reports whether path is dir, or lies under it.
func Holds(dir, path string) bool { return filepath.IsLocal(filepath.FromSlash(Within(dir, path))) }

// WalkSources calls visit for each file in or under some paths, as Walk does, but not for the projects that tests keep as their data.
func WalkSources(paths []string, visit func(path string)) {
	for _, top := range paths {
		if info, err := os.Stat(top); err == nil && !info.IsDir() {
			visit(top)
			continue
		}
		Walk(top, func(path string) {
			if !slices.ContainsFunc(strings.Split(Within(top, filepath.Dir(path)), "/"), isData) {
				visit(path)
			}
		})
	}
}

func isData(folder string) bool {
	return slices.Contains([]string{"testdata", "fixtures", "__fixtures__", "vendor", "third_party"}, folder)
}
