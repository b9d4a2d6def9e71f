package pytest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"neuroflake/internal/execute/runner"
)

var (
	testFile       = regexp.MustCompile(`^(?:test_.*|.*_test|conftest)\.py$`)
	pytestSection  = regexp.MustCompile(`(?m)^\W*\[(?:tool[.:])?pytest\b`)
	otherEcosystem = []string{"pom.xml", "build.gradle", "build.gradle.kts", "go.mod", "package.json", "Cargo.toml"}
)

// rootOf follows pytest's choice of the folder that its ids start from: the nearest with its settings, else the nearest package.
func (f *Finder) rootOf(dir string) string {
	for root := runner.Above(dir, rootFiles...); root != ""; root = runner.Above(filepath.Dir(root), rootFiles...) {
		if configures(root) {
			return root
		}
		if runner.Exists(root, ".git") || filepath.Dir(root) == root {
			break
		}
	}
	return cmp.Or(runner.Above(dir, rootFiles...), f.setup.Dir)
}

func configures(dir string) bool {
	return runner.Exists(dir, "pytest.ini", ".pytest.ini", "pytest.toml") || slices.ContainsFunc([]string{"pyproject.toml", "tox.ini", "setup.cfg"}, func(name string) bool {
		text, _ := os.ReadFile(filepath.Join(dir, name)) // A file that is not there has no settings.
		return pytestSection.Match(text)
	})
}

// Suites implements runner.SuiteFinder. Each of pytest's root folders is one, and collecting its tests is its build.
func (f *Finder) Suites(ctx context.Context, paths []string) ([]runner.Suite, error) {
	roots := f.rootsOf(paths)
	var suites []runner.Suite
	var failures []error
	for _, root := range roots {
		s := f.suite(root)
		s.scope = scopeOf(root, roots, paths)
		if _, err := s.Build(ctx); err != nil {
			return suites, err
		}
		if ids, err := s.List(ctx); err != nil {
			failures = append(failures, fmt.Errorf("pytest in %s: %w", runner.Relative(root), err))
		} else if len(ids) > 0 {
			suites = append(suites, s)
		}
	}
	return suites, errors.Join(failures...)
}

func (f *Finder) rootsOf(paths []string) []string {
	var dirs, roots []string
	runner.WalkSources(paths, func(path string) {
		if testFile.MatchString(filepath.Base(path)) || filepath.Ext(path) == ".py" && slices.Contains(paths, path) {
			dirs = append(dirs, filepath.Dir(path))
		}
	})
	for _, dir := range runner.Distinct(dirs) {
		// A stray script in another language's project is no suite, unless the user asked for pytest.
		isProject := runner.Above(dir, slices.Concat(rootFiles, []string{"conftest.py", "requirements.txt"})...) != ""
		if isProject || f.setup.Chosen || runner.Above(dir, otherEcosystem...) == "" {
			roots = append(roots, f.rootOf(dir))
		}
	}
	return runner.Distinct(roots)
}

// scopeOf returns the arguments that keep a root's collection within the paths, and out of the roots below it.
func scopeOf(root string, roots, paths []string) (args []string) {
	for _, other := range roots {
		if other != root && runner.Holds(root, other) {
			args = append(args, "--ignore="+other)
		}
	}
	// Without paths, pytest follows the project's own testpaths.
	if slices.ContainsFunc(paths, func(path string) bool { return runner.Holds(path, root) }) {
		return args
	}
	return append(args, slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !runner.Holds(root, path) })...)
}
