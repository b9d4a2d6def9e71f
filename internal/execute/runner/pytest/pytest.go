// Package pytest runs Python tests, with a small plugin that orders them and reports every attempt.
package pytest

import (
	"cmp"
	"context"
	_ "embed" // For the plugin.
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

//go:embed neuroflake_plugin.py
var oldPlugin string

var rootFiles = []string{"pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py"}

// Finder locates tests by ids like dotted.module.Class#function, or by pytest's node ids.
type Finder struct {
	setup  runner.Setup
	roots  map[string]*pytest
	suites map[string]*suite
}

// NewFinder returns a Finder.
func NewFinder(setup runner.Setup) *Finder {
	return &Finder{setup, map[string]*pytest{}, map[string]*suite{}}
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
	if f.roots[root] == nil {
		f.roots[root] = &pytest{Setup: f.setup, root: root, nodes: map[string]node{}}
	}
	if strings.Contains(id, ".py::") {
		id = found.id(root)
	}
	f.roots[root].nodes[id] = found
	return []runner.Target{{ID: id, File: found.file, Runner: f.roots[root]}}, nil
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

type pytest struct {
	runner.Setup
	root, pluginDir string
	nodes           map[string]node
	hasLocales      bool
}

func (p *pytest) Name() string   { return "pytest" }
func (p *pytest) Module() string { return p.root }

func (p *pytest) Abilities() runner.Ability {
	abilities := runner.Classes | runner.Suites | runner.SharedProcess | runner.ExactOrder | runner.Repeats | runner.Concurrent | runner.HashSeeds
	if p.hasLocales {
		abilities |= runner.Locales
	}
	return abilities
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

func (p *pytest) Build(ctx context.Context) error {
	p.hasLocales = runner.HasLocales(ctx, p.Host)
	p.pluginDir = p.Host.Path("plugin")
	return errors.Join(os.Mkdir(p.pluginDir, 0o700), os.WriteFile(filepath.Join(p.pluginDir, "neuroflake_plugin.py"), []byte(oldPlugin), 0o600))
}

func (p *pytest) node(id string) node { return cmp.Or(p.nodes[id], locate(p.root, id)) }

func (p *pytest) path(id string) string {
	path := runner.Within(p.root, p.node(id).file)
	if strings.HasPrefix(path, "-") || strings.HasPrefix(path, "@") {
		return "./" + path
	}
	return path
}

func (p *pytest) Selector(id string) string { return p.path(id) + "::" + p.node(id).names }

// selection lists the arguments that choose a request's tests, each spelled by name.
func (p *pytest) selection(r runner.Request, name func(id string) string) []string {
	switch r.Company {
	case runner.InSuite:
		return nil
	case runner.InClass:
		return []string{p.path(r.ID)}
	}
	var args []string
	seen := map[string]bool{}
	for _, id := range append(slices.Clip(r.Before), r.ID) {
		if p.node(id).file != "" && !seen[name(id)] {
			args, seen[name(id)] = append(args, name(id)), true
		}
	}
	return args
}

func env(r runner.Request) []string {
	if r.HashSeed != 0 {
		return append(r.Env(), "PYTHONHASHSEED="+strconv.FormatUint(uint64(uint32(r.HashSeed)), 10))
	}
	return r.Env()
}

func (p *pytest) Command(r runner.Request) string {
	if r.Repeat > 1 || len(r.Without) > 0 || slices.Contains(r.Before, r.ID) {
		return ""
	}
	return runner.ShellLine(p.root, env(r), slices.Concat(python(p.root), p.selection(r, p.Selector), p.Args)...)
}

func (p *pytest) Run(ctx context.Context, r runner.Request) (*runner.Result, error) {
	events := p.Host.Path("events")
	if err := p.writePlan(events, r); err != nil {
		return nil, err
	}
	defer os.Remove(events + ".json")
	// The plugin picks tests from whole files. A cache of our own leaves the user's list of last failures alone.
	args := slices.Concat(python(p.root), []string{"-p", "neuroflake_plugin", "-q", "-o", "cache_dir=" + p.pluginDir + ".cache"}, p.selection(r, p.path), p.Args)
	path := strings.TrimSuffix(p.pluginDir+string(os.PathListSeparator)+os.Getenv("PYTHONPATH"), string(os.PathListSeparator))
	r.Announce()
	exit, err := p.Host.Run(ctx, proc.Command{Args: args, Dir: p.root, Limits: r.Limits, Progress: events,
		Env: append(env(r), "PYTHONPATH="+path, "RERUN_PLAN="+events+".json")})
	if err != nil {
		return nil, err
	}
	if !exit.OK() && strings.HasSuffix(strings.TrimSpace(exit.Tail(1<<10)), ": No module named pytest") {
		return nil, errors.New(runner.Complaint(exit) + "; install it, or activate the project's virtual environment")
	}
	result := runner.ReadEvents(events, exit)
	if exit.Code == 5 {
		result.Problem = "not found: pytest collected no such test"
	}
	for i, entry := range slices.Backward(result.Entries) {
		if entry.Status == core.Missing && locate(p.root, entry.ID+"test").file == p.node(r.ID).file {
			result.Problem, result.Entries = "not compiled: "+entry.Failure.Headline(), slices.Delete(result.Entries, i, i+1)
		}
	}
	return result, nil
}

func (p *pytest) writePlan(events string, r runner.Request) error {
	var order []string
	if r.Company == runner.Alone || r.Company == runner.After {
		order = slices.Concat(r.Before, slices.Repeat([]string{r.ID}, max(r.Repeat, 1)))
	}
	id, _, _ := strings.Cut(r.ID, "[")
	plan, err := json.Marshal(map[string]any{"events": events, "order": order, "repeats": r.Repeat > 1, "without": append([]string{}, r.Without...),
		"id": id, "file": p.node(r.ID).file, "names": p.node(r.ID).names})
	return errors.Join(err, os.WriteFile(events+".json", plan, 0o600))
}
