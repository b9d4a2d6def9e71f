package pytest

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

//go:embed plugin/*.py
var plugin embed.FS

const (
	// collectTimeout bounds an import that hangs. It is a judgement, far above the largest suites' collection.
	collectTimeout = 10 * time.Minute
	// noTestsCollected is pytest's exit code for that.
	noTestsCollected = 5
)

// suite is the tests under one root folder of pytest.
type suite struct {
	runner.Setup
	root, scratch string
	// scope holds the arguments that select the whole suite.
	scope      []string
	hasLocales bool

	mu sync.Mutex
	// nodes holds the tests that were found or listed, and modules the dotted names that their files go by.
	nodes   map[string]node
	modules map[string]string
	listed  []string
	// setsClocks is taken for granted until the listing says otherwise.
	setsClocks bool
}

func (f *Finder) suite(root string) *suite {
	if f.suites[root] == nil {
		f.suites[root] = &suite{Setup: f.setup, root: root, nodes: map[string]node{}, modules: map[string]string{}, setsClocks: runtime.GOOS != "windows"}
	}
	return f.suites[root]
}

func (s *suite) Name() string          { return "pytest" }
func (s *suite) Module() string        { return s.root }
func (s *suite) File(id string) string { return s.node(id).file }

func (s *suite) Abilities() runner.Ability {
	abilities := runner.SharedProcess | runner.ExactOrder | runner.Repeats | runner.Concurrent | runner.HashSeeds | runner.Zones
	if s.hasLocales {
		abilities |= runner.Locales
	}
	if s.setsClocks {
		abilities |= runner.Clocks
	}
	return abilities
}

// Build implements runner.Runner.
func (s *suite) Build(ctx context.Context) (runner.Suite, error) {
	if s.scratch != "" {
		return s, nil
	}
	s.hasLocales, s.scratch = runner.HasLocales(ctx, s.Host), s.Host.Path("pytest")
	return s, os.CopyFS(s.scratch, plugin)
}

func (s *suite) node(id string) node {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.nodes[id], locate(s.root, id))
}

// path returns the argument that names a test's file.
func (s *suite) path(id string) string {
	path := runner.Within(s.root, s.node(id).file)
	if strings.HasPrefix(path, "-") || strings.HasPrefix(path, "@") {
		return "./" + path
	}
	return path
}

// Selector implements runner.Runner.
func (s *suite) Selector(id string) string {
	return strings.TrimSuffix(s.path(id)+"::"+s.node(id).names, "::")
}

// selection lists the arguments that choose some tests, each spelled by name.
func (s *suite) selection(ids []string, name func(id string) string) []string {
	if len(ids) == 0 {
		return s.scope
	}
	var args []string
	for _, id := range runner.Distinct(ids) {
		if s.node(id).file != "" {
			args = append(args, name(id))
		}
	}
	return runner.Distinct(args)
}

func environment(condition runner.Condition) []string {
	if condition.HashSeed != 0 {
		return append(condition.Env(), "PYTHONHASHSEED="+strconv.FormatUint(uint64(uint32(condition.HashSeed)), 10))
	}
	return condition.Env()
}

// Command implements runner.Runner.
func (s *suite) Command(id string) string { return s.Quote(runner.Only(id)) }

// Quote implements runner.Quoter.
func (s *suite) Quote(plan runner.Plan) string {
	rounds, ids := plan.Rounds()
	if rounds != 1 || plan.Condition.Clock != (runner.Clock{}) {
		return ""
	}
	return runner.ShellLine(s.root, environment(plan.Condition), slices.Concat(python(s.root), s.selection(ids, s.Selector), s.Args)...)
}

// instructions is the plan as the plugin reads it.
type instructions struct {
	Root   string `json:"root"`
	Events string `json:"events"`
	// List names the file that gets the collected tests, in place of running them.
	List    string            `json:"list"`
	Steps   [][]string        `json:"steps"`
	Modules map[string]string `json:"modules"`
	Clock   map[string]int64  `json:"clock"`
}

