package gotest

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

// The tests that inject/steps.go adds: one begins each step, and the other fills its unused places.
const (
	stepTest   = "neuroflakeStep"
	unusedTest = "neuroflakeUnused"
)

// listTimeout bounds a TestMain that hangs before it lists anything. It is the default of go test.
const listTimeout = 10 * time.Minute

// suite is the test binary of one package.
type suite struct {
	runner.Setup
	path, dir                string
	overlay, binary          string
	detectsRaces, hasLocales bool
	// files maps each test function to its source.
	files func() map[string]string

	mu         sync.Mutex
	raceBinary string
	// functions are the tests, fuzz targets and examples, in the order of running.
	functions              []string
	isListed, listsNothing bool
}

func (f *Finder) suite(path, dir string) *suite {
	if f.suites[path] == nil {
		f.suites[path] = &suite{Setup: f.setup, path: path, dir: dir, files: sync.OnceValue(func() map[string]string { return declarations(dir) })}
	}
	return f.suites[path]
}

var declaration = regexp.MustCompile(`(?m)^func\s+((?:Test|Example|Fuzz)[\pL\pN_]*)\s*\(`)

func declarations(dir string) map[string]string {
	declared := map[string]string{}
	files, _ := os.ReadDir(dir) // A folder that is not there has no tests.
	for _, file := range files {
		if path := filepath.Join(dir, file.Name()); strings.HasSuffix(path, "_test.go") {
			source, _ := os.ReadFile(path) // The compiler reports an unreadable file.
			for _, match := range declaration.FindAllSubmatch(source, -1) {
				declared[string(match[1])] = cmp.Or(declared[string(match[1])], path)
			}
		}
	}
	return declared
}

// functionOf returns the test function of an id, without any subtest.
func functionOf(id string) string {
	function, _, _ := strings.Cut(core.NameOf(id), "/")
	return function
}

func isSubtest(id string) bool { return strings.Contains(core.NameOf(id), "/") }

func (s *suite) Name() string   { return "go" }
func (s *suite) Module() string { return s.dir }

func (s *suite) File(id string) string { return s.files()[cmp.Or(functionOf(id), "TestMain")] }

// Abilities has no HashSeeds, because Go shuffles maps in every run.
func (s *suite) Abilities() runner.Ability {
	abilities := runner.SharedProcess | runner.ExactOrder | runner.Repeats | runner.Concurrent | runner.Zones | runner.CPUCounts
	if s.detectsRaces {
		abilities |= runner.RaceDetector
	}
	if s.hasLocales {
		abilities |= runner.Locales
	}
	return abilities
}

var listedFunction = regexp.MustCompile(`(?m)^(?:Test|Example|Fuzz)[\pL\pN_]*$`)

func (s *suite) List(ctx context.Context) ([]string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	args := sortArguments(s.Args)
	if !s.isListed {
		exit, err := s.Host.Run(ctx, proc.Command{Args: append([]string{s.binary, "-test.list=."}, args.binary...), Dir: s.dir,
			Limits: proc.Limits{Timeout: listTimeout}, Reap: true})
		if err != nil {
			return nil, err
		}
		defer exit.Discard()
		s.functions = listedFunction.FindAllString(exit.Tail(maxListingBytes), -1)
		s.isListed, s.listsNothing = true, s.functions == nil && (!exit.OK() || len(s.files()) > 1)
	}
	if s.listsNothing {
		// TestMain never got to its tests. A run shows why.
		return []string{core.SetupID(s.path)}, nil
	}
	var ids []string
	for _, function := range s.functions {
		if args.selects(function) {
			ids = append(ids, core.JoinID(s.path, function))
		}
	}
	return ids, nil
}

