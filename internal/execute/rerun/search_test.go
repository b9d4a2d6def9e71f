package rerun

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"neuroflake/features"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/predict/scan"
)

// ranked returns tests of falling risk, in a module where a process takes a second and the first test fails in another zone.
func ranked(dir string, count int) (*fake, []Candidate) {
	module := &fake{dir: dir, abilities: everything, delay: time.Second, status: func(id string, r runner.Condition, _ []string) core.Outcome {
		return failsIf(id == "C0#t" && r.Zone != "")
	}}
	var candidates []Candidate
	for i := range count {
		id := fmt.Sprintf("C%d#t", i)
		module.tests = append(module.tests, id)
		candidates = append(candidates, Candidate{Target: runner.Target{ID: id, Runner: module}, Risk: 0.8 / float64(1+i), Cause: features.Time})
	}
	return module, candidates
}

func searchWithin(t *testing.T, budget Budget, candidates []Candidate) (*Report, time.Duration) {
	o := options()
	o.Search, o.Budget = true, budget
	started := time.Now()
	report, err := Run(context.Background(), candidates, o)
	if err != nil {
		t.Fatal(err)
	}
	return report, time.Since(started)
}

func TestSearchKeepsToItsBudget(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		_, candidates := ranked("/m", 200)
		report, elapsed := searchWithin(t, Budget{Total: 200500 * time.Millisecond}, candidates)
		if elapsed != 200500*time.Millisecond || report.Stopped != "budget" || len(report.Results)+len(report.NotReached) != 200 || len(report.NotReached) < 150 {
			t.Fatalf("%d results and %d not reached after %s, stopped by %q", len(report.Results), len(report.NotReached), elapsed, report.Stopped)
		}
		if first := report.Results[0]; !slices.Equal(first.Causes, []core.Cause{core.Clock}) || report.Results[1].Verdict != core.Stable {
			t.Errorf("the riskiest tests: %+v", report.Results[:2])
		}
		if last := report.Results[len(report.Results)-1]; !last.OnlyLacksRuns() || !strings.Contains(last.Reason, "the budget ran out") {
			t.Errorf("a test with too few runs: %+v", last)
		}
	})
}

func TestSearchEndsWhenAllAreDone(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		_, candidates := ranked("/m", 3)
		report, elapsed := searchWithin(t, Budget{Total: time.Hour}, candidates)
		if elapsed > 5*time.Minute || report.Stopped != "" || report.Count(core.Stable) != 2 || report.Results[1].Runs != 25 || len(report.Results[0].Causes) != 1 {
			t.Errorf("after %s: %+v", elapsed, report)
		}
	})
}

func TestModulesKeepToTheirBudgets(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		first, inFirst := ranked("/legacy/a", 50)
		second, inSecond := ranked("/legacy/b", 50)
		other, inOther := ranked("/new", 50)
		budget := Budget{Folders: map[string]time.Duration{"/legacy": 20500 * time.Millisecond}, EachModule: 60500 * time.Millisecond}
		report, elapsed := searchWithin(t, budget, slices.Concat(inFirst[1:], inSecond[1:], inOther[1:]))
		if shared := len(first.plans) + len(second.plans); shared != 20 || len(other.plans) != 60 || elapsed != 81*time.Second {
			t.Errorf("%d and %d runs in %s, want 20 and 60", shared, len(other.plans), elapsed)
		}
		if reason := report.NotReached[0].Reason; !strings.HasSuffix(reason, "legacy ran out") {
			t.Errorf("reason %q", reason)
		}
	})
}

func TestNoVerdictWithoutItsExperiment(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		_, candidates := ranked("/m", 2)
		o := options()
		o.Total = 6500 * time.Millisecond
		if result := only(o, candidates[1]); result.Verdict != core.Inconclusive || result.Passes != 5 {
			t.Errorf("%+v", result)
		}
	})
}

func TestShardsSplitTheRisk(t *testing.T) {
	t.Parallel()
	var all []string
	for index := 1; index <= 3; index++ {
		_, candidates := ranked("/m", 10)
		slices.Reverse(candidates[:3*index])
		own := Shard(candidates, &scan.Shard{Index: index, Count: 3})
		if want := fmt.Sprintf("C%d#t", index-1); own[0].ID != want {
			t.Errorf("shard %d starts with %s, want %s", index, own[0].ID, want)
		}
		for _, c := range own {
			all = append(all, c.ID)
		}
	}
	if slices.Sort(all); len(all) != 10 || len(slices.Compact(all)) != 10 {
		t.Errorf("the shards hold %v", all)
	}
}

func TestAFlakeGetsACauseWhereverTheBudgetEnds(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		proven := 0
		for seconds := 4; seconds < 40; seconds++ {
			_, candidates := ranked("/m", 30)
			report, _ := searchWithin(t, Budget{Total: time.Duration(seconds)*time.Second + time.Millisecond}, candidates)
			if first := report.Results[0]; first.Verdict != core.Flake || !slices.Equal(first.Causes, []core.Cause{core.Clock}) {
				t.Fatalf("within %d s: %+v", seconds, first)
			} else if !first.CauseIsGuess {
				proven++
			}
		}
		if proven == 0 {
			t.Error("no budget was enough to prove the cause")
		}
	})
}

func TestABudgetThatEndsIsNotCalledAFailure(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		_, candidates := ranked("/m", 4)
		report, _ := searchWithin(t, Budget{Total: 2500 * time.Millisecond}, candidates[1:])
		if err := report.Check(); err == nil || !strings.HasPrefix(err.Error(), "no test failed, but the budget ended") {
			t.Error(err)
		}
	})
}