func (s *suite) List(ctx context.Context) ([]string, error) {
	if s.listed != nil {
		return s.listed, nil
	}
	path := s.Host.Path("listing.json")
	defer os.Remove(path)
	result, err := s.start(ctx, instructions{List: path}, runner.Plan{Limits: proc.Limits{Timeout: collectTimeout}})
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	var listing struct {
		Tests  []struct{ ID, File, Names string }
		Clocks bool
	}
	if text, err := os.ReadFile(path); err != nil || json.Unmarshal(text, &listing) != nil {
		return nil, runner.Unavailable(result.Problem)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	ids := []string{}
	for _, test := range listing.Tests {
		ids, s.nodes[test.ID] = append(ids, test.ID), node{test.File, test.Names}
	}
	s.listed, s.setsClocks = runner.Distinct(ids), listing.Clocks
	return s.listed, nil
}

func (s *suite) Execute(ctx context.Context, plan runner.Plan) (*runner.Result, error) {
	if len(plan.Steps) > 0 && len(s.selection(plan.Tests(), s.path)) == 0 {
		return &runner.Result{Problem: "not found: no Python file has such a name"}, nil
	}
	var own instructions
	for _, step := range plan.Steps {
		own.Steps = append(own.Steps, step.Tests)
	}
	if clock := plan.Condition.Clock; clock != (runner.Clock{}) {
		own.Clock = map[string]int64{"at": 0, "hold": int64(clock.Hold), "step": clock.Step.Nanoseconds()}
		if !clock.At.IsZero() {
			own.Clock["at"] = clock.At.UnixNano()
		}
	}
	return s.start(ctx, own, plan)
}

// start runs pytest with the plugin, which picks the tests from whole files.
func (s *suite) start(ctx context.Context, own instructions, plan runner.Plan) (*runner.Result, error) {
	own.Root, own.Events, own.Modules = s.root, s.Host.Path("events"), s.modules
	own.Steps = append([][]string{}, own.Steps...)
	text, err := json.Marshal(own)
	if err := errors.Join(err, os.WriteFile(own.Events+".json", text, 0o600)); err != nil {
		return nil, err
	}
	defer os.Remove(own.Events + ".json")
	// A cache of our own leaves the user's list of last failures alone.
	flags := []string{"-p", "neuroflake_plugin", "-q", "-o", "cache_dir=" + filepath.Join(s.scratch, "cache")}
	searched := strings.TrimSuffix(filepath.Join(s.scratch, "plugin")+string(os.PathListSeparator)+os.Getenv("PYTHONPATH"), string(os.PathListSeparator))
	result, exit, err := runner.FollowEvents(ctx, s.Host, proc.Command{
		Args: slices.Concat(python(s.root), flags, s.selection(plan.Tests(), s.path), s.Args), Dir: s.root,
		Env:    append(environment(plan.Condition), "PYTHONPATH="+searched, "NEUROFLAKE_PLAN="+own.Events+".json"),
		Limits: plan.Limits, Progress: own.Events, Reap: true,
	}, plan.OnEntry)
	if err != nil {
		return nil, err
	}
	defer exit.Discard()
	switch last := lastLine(exit); {
	case result.Stopped || exit.OK() || len(result.Entries) > 0:
	case strings.HasSuffix(last, ": No module named pytest"):
		return nil, errors.New(last + "; install it, or activate the project's virtual environment")
	case strings.HasPrefix(last, "neuroflake cannot "):
		return nil, runner.Unavailable(last)
	case exit.Code == noTestsCollected:
		result.Problem = "not found: pytest collected no such test"
	default:
		result.Problem = fmt.Sprintf("not compiled: pytest exited with %d: %s", exit.Code, complaint(exit))
		result.FailToLoad(plan)
	}
	return result, nil
}

func lastLine(exit *proc.Exit) string {
	output := strings.TrimSpace(exit.Tail(1 << 10))
	return output[strings.LastIndexByte(output, '\n')+1:]
}

// complaint prefers the last line of a traceback, which names the cause, to the first.
func complaint(exit *proc.Exit) string {
	if cause, found := strings.CutPrefix(lastLine(exit), "E   "); found {
		return cause
	}
	return runner.Complaint(exit)
}

// remember notes where a test is, and has the plugin spell its file's ids in the same way.
func (s *suite) remember(id string, found node) {
	s.nodes[id] = found
	names, _, _ := strings.Cut(found.names, "[")
	classes := strings.Split(names, "::")
	module := core.ContainerOf(id)
	for _, class := range slices.Backward(classes[:len(classes)-1]) {
		module = strings.TrimSuffix(module, "."+class)
	}
	s.modules[found.file] = module
}