// selects applies the user's -run and -skip to a function. In doubt it says yes, and the binary decides.
func (a arguments) selects(function string) bool {
	run, runErr := regexp.Compile(a.run)
	skip, skipErr := regexp.Compile(a.skip)
	wanted := runErr != nil || strings.Contains(a.run, "/") || run.MatchString(function)
	skipped := a.skip != "" && skipErr == nil && !strings.Contains(a.skip, "/") && skip.MatchString(function)
	return wanted && !skipped
}

// Selector anchors and escapes each level, or a subtest that matches nothing would report its parent as passed.
func (s *suite) Selector(id string) string {
	if core.IsSetupID(id) {
		return "."
	}
	levels := strings.Split(core.NameOf(id), "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	return strings.Join(levels, "/")
}

func (s *suite) anyOf(ids []string) string {
	var selectors []string
	for _, id := range runner.Distinct(ids) {
		selectors = append(selectors, s.Selector(id))
	}
	return strings.Join(selectors, "|")
}

func environment(condition runner.Condition) []string {
	if condition.CPUs > 0 {
		return append(condition.Env(), "GOMAXPROCS="+strconv.Itoa(condition.CPUs))
	}
	return condition.Env()
}

func (s *suite) Execute(ctx context.Context, plan runner.Plan) (*runner.Result, error) {
	binary, err := s.binaryFor(ctx, plan.Condition)
	if err != nil {
		return nil, err
	}
	if len(runner.Distinct(plan.Tests())) > 1 {
		// Quote needs the usual order to find the seed for another.
		if _, err := s.List(ctx); err != nil {
			return nil, err
		}
	}
	user := sortArguments(s.Args)
	if slices.ContainsFunc(plan.Tests(), isSubtest) {
		user.run = "" // Only our own pattern can select a subtest.
	}
	// Like go test, keep a timer alive: without one, the runtime ends a blocked test as a deadlock.
	args := slices.Concat([]string{binary, "-test.v=test2json", "-test.paniconexit0", "-test.timeout=1000h"}, s.selection(plan, user), user.binary)
	env := environment(plan.Condition)
	if plan.Condition.Races {
		// The detector waits a second before each exit otherwise.
		env = append(env, "GORACE=atexit_sleep_ms=0 "+os.Getenv("GORACE"))
	}
	if len(plan.Steps) > 0 {
		steps := s.Host.Path("steps")
		if err := os.WriteFile(steps, []byte(stepLines(plan.Steps)), 0o600); err != nil {
			return nil, err
		}
		defer os.Remove(steps)
		env = append(env, "NEUROFLAKE_STEPS="+steps)
	}
	output := newTranscript(s.path, plan, strings.Contains(user.run, "/"))
	exit, err := s.Host.Attend(ctx, proc.Command{Args: args, Dir: s.dir, Env: env, Limits: plan.Limits, OnLine: output.read, Reap: true})
	if err != nil {
		return nil, err
	}
	defer exit.Discard()
	return output.result(exit), nil
}

// selection returns the binary's flags that choose and count the tests.
func (s *suite) selection(plan runner.Plan, user arguments) []string {
	if len(plan.Steps) == 0 {
		return []string{"-test.run=" + user.run, "-test.skip=" + user.skip}
	}
	run := cmp.Or(user.run, ".")
	if slices.ContainsFunc(plan.Tests(), isSubtest) {
		run = s.anyOf(plan.Tests())
	}
	return []string{"-test.count=" + strconv.Itoa(len(plan.Steps)), "-test.run=^" + stepTest + "$|" + run,
		"-test.skip=" + strings.TrimSuffix("^"+unusedTest+"$|"+user.skip, "|")}
}

// stepLines writes the plan that inject/steps.go reads.
func stepLines(steps []runner.Step) string {
	lines := make([]string, len(steps))
	for i, step := range steps {
		var functions []string
		for _, id := range step.Tests {
			functions = append(functions, cmp.Or(functionOf(id), "*"))
		}
		lines[i] = strings.Join(runner.Distinct(functions), " ")
	}
	return strings.Join(lines, "\n")
}
