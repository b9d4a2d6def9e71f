// Package jest runs JavaScript and TypeScript tests under Jest or Vitest, with hooks that order them and report each as it ends.
package jest

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

var (
	scriptFile    = regexp.MustCompile(`\.[cm]?[jt]sx?$`)
	globCharacter = regexp.MustCompile(`[][(){}*?!+@|]`)
)

// Finder locates tests by ids like src/cart.test.js#describe titles and title.
type Finder struct {
	setup runner.Setup
	// tool is "jest" or "vitest" when the user chose.
	tool   string
	suites map[string]*suite
}

// NewFinder returns a Finder. The tool may be empty.
func NewFinder(setup runner.Setup, tool string) *Finder {
	return &Finder{setup, tool, map[string]*suite{}}
}

// Find implements runner.Finder.
func (f *Finder) Find(_ context.Context, id, file string) ([]runner.Target, error) {
	path, title := core.SplitID(id)
	if !scriptFile.MatchString(file) {
		if file = filepath.FromSlash(path); !filepath.IsAbs(file) {
			file = filepath.Join(f.setup.Dir, path)
		}
	}
	if title == "" || !scriptFile.MatchString(file) || !runner.Exists(file, "") {
		return nil, nil
	}
	root := runner.Above(filepath.Dir(file), "package.json")
	if root == "" {
		return nil, nil
	}
	root, tool, _ := f.toolOf(root)
	s := f.suite(root, tool)
	s.files[path], s.titles[path] = file, append(s.titles[path], title)
	return []runner.Target{{ID: id, File: file, Runner: s}}, nil
}

// toolOf returns the nearest package that names Jest or Vitest, since a workspace may do so only at its root.
func (f *Finder) toolOf(nearest string) (root, tool string, named bool) {
	for root = nearest; root != ""; root = runner.Above(filepath.Dir(root), "package.json") {
		manifest := readManifest(root)
		for _, byScript := range []bool{true, false} {
			for _, tool := range []string{"vitest", "jest"} {
				configs, _ := filepath.Glob(filepath.Join(root, tool+".config.*"))
				inScript := strings.Contains(fmt.Sprint(manifest.Scripts["test"]), tool)
				declared := configs != nil || manifest.DevDependencies[tool] != nil || manifest.Dependencies[tool] != nil
				if (f.tool == "" || f.tool == tool) && (inScript || declared && !byScript) {
					return root, tool, true
				}
			}
		}
		if runner.Exists(root, ".git") || filepath.Dir(root) == root {
			break
		}
	}
	if f.tool == "vitest" || f.tool == "" && runner.Exists(nearest, "node_modules/vitest") {
		return nearest, "vitest", false
	}
	return nearest, "jest", false
}
