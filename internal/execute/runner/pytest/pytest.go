// Package pytest runs Python tests, with a small plugin that orders them and reports every attempt.
package pytest

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

var rootFiles = []string{"pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py"}

// Finder locates tests by ids like dotted.module.Class#function, or by pytest's node ids.
type Finder struct {
	setup  runner.Setup
	suites map[string]*suite
}

// NewFinder returns a Finder.
func NewFinder(setup runner.Setup) *Finder {
	return &Finder{setup, map[string]*suite{}}
}

// Find implements runner.Finder.
func (f *Finder) Find(_ context.Context, id, file string) ([]runner.Target, error) {
	var found node
	if path, names, isNode := strings.Cut(id, ".py::"); isNode {
		if found = (node{path + ".py", names}); !filepath.IsAbs(path) {
			found.file = filepath.Join(f.setup.Dir, found.file)
		}
	} else if file == "" || filepath.Ext(file) == ".py" {
		for _, dir := range []string{f.setup.Dir, f.rootOf(f.setup.Dir), f.rootOf(filepath.Dir(cmp.Or(file, f.setup.Dir)))} {
			found = cmp.Or(found, locate(dir, id))
		}
	}
	if found.file == "" || !runner.Exists(found.file, "") {
		return nil, nil
	}
	root := f.rootOf(filepath.Dir(found.file))
	if strings.Contains(id, ".py::") {
		id = found.id(root)
	}
	f.suite(root).remember(id, found)
	return []runner.Target{{ID: id, File: found.file, Runner: f.suite(root)}}, nil
}

// node is a test as pytest addresses it: a file, and names joined by ::.
type node struct{ file, names string }

func (n node) id(root string) string {
	names, parameters, hasCase := strings.Cut(n.names, "[")
	parts := slices.Concat(strings.Split(strings.TrimSuffix(runner.Within(root, n.file), ".py"), "/"), strings.Split(names, "::"))
	id := core.JoinID(strings.Join(parts[:len(parts)-1], "."), parts[len(parts)-1])
	if hasCase {
		id += "[" + parameters
	}
	return id
}

// locate finds where the module's path ends and the classes begin.
func locate(dir, id string) node {
	class, function := core.SplitID(id)
	parts := strings.Split(strings.ReplaceAll(strings.TrimSuffix(class, ".py"), "/", "."), ".")
	for i := len(parts); i > 0; i-- {
		if file := filepath.Join(dir, filepath.Join(parts[:i]...)+".py"); runner.Exists(file, "") {
			return node{file, strings.Trim(strings.Join(append(parts[i:], function), "::"), ":")}
		}
	}
	return node{}
}

// python prefers the active virtual environment, then the project's own.
func python(root string) []string {
	for _, home := range []string{os.Getenv("VIRTUAL_ENV"), filepath.Join(root, ".venv"), filepath.Join(root, "venv")} {
		for _, program := range []string{"bin/python", "Scripts/python.exe"} {
			if home != "" && runner.Exists(home, program) {
				return []string{filepath.Join(home, program), "-m", "pytest"}
			}
		}
	}
	script, err := exec.LookPath("pytest")
	for _, name := range []string{"python3", "python"} {
		// Unlike the script, the module finds code in the project's root without an install.
		if path, missing := exec.LookPath(name); missing == nil && (err != nil || filepath.Dir(path) == filepath.Dir(script)) {
			return []string{name, "-m", "pytest"}
		}
	}
	return []string{"pytest"}
}
