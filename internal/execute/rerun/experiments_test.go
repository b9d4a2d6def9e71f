package rerun

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"neuroflake/features"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/testutil/tier"
)

const victim = "A#victim"

func suite(size int) []string {
	tests := []string{"A#sibling"}
	for i := range size {
		tests = append(tests, fmt.Sprintf("C%d#t%d", i/10, i))
	}
	return append(tests, victim)
}

func withVictim(tests []string, fails func(r runner.Condition, earlier []string) bool) *fake {
	return &fake{tests: tests, abilities: everything, status: func(id string, r runner.Condition, earlier []string) core.Outcome {
		return failsIf(id == victim && fails(r, earlier))
	}}
}

func predicted(r runner.Runner, class features.Class) Candidate {
	c := candidate(r, victim)
	c.Cause = class
	return c
}

func TestFisher(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		counts [4]int
		want   float64
	}{{[4]int{6, 6, 0, 6}, 1.0 / 924}, {[4]int{3, 4, 1, 4}, 17.0 / 70}, {[4]int{0, 5, 2, 5}, 1}, {[4]int{0, 0, 0, 0}, 1}} {
		if got := fisher(c.counts[0], c.counts[1], c.counts[2], c.counts[3]); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%v: %g, want %g", c.counts, got, c.want)
		}
	}
}

func TestBisectionFindsEveryPolluter(t *testing.T) {
	t.Parallel()
	tests := suite(500)
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		var polluters []string
		for _, i := range slices.Sorted(slices.Values(random.Perm(500)[:1+random.IntN(2)])) {
			polluters = append(polluters, tests[1+i])
		}
		module := withVictim(tests, func(_ runner.Condition, earlier []string) bool {
			return !slices.ContainsFunc(polluters, func(id string) bool { return !slices.Contains(earlier, id) })
		})
		result := only(options(), predicted(module, features.OrderDependency))
		if len(result.Findings) != 1 || !slices.Equal(result.Findings[0].Polluters, polluters) {
			t.Errorf("found %+v, want %v", result.Findings, polluters)
		}
	}
}

func TestSuspectsComeBeforeTheSuite(t *testing.T) {
	t.Parallel()
	module := withVictim(suite(100), func(_ runner.Condition, earlier []string) bool { return slices.Contains(earlier, "C7#t77") })
	c := predicted(module, features.OrderDependency)
	c.Suspects = []string{"C1#t11", "C7#t77"}
	if result := only(options(), c); !slices.Equal(result.Findings[0].Polluters, c.Suspects[1:]) {
		t.Errorf("found %+v", result.Findings)
	}
	if slices.ContainsFunc(module.plans, func(plan runner.Plan) bool { return len(plan.Tests()) > 50 }) {
		t.Error("the suite ran although a suspect was guilty")
	}
}

func TestPolluterThatEveryNeighbourCleansUpAfter(t *testing.T) {
	t.Parallel()
	module := withVictim(suite(100), func(_ runner.Condition, earlier []string) bool {
		return len(earlier) > 0 && earlier[len(earlier)-1] == "C4#t42"
	})
	if result := only(options(), predicted(module, features.OrderDependency)); len(result.Findings) != 1 || !slices.Equal(result.Findings[0].Polluters, []string{"C4#t42"}) {
		t.Errorf("found %+v", result.Findings)
	}
}

func TestPollutionThatOutlivesTheProcess(t *testing.T) {
	t.Parallel()
	polluted := false
	module := withVictim(suite(0), func(_ runner.Condition, earlier []string) bool {
		polluted = polluted || slices.Contains(earlier, "A#sibling")
		return polluted
	})
	if result := only(options(), candidate(module, victim)); !slices.Equal(result.Causes, []core.Cause{core.Ordering}) || result.Findings[0].Polluters != nil {
		t.Errorf("found %+v", result.Findings)
	}
}

func TestOnlyThePredictedExperimentRunsBeforeStable(t *testing.T) {
	t.Parallel()
	inZone := func(r runner.Condition, _ []string) bool { return r.Zone != "" }
	if result := only(options(), predicted(withVictim(suite(0), inZone), features.Time)); result.Verdict != core.Flake || result.Passes != 5 || result.Runs != 5 {
		t.Errorf("with the right prediction: %+v", result)
	}
	if result := only(options(), predicted(withVictim(suite(0), inZone), features.Concurrency)); result.Verdict != core.Stable {
		t.Errorf("with another prediction: %+v", result)
	}
	c := predicted(withVictim(suite(0), inZone), features.Concurrency)
	c.Earlier = &Earlier{Causes: []core.Cause{core.Clock}}
	if result := only(options(), c); result.Verdict != core.Flake {
		t.Errorf("with a cause from the history: %+v", result)
	}
}

func TestAFailureInAnothersRunRulesOutStable(t *testing.T) {
	t.Parallel()
	for _, search := range []bool{false, true} {
		module := withVictim(suite(0), func(_ runner.Condition, earlier []string) bool { return slices.Contains(earlier, "A#sibling") })
		o := options()
		o.Search = search
		if result := only(o, predicted(module, features.Time), candidate(module, "A#sibling")); !slices.Equal(result.Causes, []core.Cause{core.Ordering}) {
			t.Errorf("in a search: %t: %+v", search, result)
		}
	}
}

