// Package gotest runs Go tests: it compiles a package's test binary once with a file that orders its tests, and reads what it prints.
package gotest

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

// Finder locates tests by ids like import/path#TestName or ./folder#TestName/subtest.
type Finder struct {
	setup runner.Setup
	// modules maps a module's path to its folder.
	modules map[string]string
	suites  map[string]*suite
}

// NewFinder returns a Finder for the Go modules at, above and below the folder of setup.
func NewFinder(setup runner.Setup) *Finder {
	return &Finder{setup: setup, suites: map[string]*suite{}}
}

var testName = regexp.MustCompile(`^(?:Test|Example|Fuzz)[\pL\pN_]*(?:/|$)`)

// Find implements runner.Finder.
func (f *Finder) Find(_ context.Context, id, _ string) ([]runner.Target, error) {
	path, name := core.SplitID(id)
	if !testName.MatchString(name) {
		return nil, nil
	}
	path, dir := f.locate(path)
	files, _ := os.ReadDir(dir) // A folder that is not there has no tests.
	if !slices.ContainsFunc(files, func(file os.DirEntry) bool { return strings.HasSuffix(file.Name(), "_test.go") }) {
		return nil, nil
	}
	s, id := f.suite(path, dir), core.JoinID(path, strings.ReplaceAll(name, " ", "_"))
	return []runner.Target{{ID: id, File: s.File(id), Runner: s}}, nil
}

// locate returns a package's import path and folder.
func (f *Finder) locate(path string) (importPath, dir string) {
	if path == "." || strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../") {
		dir = filepath.Join(f.setup.Dir, path)
		if root := runner.Above(dir, "go.mod"); root != "" {
			return strings.TrimSuffix(modulePath(root)+"/"+runner.Within(root, dir), "/."), dir
		}
		return path, ""
	}
	if root := runner.Above(f.setup.Dir, "go.mod"); root != "" {
		dir = packageDir(path, modulePath(root), root)
	}
	if dir == "" || !runner.Exists(dir, ".") {
		for module, root := range f.modulesBelow() {
			if candidate := packageDir(path, module, root); candidate != "" && runner.Exists(candidate, ".") {
				dir = candidate
			}
		}
	}
	return path, dir
}

func packageDir(path, module, root string) string {
	if rest, found := strings.CutPrefix(path+"/", module+"/"); found {
		return filepath.Join(root, rest)
	}
	return ""
}

func (f *Finder) modulesBelow() map[string]string {
	if f.modules == nil {
		f.modules = map[string]string{}
		runner.Walk(f.setup.Dir, func(path string) {
			if filepath.Base(path) == "go.mod" {
				f.modules[modulePath(filepath.Dir(path))] = filepath.Dir(path)
			}
		})
	}
	return f.modules
}

func modulePath(root string) string {
	text, _ := os.ReadFile(filepath.Join(root, "go.mod")) // An unreadable module matches no id.
	return modfile.ModulePath(text)
}
