package jest

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

//go:embed hooks/*js
var hooks embed.FS

// suite is the test files of one package.
type suite struct {
	runner.Setup
	root, tool string
	launch     launch
	// files maps the containers of the tests that were asked for by id to their files, and titles to their spellings.
	files  map[string]string
	titles map[string][]string
	// owns, if set, picks the files to list.
	owns   func(file string) bool
	listed []string

	program, hooks string
	version        int
}

func (f *Finder) suite(root, tool string) *suite {
	if f.suites[root] == nil {
		f.suites[root] = &suite{Setup: f.setup, root: root, tool: tool, launch: readManifest(root).launchOf(tool), files: map[string]string{}, titles: map[string][]string{}}
	}
	return f.suites[root]
}

func (s *suite) Name() string   { return s.tool }
func (s *suite) Module() string { return s.root }

func (s *suite) File(id string) string {
	return cmp.Or(s.files[core.ContainerOf(id)], filepath.Join(s.root, core.ContainerOf(id)))
}

// Abilities has no SharedProcess, because both tools give each file its own environment. Node.js brings its own locales.
func (s *suite) Abilities() runner.Ability {
	abilities := runner.Concurrent | runner.Zones | runner.Locales
	switch {
	case s.tool == "jest" && s.version < 27: // Its files run under Jasmine.
		return abilities
	case s.tool == "vitest" && s.version < 3: // It would look for a second snapshot in a second run.
		return abilities | runner.ExactOrder
	}
	return abilities | runner.ExactOrder | runner.Repeats
}

// Build finds the installed tool. Going through npx could download one, and would add a shell.
func (s *suite) Build(context.Context) (runner.Suite, error) {
	if s.program != "" {
		return s, nil
	}
	entry := map[string]string{"jest": "node_modules/jest/bin/jest.js", "vitest": "node_modules/vitest/vitest.mjs"}[s.tool]
	home := runner.Above(s.root, entry)
	if home == "" {
		return nil, fmt.Errorf("%s is not installed in %s; install the project's dependencies first", s.tool, s.root)
	}
	s.program, s.version = realPath(filepath.Join(home, entry)), readManifest(filepath.Join(home, "node_modules", s.tool)).majorVersion()
	// Neither tool transforms what lies under node_modules.
	installed := filepath.Join(s.Host.Path(s.tool), "node_modules", "neuroflake")
	s.hooks = filepath.Join(installed, "hooks")
	return s, os.CopyFS(installed, hooks)
}

func (s *suite) start() []string {
	return slices.Concat([]string{"node"}, s.launch.nodeFlags, []string{s.program})
}

// environment lets a zone that the test script pins stay pinned. CI keeps new snapshots out of the sources.
func (s *suite) environment(condition runner.Condition) []string {
	return slices.Concat(condition.Env(), s.launch.env, []string{"CI=true"})
}

// userFlags leaves out those that ours replace: both tools refuse some flags twice, and Jest --maxWorkers beside --runInBand.
func (s *suite) userFlags() []string {
	args := s.Args
	if !slices.ContainsFunc(args, settingFlag.MatchString) {
		args = slices.Concat(s.launch.flags, args)
	}
	return withoutFlags(args, []string{"maxWorkers", "minWorkers", "w", "workerIdleMemoryLimit", "reporter", "reporters", "outputFile", "bail", "retry", "testRunner"},
		[]string{"runInBand", "i", "fileParallelism", "coverage", "coverage.enabled", "collectCoverage", "watch", "watchAll", "ci", "run", "u", "update", "updateSnapshot",
			"randomize", "allowOnly", "json", "forceExit", "watchman"})
}

// Selector is an anchored pattern for the full title. Between its parts, Vitest's filter has " > " from version 5 on, and a space before.
func (s *suite) Selector(id string) string {
	title := strings.ReplaceAll(regexp.QuoteMeta(core.NameOf(id)), " > ", "(?:\x00>)?\x00")
	if s.tool == "vitest" && !strings.Contains(id, " > ") {
		title = strings.ReplaceAll(title, " ", "(?: >)? ")
	}
	return "^ ?" + strings.ReplaceAll(title, "\x00", " ") + "$"
}

// selection returns the arguments that choose the files of some tests.
func (s *suite) selection(ids []string) []string {
	var files []string
	for _, id := range ids {
		file := runner.Within(s.root, s.File(id))
		if s.tool == "jest" || strings.HasPrefix(file, "-") {
			file = "./" + file
		}
		files = append(files, file)
	}
	if files = runner.Distinct(files); s.tool == "jest" {
		return append([]string{"--runTestsByPath"}, files...)
	}
	if len(files) > 1 {
		return append([]string{"run"}, files...)
	}
	// Vitest runs every file whose path contains the given one.
	literal := globCharacter.ReplaceAllString(strings.TrimPrefix(files[0], "./"), `\$0`)
	return []string{"run", files[0], "--exclude=*/**/" + literal, "--exclude=**/?*" + literal, "--exclude=**/" + literal + "?*"}
}