func TestLoadIsACause(t *testing.T) {
	t.Parallel()
	o, loaded := options(), false
	o.load = func() func() { loaded = true; return func() { loaded = false } }
	module := withVictim(suite(0), func(runner.Condition, []string) bool { return loaded })
	if result := only(o, predicted(module, features.AsyncWait)); !slices.Equal(result.Causes, []core.Cause{core.Timing}) || result.CauseIsGuess {
		t.Errorf("causes %v", result.Causes)
	}
}

func TestPeriodicFailuresGetNoCause(t *testing.T) {
	t.Parallel()
	for period := 2; period <= 7; period++ {
		for phase := range period {
			for _, failsAtPhase := range []bool{true, false} {
				count := 0
				module := withVictim(suite(5), func(runner.Condition, []string) bool { count++; return (count%period == phase) == failsAtPhase })
				o := options()
				o.Diagnose = true
				if result := only(o, candidate(module, victim)); result.Verdict != core.Flake || !result.CauseIsGuess {
					t.Errorf("period %d, phase %d: %s, %+v", period, phase, result.Verdict, result.Findings)
				}
			}
		}
	}
}

// falseCauses counts how often a test that fails at random, whatever the condition, is given a cause.
func falseCauses(rate float64, trials int) (flakes, caused, runs int) {
	random := rand.New(rand.NewPCG(uint64(rate*100), 7))
	o := options()
	o.Diagnose = true
	for range trials {
		module := withVictim(suite(10), func(runner.Condition, []string) bool { return random.Float64() < rate })
		if result := only(o, candidate(module, victim)); result.Verdict == core.Flake {
			if flakes, runs = flakes+1, runs+len(module.plans); !result.CauseIsGuess {
				caused++
			}
		}
	}
	return flakes, caused, runs
}

func TestRandomFailuresRarelyGetACause(t *testing.T) {
	t.Parallel()
	tier.Long(t)
	for _, rate := range []float64{0.1, 0.5} {
		if flakes, caused, _ := falseCauses(rate, 100); flakes < 90 || caused > 2 {
			t.Errorf("rate %g: %d of %d flakes got a cause", rate, caused, flakes)
		}
	}
}

func BenchmarkFalseCauses(b *testing.B) {
	for _, rate := range []float64{0.02, 0.1, 0.3, 0.5, 0.7, 0.9} {
		b.Run(fmt.Sprint(rate), func(b *testing.B) {
			flakes, caused, runs := falseCauses(rate, b.N)
			b.ReportMetric(float64(flakes), "flakes")
			b.ReportMetric(float64(caused), "false-causes")
			b.ReportMetric(float64(runs)/float64(max(flakes, 1)), "processes/flake")
		})
	}
}

func TestOurLauncherAloneGivesNoVerdict(t *testing.T) {
	t.Parallel()
	always := func(status core.Outcome) *fake {
		return &fake{tests: suite(0), abilities: everything, status: func(string, runner.Condition, []string) core.Outcome { return status }}
	}
	for _, c := range []struct {
		ours, theirs core.Outcome
		class        features.Class
		verdict      core.Verdict
		toolRuns     int
	}{
		{core.Failed, core.Passed, features.AsyncWait, core.Stable, 10},
		{core.Missing, core.Passed, features.AsyncWait, core.Stable, 10},
		{core.Failed, core.Passed, features.UnorderedCollections, core.Inconclusive, 5},
		{core.Failed, core.Failed, features.Time, core.Broken, 1},
		{core.Skipped, core.Skipped, features.Time, core.Inconclusive, 1},
		{core.Passed, core.Passed, features.Time, core.Stable, 0},
	} {
		module := always(c.ours)
		module.tool = always(c.theirs)
		result := only(options(), predicted(module, c.class))
		if result.Verdict != c.verdict || len(module.tool.plans) != c.toolRuns || len(result.Failures) > 0 != (c.verdict == core.Broken) {
			t.Errorf("%+v: %d runs of the tool, %+v", c, len(module.tool.plans), result)
		}
	}
	module, o := always(core.Passed), options()
	module.tool, o.UnderTool = always(core.Failed), true
	if result := only(o, candidate(module, victim)); result.Verdict != core.Broken || len(module.plans) > 0 {
		t.Errorf("without the launcher: %+v", result)
	}
}

func TestRunsThatDoNotCount(t *testing.T) {
	t.Parallel()
	const pass, fail, skip, abort, miss = core.Passed, core.Failed, core.Skipped, core.Aborted, core.Missing
	for _, c := range []struct {
		statuses     []core.Outcome
		verdict      core.Verdict
		passes, runs int
	}{
		{[]core.Outcome{pass, pass, miss, pass, pass, pass}, core.Inconclusive, 2, 2},
		{[]core.Outcome{fail, skip, fail}, core.Inconclusive, 0, 1},
		{[]core.Outcome{pass, fail, miss}, core.Flake, 1, 2},
		{[]core.Outcome{abort, abort, abort, abort, abort}, core.Inconclusive, 0, 0},
		{[]core.Outcome{abort, pass, pass, abort, pass}, core.Flake, 3, 5},
	} {
		next := -1
		module := &fake{status: func(string, runner.Condition, []string) core.Outcome { next++; return c.statuses[next] }}
		o := options()
		o.Experiments = []core.Cause{}
		if result := only(o, candidate(module, victim)); result.Verdict != c.verdict || result.Passes != c.passes || result.Runs != c.runs {
			t.Errorf("%v: %s with %d of %d", c.statuses, result.Verdict, result.Passes, result.Runs)
		}
	}
}
