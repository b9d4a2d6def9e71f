package rerun

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

// fake is a module whose tests are a function of the condition and of the tests that ran before in the process.
type fake struct {
	dir       string
	tests     []string
	abilities runner.Ability
	status    func(id string, condition runner.Condition, earlier []string) core.Outcome
	// delay is the time that a process takes.
	delay time.Duration
	// tool, if set, makes this a launcher, and is its build tool.
	tool *fake

	mu    sync.Mutex
	plans []runner.Plan
}

const everything = runner.SharedProcess | runner.ExactOrder | runner.Repeats | runner.Concurrent | runner.Locales | runner.HashSeeds | runner.Zones

func (f *fake) Name() string                           { return "fake" }
func (f *fake) Module() string                         { return f.dir }
func (f *fake) Abilities() runner.Ability              { return f.abilities }
func (f *fake) Selector(id string) string              { return id }
func (f *fake) Command(id string) string               { return "run " + id }
func (f *fake) File(string) string                     { return "" }
func (f *fake) List(context.Context) ([]string, error) { return f.tests, nil }

func (f *fake) Build(context.Context) (runner.Suite, error) {
	if f.tool != nil {
		return launcher{f}, nil
	}
	return f, nil
}

func (f *fake) Execute(ctx context.Context, plan runner.Plan) (*runner.Result, error) {
	if f.delay > 0 {
		select {
		case <-time.After(f.delay):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.plans = append(f.plans, plan)
	result := &runner.Result{Elapsed: f.delay}
	var earlier []string
	for round, step := range plan.Steps {
		ids := step.Tests
		if core.IsSetupID(ids[0]) {
			ids = slices.DeleteFunc(slices.Clone(f.tests), func(id string) bool { return !strings.HasPrefix(id, ids[0]) })
		}
		for _, id := range ids {
			entry := runner.Entry{ID: id, Round: round, Status: f.status(id, plan.Condition, earlier)}
			if entry.Status != core.Passed {
				entry.Failure = &testreport.Failure{Message: "planted"}
			}
			result.Entries, earlier = append(result.Entries, entry), append(earlier, id)
		}
	}
	return result, nil
}

type launcher struct{ *fake }

func (l launcher) UnderTool(ctx context.Context, ids []string, _ proc.Limits) (*runner.Result, error) {
	return l.tool.Execute(ctx, runner.Plan{Steps: []runner.Step{{Tests: ids}}})
}

func failsIf(condition bool) core.Outcome {
	if condition {
		return core.Failed
	}
	return core.Passed
}

func options() Options {
	return Options{Runs: 5, MaxRuns: 25, Shuffles: 3, Seed: 1, load: func() func() { return func() {} },
		Invocation: func(test Subject, flags ...string) string { return test.ID + " " + strings.Join(flags, " ") },
		Line: func(_ runner.Suite, trial experiment.Trial) string {
			return fmt.Sprint("run ", trial.Before, trial.Test)
		}}
}

func candidate(r runner.Runner, id string) Candidate {
	return Candidate{Target: runner.Target{ID: id, Runner: r}, Named: true}
}

// only runs candidates that cannot break their runner, and returns the first result.
func only(o Options, candidates ...Candidate) Result {
	report, err := Run(context.Background(), candidates, o)
	if err != nil {
		panic(err)
	}
	return report.Results[0]
}
