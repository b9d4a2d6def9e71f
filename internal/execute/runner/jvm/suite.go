package jvm

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/execute/runner/jvm/agent"
)

// toolRunner runs some tests in one call of the build tool.
type toolRunner interface {
	runTests(ctx context.Context, ids []string, fileOf func(id string) string, limits proc.Limits) (*runner.Result, error)
}

// suite starts test JVMs as the build tool would, with our launcher in them.
type suite struct {
	project *project
	fork    *fork
	tool    toolRunner

	launcher lazy[*launcher]
	listing  lazy[entries]
	pace     pace
}

// lazy holds a value that is made once. A failure, such as an ended context, is not kept.
type lazy[T any] struct {
	mu    sync.Mutex
	made  bool
	value T
}

func (l *lazy[T]) get(produce func() (T, error)) (value T, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.made {
		l.value, err = produce()
		l.made = err == nil
	}
	return l.value, err
}

func (s *suite) Name() string   { return s.fork.Name }
func (s *suite) Module() string { return s.fork.Module }

func (s *suite) Abilities() runner.Ability {
	abilities := runner.ExactOrder | runner.Repeats
	add := func(has bool, more runner.Ability) {
		if has {
			abilities |= more
		}
	}
	add(!s.fork.ForksEachClass, runner.SharedProcess)
	add(s.fork.allowsTwoAtOnce(), runner.Concurrent)
	add(!s.fork.PinsZone, runner.Zones)
	add(!s.fork.hasArg("-Duser.language="), runner.Locales)
	add(!s.fork.hasArg("-XX:ActiveProcessorCount="), runner.CPUCounts)
	add(s.project.ASMJar != "", runner.Traces|runner.HashSeeds|runner.Clocks|runner.Delays|runner.StepConditions)
	return abilities
}

func (s *suite) File(id string) string {
	return s.project.fileOf(s.fork.Module, core.ContainerOf(id), "")
}

func (s *suite) UnderTool(ctx context.Context, ids []string, limits proc.Limits) (*runner.Result, error) {
	return s.tool.runTests(ctx, ids, s.File, limits)
}

func (s *suite) Restore(files []string) error { return s.project.resources().restore(files) }

func (s *suite) List(ctx context.Context) ([]string, error) {
	listing, err := s.list(ctx)
	var ids []string
	seen := map[string]bool{}
	for _, entry := range listing {
		if _, id, _ := strings.Cut(entry, "="); !seen[id] {
			seen[id], ids = true, append(ids, id)
		}
	}
	return ids, err
}

// list returns an entry class=id for each test. The class is one of the fork's.
func (s *suite) list(ctx context.Context) (entries, error) {
	return s.listing.get(func() (entries, error) {
		path := s.project.host.Path("listing")
		result, err := s.start(ctx, runner.Plan{Limits: recordingLimits}, s.fork.Classes, entries{"listing=" + path})
		if err != nil {
			return nil, err
		}
		listing, err := readEntries(path)
		if err != nil && ctx.Err() == nil {
			return nil, runner.Unavailable("its tests could not be listed: " + result.Problem)
		}
		for _, unloadable := range result.Entries {
			listing.add(core.ContainerOf(unloadable.ID), unloadable.ID)
		}
		return listing, ctx.Err()
	})
}

func (s *suite) Execute(ctx context.Context, plan runner.Plan) (*runner.Result, error) {
	processes, err := s.processes(ctx, plan)
	if err != nil {
		return nil, err
	}
	total := &runner.Result{}
	for i, process := range processes {
		own := plan
		if plan.Timeout > 0 {
			own.Timeout = max(plan.Timeout-total.Elapsed, 1)
		}
		result, err := s.start(ctx, own, process.classes, process.steps)
		if err != nil && i > 0 && ctx.Err() != nil {
			total.Problem, total.Stopped = "interrupted", true
			break
		} else if err != nil {
			return nil, err
		}
		result.Entries, result.Elapsed = append(total.Entries, result.Entries...), total.Elapsed+result.Elapsed
		if total = result; total.Problem != "" || total.Stuck != "" {
			break
		}
	}
	return total, nil
}

// process is the share of a plan that one JVM runs: its steps, or without any all tests of its classes.
type process struct {
	classes []string
	steps   entries
}

// processes returns one process, unless the build gives each class its own.
func (s *suite) processes(ctx context.Context, plan runner.Plan) ([]process, error) {
	if len(plan.Steps) == 0 && s.fork.ForksEachClass {
		listing, err := s.list(ctx)
		var processes []process
		for i, entry := range listing {
			if i == 0 || nameOf(entry) != nameOf(listing[i-1]) {
				processes = append(processes, process{classes: []string{nameOf(entry)}})
			}
		}
		return processes, err
	}
	if len(plan.Steps) == 0 {
		return []process{{classes: s.fork.Classes}}, nil
	}
	var processes []process
	lastClass := ""
	for round, step := range plan.Steps {
		ids, err := s.expand(ctx, step.Tests)
		if err != nil {
			return nil, err
		}
		if len(ids) == 0 {
			continue
		}
		if len(processes) == 0 || s.fork.ForksEachClass && topClass(ids[0]) != lastClass {
			processes = append(processes, process{classes: s.fork.Classes})
		}
		lastClass = topClass(ids[0])
		last := &processes[len(processes)-1]
		last.steps = append(last.steps, stepEntries(round, step.Condition, ids)...)
	}
	return processes, nil
}

