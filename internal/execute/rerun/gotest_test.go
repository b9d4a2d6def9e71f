package rerun_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/rerun"
	"neuroflake/internal/execute/runner"
)

const shop = "example.com/shop/"

func TestGoVerdicts(t *testing.T) {
	p := newProject(t, "go", "go")
	report := p.expect(nil,
		want{id: shop + "cart#TestStable", verdict: core.Stable, passes: 5, runs: 5},
		want{id: shop + "cart#TestStableAndBroken", verdict: core.Broken, runs: 5},
		want{id: shop + "cart#TestSkipped", verdict: core.Inconclusive, reason: "needs a printer"},
		want{id: shop + "cart#TestAbsent", verdict: core.Inconclusive, reason: "not found"},
		want{id: shop + "absent#TestAbsent", verdict: core.Inconclusive, reason: "not found"},
		want{id: shop + "typo#TestTypo", verdict: core.Inconclusive, reason: "not compiled"},
		want{id: "./cart#TestCases/a+b (sum)", verdict: core.Stable, passes: 5, runs: 5},
		want{id: shop + "cart#TestCases/absent", verdict: core.Inconclusive, reason: "not found"},
		want{id: shop + "cart#TestCases/$(touch hacked)", verdict: core.Inconclusive, reason: "not found"},
		want{id: shop + "cart#TestCases", verdict: core.Broken, runs: 5},
		want{id: shop + "crash#TestParallelBystander", verdict: core.Stable, passes: 5, runs: 5},
	)
	p.reproduces(report.Results[1].Reproduce, "a longer name")
	if runner.Exists(p.dir, "hacked", "cart/hacked") {
		t.Error("a test's name went through a shell")
	}
}

func TestGoCauses(t *testing.T) {
	p := newProject(t, "go", "go")
	report := p.expect(flags("--experiment ordering,env-leak"),
		want{id: shop + "cart#TestVictim", verdict: core.Flake, passes: 5, runs: 5, cause: core.Ordering, other: shop + "cart#TestPolluter"},
		want{id: shop + "cart#TestEveryOtherTime", verdict: core.Flake, passes: 3, runs: 5},
		want{id: shop + "cart#TestNeedsOpenShop", verdict: core.Flake, runs: 5, cause: core.Ordering, other: shop + "cart#TestOpens"},
		want{id: shop + "crash#TestBehindPanic", verdict: core.Flake, runs: 5, cause: core.Ordering, other: shop + "crash#TestPrepares"},
		want{id: shop + "cart#TestLeaksInMemory", verdict: core.Flake, passes: 5, runs: 5, cause: core.EnvLeak},
		want{id: shop + "disk#TestLeaksOnDisk", verdict: core.Flake, passes: 1, runs: 5, cause: core.EnvLeak},
	)
	p.reproduces(report.Results[0].Reproduce, "currency is USD")
	p.reproduces(report.Results[4].Reproduce, "the stock was not empty")
	if groups := report.Results[1].Failures; len(groups) != 1 || groups[0].Count < 2 {
		t.Errorf("failures that differ only in a duration were not grouped: %+v", groups)
	}
}

func TestGoCausesThatOnlyDiagnosisShows(t *testing.T) {
	p := newProject(t, "go", "go")
	report := p.expect(flags("--diagnose --runs 2"),
		want{id: shop + "cart#TestZone", verdict: core.Flake, passes: 2, runs: 2, cause: core.Clock},
		want{id: shop + "port#TestExclusive", verdict: core.Flake, passes: 2, runs: 2, cause: core.DataRace},
		want{id: shop + "port#TestDeadline", verdict: core.Flake, passes: 2, runs: 2, cause: core.Timing},
		want{id: shop + "cart#TestStable", verdict: core.Stable, passes: 2, runs: 2},
	)
	p.reproduces(report.Results[0].Reproduce, "noon is on another day")
	p.reproduces(report.Results[1].Reproduce, "DATA_RACE, strong evidence")
}

func TestGoTimeoutEndsTheTree(t *testing.T) {
	p := newProject(t, "go", "go", "setsid")
	p.expect(flags("--timeout 4s --runs 1 --shuffles 0"),
		want{id: shop + "hang#TestHangs", verdict: core.Inconclusive, reason: "timed out after 4s"},
		want{id: shop + "hang#TestParallelBystander", verdict: core.Stable, passes: 1, runs: 1},
	)
	p.ended("hang/orphan.pid", "hang/test.pid")
}

func TestGoInterruptKeepsResults(t *testing.T) {
	p := newProject(t, "go", "go", "setsid")
	report := p.interrupt([]string{"hang/orphan.pid", "hang/test.pid"}, shop+"cart#TestEveryOtherTime", shop+"hang#TestHangs")
	if first, second := report.Results[0], report.Results[1]; first.Verdict != core.Flake || first.Runs != 5 || len(first.Causes) != 0 ||
		second.Verdict != core.Inconclusive || !strings.Contains(second.Reason, "interrupted") {
		t.Error("want a flake without a cause, and an interrupted test")
	}
}

func TestOnce(t *testing.T) {
	p := newProject(t, "go", "go")
	for id, status := range map[string]core.Outcome{"cart#TestStable": core.Passed, "cart#TestStableAndBroken": core.Failed, "typo#TestTypo": core.Missing} {
		outcome, err := rerun.Once(context.Background(), p.dir, shop+id, "", time.Minute)
		if err != nil || outcome.Status != status || (outcome.Failure != nil) != (status == core.Failed) {
			t.Errorf("%s: %+v, %v; want %s", id, outcome, err, status)
		}
	}
}