// Command implements runner.Runner.
func (s *suite) Command(id string) string { return s.Quote(runner.Only(id)) }

// Quote implements runner.Quoter. Neither tool can be told an order or a repeat.
func (s *suite) Quote(plan runner.Plan) string {
	ids := plan.Tests()
	if len(ids) != 1 {
		return ""
	}
	args := slices.Concat([]string{"npx", s.tool}, s.selection(ids))
	if !core.IsSetupID(ids[0]) {
		args = append(args, "--testNamePattern="+s.Selector(ids[0]))
	}
	env := slices.Concat(plan.Condition.Env(), s.launch.env)
	if s.launch.nodeFlags != nil {
		env = append(env, "NODE_OPTIONS="+strings.Join(s.launch.nodeFlags, " "))
	}
	return runner.ShellLine(s.root, env, append(args, s.userFlags()...)...)
}

func (s *suite) Execute(ctx context.Context, plan runner.Plan) (*runner.Result, error) {
	if len(plan.Steps) == 0 {
		files, err := s.List(ctx)
		if err != nil || len(files) == 0 {
			return &runner.Result{Problem: "not found: there are no test files"}, err
		}
		plan.Steps = []runner.Step{{Tests: files}}
	}
	events := s.Host.Path("events")
	if err := s.writePlan(events, plan.Steps); err != nil {
		return nil, err
	}
	defer os.Remove(events + ".json")
	// One file at a time, so that a hang has one culprit. A handle that a test leaves open must not look like one.
	own := []string{"--testRunner=" + filepath.Join(s.hooks, "jest-runner.cjs"), "--reporters=" + filepath.Join(s.hooks, "jest-reporter.cjs"),
		"--ci", "--coverage=false", "--bail=0", "--watchman=false", "--runInBand", "--forceExit"}
	if s.tool == "vitest" {
		own = []string{"--reporter=" + filepath.Join(s.hooks, "vitest-reporter.mjs"), "--coverage.enabled=false", "--retry=0", "--bail=0", "--allowOnly", "--no-file-parallelism"}
	}
	result, exit, err := runner.FollowEvents(ctx, s.Host, proc.Command{
		Args: slices.Concat(s.start(), s.selection(plan.Tests()), s.userFlags(), own), Dir: s.root,
		Env: append(s.environment(plan.Condition), "NEUROFLAKE_PLAN="+events+".json"), Limits: plan.Limits, Progress: events, Reap: true,
	}, plan.OnEntry)
	if err != nil {
		return nil, err
	}
	defer exit.Discard()
	switch {
	case result.Stopped || exit.OK():
	case len(result.Entries) == 0:
		result.Problem = fmt.Sprintf("not compiled: %s exited with %d: %s", s.tool, exit.Code, runner.Complaint(exit))
		result.FailToLoad(plan)
	case result.Stuck == "":
		result.Problem = "" // The tool also fails for a file in which no test was asked for.
	}
	return result, nil
}

// writePlan writes what hooks/plan.cjs reads.
func (s *suite) writePlan(events string, steps []runner.Step) error {
	type step struct {
		Round  int      `json:"round"`
		Titles []string `json:"titles"`
	}
	type file struct {
		Container string   `json:"container"`
		Steps     []step   `json:"steps"`
		Spellings []string `json:"spellings"`
	}
	files, byContainer := map[string]*file{}, map[string]*file{}
	for round, planned := range steps {
		for _, id := range planned.Tests {
			container, title := core.SplitID(id)
			if byContainer[container] == nil {
				byContainer[container] = &file{Container: container, Spellings: s.titles[container]}
				files[realPath(s.File(id))] = byContainer[container]
			}
			f := byContainer[container]
			if len(f.Steps) == 0 || f.Steps[len(f.Steps)-1].Round != round {
				f.Steps = append(f.Steps, step{Round: round})
			}
			last := &f.Steps[len(f.Steps)-1]
			last.Titles = append(last.Titles, title)
		}
	}
	text, err := json.Marshal(map[string]any{"root": realPath(s.root), "tool": s.program, "events": events, "files": files,
		"separator": map[string]string{"jest": " ", "vitest": " > "}[s.tool]})
	return errors.Join(err, os.WriteFile(events+".json", text, 0o600))
}
