package experiment

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

const jvmLike = runner.SharedProcess | runner.ExactOrder | runner.Repeats | runner.Concurrent | runner.Locales | runner.HashSeeds |
	runner.Traces | runner.StepConditions | runner.Zones | runner.Clocks | runner.Delays | runner.CPUCounts

// world is what a simulated test sees. It notes the test's exposure as an agent would.
type world struct {
	runner.Condition
	exposure    runner.Exposure
	state, disk map[string]int
	random      *rand.Rand
	message     string
	traced      bool
	exits       bool
	delayed     time.Duration
}

func (w *world) get(name string) int {
	w.exposure.Reads = append(w.exposure.Reads, runner.State{Name: name})
	return w.state[name]
}

func (w *world) set(name string, value int) bool {
	if w.state[name] != value {
		w.exposure.Writes = append(w.exposure.Writes, runner.State{Name: name, Site: runner.Site{File: name + ".java", Line: 7}})
	}
	w.state[name] = value
	return true
}

// shuffled goes through a hash table at a site, and reports whether its order was changed.
func (w *world) shuffled(site string) bool {
	w.exposure.Orders = append(w.exposure.Orders, runner.Site{Key: site, File: site + ".java", Line: 3, What: "HashMap.keySet()"})
	return w.HashSeed != 0 && (w.Sites == nil || slices.Contains(w.Sites, site))
}

// inTime starts a task, and reports whether it ends within a limit.
func (w *world) inTime(limit time.Duration) bool {
	w.exposure.Tasks = []runner.Site{{Key: "task"}}
	w.exposure.Waits = []runner.Wait{{Site: runner.Site{Key: "sleep", File: "Sleep.java", Line: 9, What: "Thread.sleep()"}, Limit: limit}}
	if w.Delay.Where == runner.InBackground {
		w.delayed = w.Delay.Each
	}
	return w.delayed < limit
}

func (w *world) now() time.Time { return w.nowAt("Now") }

func (w *world) nowAt(site string) time.Time {
	w.exposure.Clocks = append(w.exposure.Clocks, runner.Site{Key: site, File: site + ".java", Line: 5})
	w.exposure.ClockReads++
	switch {
	case w.Clock.At.IsZero():
		return today
	case w.exposure.ClockReads > w.Clock.Hold:
		return w.Clock.At.Add(w.Clock.Step)
	}
	return w.Clock.At
}

var today = time.Date(2026, time.June, 10, 10, 0, 0, 0, time.UTC)

type simulatedTest struct {
	id     string
	passes func(*world) bool
}

// simulatedSuite runs simulated tests, each process with fresh state.
type simulatedSuite struct {
	abilities runner.Ability
	tests     []simulatedTest
	// toolPasses makes the build tool pass whatever it is given.
	toolPasses bool

	mu        sync.Mutex
	disk      map[string]int
	random    *rand.Rand
	processes int
}

func (s *simulatedSuite) Name() string              { return "simulation" }
func (s *simulatedSuite) Module() string            { return "/module" }
func (s *simulatedSuite) Abilities() runner.Ability { return s.abilities }
func (s *simulatedSuite) File(id string) string     { return core.ContainerOf(id) + ".java" }

func (s *simulatedSuite) List(context.Context) (ids []string, err error) {
	for _, test := range s.tests {
		ids = append(ids, test.id)
	}
	return ids, nil
}

func (s *simulatedSuite) UnderTool(ctx context.Context, ids []string, _ proc.Limits) (*runner.Result, error) {
	result, err := s.Execute(ctx, runner.Plan{Steps: []runner.Step{{Tests: ids}}})
	for i := range result.Entries {
		if s.toolPasses {
			result.Entries[i].Status = core.Passed
		}
	}
	return result, err
}

func (s *simulatedSuite) Execute(_ context.Context, plan runner.Plan) (*runner.Result, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.processes++; s.disk == nil {
		s.disk, s.random = map[string]int{}, rand.New(rand.NewPCG(1, 2))
	}
	result, state := &runner.Result{}, map[string]int{}
	for round, step := range plan.Steps {
		for _, id := range step.Tests {
			w := &world{Condition: plan.Condition, state: state, disk: s.disk, random: s.random, traced: plan.Trace}
			if step.Condition != nil {
				w.Condition = *step.Condition
			}
			entry := runner.Entry{ID: id, Round: round, Status: core.Passed}
			if !s.tests[slices.IndexFunc(s.tests, func(t simulatedTest) bool { return t.id == id })].passes(w) {
				entry.Status, entry.Failure = core.Failed, &testreport.Failure{Message: cmp.Or(w.message, "wrong in "+id)}
			}
			if entry.Delayed = w.delayed; plan.Trace {
				entry.Exposure = &w.exposure
			}
			if w.exits {
				entry.Status, entry.Failure, result.Stuck = core.Aborted, &testreport.Failure{Message: "exited"}, id
			}
			if result.Entries = append(result.Entries, entry); w.exits {
				return result, nil
			}
		}
	}
	return result, nil
}

// studied runs every experiment on a suite, and checks that each finding's trial fails in a study that knows nothing else.
func studied(t *testing.T, suite *simulatedSuite) map[string]*Subject {
	t.Helper()
	study := NewLab(1).Study(suite, Options{Now: today, Repeats: 1})
	ids, _ := suite.List(t.Context())
	study.Survey(t.Context(), ids)
	study.Repeat(t.Context())
	for _, cause := range []core.Cause{core.HashOrder, core.Ordering, core.EnvLeak, core.Clock, core.Timing, core.DataRace} {
		study.Conduct(t.Context(), cause)
	}
	subjects := map[string]*Subject{}
	for _, subject := range study.Subjects() {
		subjects[subject.ID] = subject
		for _, finding := range subject.Findings {
			if got := NewLab(1).Study(suite, Options{}).Reproduce(t.Context(), finding.Trial); !isFailure(got.Status) {
				t.Errorf("%+v ends as %s", finding.Trial, got.Status)
			}
		}
	}
	return subjects
}
