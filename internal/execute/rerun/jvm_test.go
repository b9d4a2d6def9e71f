package rerun_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/testutil/tier"
)

func TestMavenCauses(t *testing.T) {
	tier.Long(t)
	p := newProject(t, "maven", "mvn", "javac")
	p.expect(flags("--runs 1 --no-suite --shuffles 0 --experiment env-leak,ordering,clock,hash-order"),
		want{id: "shop.SettingsTest#a", verdict: core.Flake, passes: 1, runs: 1, cause: core.Ordering, other: "shop.SettingsTest#b"},
		want{id: "shop.StockTest#leaks", verdict: core.Flake, passes: 1, runs: 1, cause: core.EnvLeak},
		want{id: "shop.ZoneTest#noonIsToday", verdict: core.Flake, passes: 1, runs: 1, cause: core.Clock},
		want{id: "shop.HashTest#listsInOrder", verdict: core.Flake, passes: 1, runs: 1, cause: core.HashOrder},
	)
	p.expect(flags("--runs 1 --experiment timing"), want{id: "shop.DeadlineTest#repliesInTime", verdict: core.Flake, passes: 1, runs: 1, cause: core.Timing})
	p.expect(flags("--runs 1 --experiment data-race"), want{id: "shop.ExclusiveTest#holdsPort", verdict: core.Flake, passes: 1, runs: 1, cause: core.DataRace})
}

func TestMavenVerdicts(t *testing.T) {
	p := newProject(t, "maven", "mvn", "javac")
	report := p.expect(flags("--runs 2 --experiment none"),
		want{id: "shop.CartTest$WhenEmpty#stable", verdict: core.Stable, passes: 2, runs: 2},
		// The polluter's class runs first in the same call, so this passes only in a JVM of its own.
		want{id: "shop.AdminTest#switchesCurrency", verdict: core.Stable, passes: 2, runs: 2},
		want{id: "shop.PriceTest#victim", verdict: core.Stable, passes: 2, runs: 2},
		want{id: "shop.RowsTest#secondRowFails[1]", verdict: core.Broken, runs: 2},
		want{id: "shop.SkippedTest#skipped", verdict: core.Inconclusive, reason: "needs a printer"},
		want{id: "shop.SkippedTest#removed", verdict: core.Inconclusive, reason: "not found"},
		want{id: "shop.AbsentTest#absent", verdict: core.Inconclusive, reason: "not found"},
	)
	// Two builds, two runs of each module, and one for the test that is gone.
	if calls := strings.Count(p.read("wrapper-calls"), "call"); calls > 8 {
		t.Errorf("%d calls of Maven: tests were not batched", calls)
	}
	if reports, _ := os.ReadDir(filepath.Join(p.dir, "shop/target/own-reports")); len(reports) != 1 || runner.Exists(p.dir, "base/target/own-reports") {
		t.Errorf("our reports were left among the build's: %v", reports)
	}
	p.reproduces(report.Results[3].Reproduce, "expected:<1> but was:<2>")
}

func TestMavenPolluterInAnotherClass(t *testing.T) {
	p := newProject(t, "maven", "mvn", "javac")
	p.expect(flags("--runs 1 --experiment ordering --shuffles 0"),
		want{id: "shop.PriceTest#victim", verdict: core.Flake, passes: 1, runs: 1, cause: core.Ordering, other: "shop.AdminTest#switchesCurrency"},
		want{id: "shop.CartTest$WhenEmpty#stable", verdict: core.Stable, passes: 1, runs: 1},
	)
}

func TestMavenInterruptAndCompileError(t *testing.T) {
	p := newProject(t, "maven", "mvn")
	p.write("shop/src/test/java/shop/TypoTest.java", "package shop; class TypoTest { int x = y; }")
	report := p.interrupt([]string{"base/test.pid"}, "shop.TypoTest#typo", "shop.HangingTest#hangs")
	if reason := report.Results[0].Reason; !strings.HasPrefix(reason, "not compiled") || !strings.Contains(reason, "TypoTest.java") {
		t.Errorf("reason %q", reason)
	}
	if left, _ := filepath.Glob(filepath.Join(p.dir, "base/target/*reports")); left != nil {
		t.Errorf("left behind: %v", left)
	}
}

func TestGradle(t *testing.T) {
	tier.Long(t)
	t.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+tools("bin"))
	p := newProject(t, "gradle", "gradle", "javac")
	// With a registry of its own, the test neither uses nor stops anyone else's daemon.
	p.env = append(p.env, "GRADLE_OPTS=-XX:TieredStopAtLevel=1 -Dorg.gradle.daemon.registry.base="+t.TempDir())
	t.Cleanup(func() { _ = p.command("gradle", "--stop").Run() })
	p.expect(flags("--runs 2 --experiment none"),
		want{id: "shop.CartTest$WhenEmpty#stable", verdict: core.Stable, passes: 2, runs: 2},
		want{id: "shop.CartTest#broken", verdict: core.Broken, runs: 2},
		want{id: "shop.SkippedTest#skipped", verdict: core.Inconclusive, reason: "skipped"},
		want{id: "shop.SkippedTest#removed", verdict: core.Inconclusive, reason: "not found"},
	)
	p.expect(flags("--runs 1 --experiment ordering,clock --no-suite --shuffles 0"),
		want{id: "shop.PriceTest#a", verdict: core.Flake, passes: 1, runs: 1, cause: core.Ordering, other: "shop.PriceTest#b"},
		want{id: "shop.TextTest#shouts", verdict: core.Flake, passes: 1, runs: 1, cause: core.Clock},
		want{id: "legacy.PinnedTest#a", verdict: core.Flake, passes: 1, runs: 1, cause: core.Ordering, other: "legacy.PinnedTest#b"},
	)
	p.expect(flags("--runs 1 --experiment hash-order"), want{id: "shop.HashTest#listsInOrder", verdict: core.Flake, passes: 1, runs: 1, cause: core.HashOrder})
	p.interrupt([]string{"shop/test.pid"}, "shop.HangingTest#hangs")
	if p.read("wrapper-calls") == "" || runner.Exists(p.dir, "shop/build/reports/tests") {
		t.Error("want the wrapper used, and no HTML report written")
	}
}

func TestNamelessTestNGReportsAndShortNames(t *testing.T) {
	p := newProject(t, "testng", "mvn", "javac")
	report := p.expect(flags("--runs 1 --experiment none"),
		want{id: "SumTest#adds", verdict: core.Stable, passes: 1, runs: 1},
		want{id: "TextTest.joins", verdict: core.Stable, passes: 1, runs: 1},
		want{id: "legacy.SumTest#miscounts", verdict: core.Broken, runs: 1},
	)
	if id := report.Results[1].ID; id != "legacy.TextTest#joins" {
		t.Errorf("the result's id is %s", id)
	}
}
