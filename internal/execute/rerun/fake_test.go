package rerun

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

// fake is a module whose tests are a function of the request and of the tests that ran before in the process.
type fake struct {
	dir       string
	tests     []string
	abilities runner.Ability
	status    func(id string, request runner.Request, earlier []string) core.Outcome
	// delay is the time that a process takes.
	delay time.Duration

	mu       sync.Mutex
	requests []runner.Request
}

const everything = runner.Classes | runner.Suites | runner.SharedProcess | runner.ExactOrder | runner.Repeats | runner.Concurrent | runner.Locales | runner.HashSeeds

func (f *fake) Name() string                    { return "fake" }
func (f *fake) Module() string                  { return f.dir }
func (f *fake) Abilities() runner.Ability       { return f.abilities }
func (f *fake) Build(context.Context) error     { return nil }
func (f *fake) Selector(id string) string       { return id }
func (f *fake) Command(r runner.Request) string { return fmt.Sprint("run ", r.Before, r.ID) }

func (f *fake) Run(ctx context.Context, r runner.Request) (*runner.Result, error) {
	if f.delay > 0 {
		select {
		case <-time.After(f.delay):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.requests = append(f.requests, r)
	order := slices.Concat(r.Before, slices.Repeat([]string{r.ID}, max(r.Repeat, 1)))
	if r.Company == runner.InClass || r.Company == runner.InSuite {
		order = slices.DeleteFunc(slices.Clone(f.tests), func(id string) bool {
			return r.Company == runner.InClass && core.ContainerOf(id) != core.ContainerOf(r.ID)
		})
	}
	result, round := &runner.Result{Elapsed: f.delay}, 0
	for i, id := range order {
		entry := runner.Entry{ID: id, Round: round, Status: f.status(id, r, order[:i])}
		if entry.Status != core.Passed {
			entry.Failure = &testreport.Failure{Message: "planted"}
		}
		if result.Entries = append(result.Entries, entry); id == r.ID && (r.Company == runner.After || r.Company == runner.Alone) {
			round++
		}
	}
	return result, nil
}

// replaying is a build tool whose replay is another fake.
type replaying struct {
	*fake
	replay *fake
}

func (r replaying) Replay(context.Context, string) (runner.Runner, error) {
	if r.replay == nil {
		return nil, runner.Unavailable("no javac")
	}
	return r.replay, nil
}

func failsIf(condition bool) core.Outcome {
	if condition {
		return core.Failed
	}
	return core.Passed
}

func options() Options {
	return Options{Runs: 5, MaxRuns: 25, Shuffles: 3, Seed: 1, Invocation: func(test Subject, flags ...string) string {
		return test.ID + " " + strings.Join(flags, " ")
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