// expand replaces a set-up id by the tests that the build would run in that class, where those are known.
func (s *suite) expand(ctx context.Context, ids []string) ([]string, error) {
	if len(ids) != 1 || !core.IsSetupID(ids[0]) {
		return ids, nil
	}
	all, err := s.List(ctx)
	own := slices.DeleteFunc(all, func(id string) bool { return core.ContainerOf(id) != core.ContainerOf(ids[0]) })
	if len(own) == 0 {
		return ids, err
	}
	return own, err
}

func stepEntries(round int, condition *runner.Condition, ids []string) entries {
	encoded := ""
	if condition != nil {
		encoded = agent.Encode(*condition)
	}
	var step entries
	for i, id := range ids {
		class, method := core.SplitID(id)
		if i == 0 || class != core.ContainerOf(ids[i-1]) {
			step.add("step", fmt.Sprintf("%d %s %s", round, encoded, class))
		}
		step = append(step, "test="+method)
	}
	return step
}

// start runs one JVM. The entries of work say what it does, where that is not to run all the classes.
func (s *suite) start(ctx context.Context, plan runner.Plan, classes []string, work entries) (*runner.Result, error) {
	f, host := s.fork, s.project.host
	if f.Problem != "" {
		return nil, runner.Unavailable(f.Problem)
	}
	l, err := s.launcher.get(func() (*launcher, error) { return newLauncher(ctx, host, f) })
	if err != nil {
		return nil, err
	}
	planFile := host.Path("plan")
	defer os.Remove(planFile)
	text := slices.Concat(f.Settings, l.drivers, work)
	text.add("class", classes...)
	if suiteText := f.Settings.one("suiteText"); suiteText != "" {
		// A Gradle script may hold its TestNG suite itself.
		if err := os.WriteFile(planFile+".xml", []byte(suiteText), 0o600); err != nil {
			return nil, err
		}
		text.add("suiteFile", planFile+".xml")
	}
	text.add("events", planFile+".events")
	options, env := s.conditions(plan.Condition)
	options = append(options, s.pace.options(plan)...)
	if agent.Needed(plan) {
		built, err := s.project.agentFor(ctx, f)
		if err != nil {
			return nil, err
		}
		agentOptions, err := built.Options(plan)
		if err != nil {
			return nil, err
		}
		options = append(options, agentOptions...)
		text.add("agent", "true")
	}
	if plan.Trace {
		s.project.resources()
		text.add("trace", "true")
	}
	if err := text.write(planFile); err != nil {
		return nil, err
	}
	args := slices.Concat([]string{f.java()}, options, f.Args, []string{"-cp", l.classPath, "neuroflake.launcher.Launcher", planFile})
	command := proc.Command{Args: args, Dir: f.Dir, Env: env, OwnEnv: true, Limits: plan.Limits, Progress: planFile + ".events", Reap: true}
	result, exit, err := runner.FollowOwnEvents(ctx, host, command, s.complete, plan.OnEntry)
	if err == nil {
		exit.Discard()
		s.pace.learn(result.Entries)
	}
	return result, err
}

// conditions returns the JVM options and the environment for what holds during a whole process.
func (s *suite) conditions(condition runner.Condition) (options, env []string) {
	env, abilities := s.fork.environment(), s.Abilities()
	if condition.Zone != "" && abilities.Has(runner.Zones) {
		options, env = append(options, "-Duser.timezone="+condition.Zone), append(env, "TZ="+condition.Zone)
	}
	if condition.Locale != "" && abilities.Has(runner.Locales) {
		language, country, _ := strings.Cut(condition.Locale, "_")
		options = append(options, "-Duser.language="+language, "-Duser.country="+country)
	}
	if condition.CPUs > 0 && abilities.Has(runner.CPUCounts) {
		options = append(options, "-XX:ActiveProcessorCount="+strconv.Itoa(condition.CPUs))
	}
	return options, env
}

// complete adds to an entry what the launcher and the agent saw.
func (s *suite) complete(entry *runner.Entry, event []byte) {
	var seen struct {
		Agent      json.RawMessage
		FixedOrder bool
	}
	if json.Unmarshal(event, &seen) != nil {
		return
	}
	if seen.Agent != nil {
		// What cannot be decoded leaves the entry without an exposure, and its outcome stands.
		entry.Exposure, entry.Delayed, _ = agent.Decode(seen.Agent, func(class, fileName string) string {
			return s.project.fileOf(s.fork.Module, class, fileName)
		})
	}
	if seen.FixedOrder {
		if entry.Exposure == nil {
			entry.Exposure = &runner.Exposure{}
		}
		entry.Exposure.FixedOrder = true
	}
}
