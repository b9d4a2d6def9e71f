package fix

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/execute/hunt"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/lang"
)

func summaryOf(report *Report) string {
	var parts []string
	for _, patch := range report.Patches {
		parts = append(parts, fmt.Sprint(patch.Description, " ", patch.Tests, patch.BuildsOn))
	}
	for _, left := range report.Unfixed {
		parts = append(parts, left.ID+": "+left.Reason)
	}
	return strings.Join(parts, " | ")
}

func expect(t *testing.T, report *Report, want string) {
	t.Helper()
	if got := summaryOf(report); got != want {
		t.Errorf("got  %s\nwant %s\n%+v", got, want, report.Unfixed)
	}
}

func TestEachVerificationRefusesItsKindOfBadPatch(t *testing.T) {
	tests := map[string]func(process) bool{
		"A#lists": func(p process) bool {
			return (needs("sorted")(p) || p.has("usual") && p.HashSeed <= 2) && (p.Locale == "" || !p.has("local"))
		},
		"B#counts": func(p process) bool { return !p.has("breaks") },
	}
	for bad, check := range map[string]CheckName{
		"sorted typo": Compiles, "sorted unformatted": Compiles,
		"useless": Mends, "skip-A#lists": Mends,
		"usual": Experiments, "sorted local": Experiments,
		"sorted breaks": Suite, "sorted skip-B#counts": Suite,
		"sorted lenient": CanFail,
	} {
		t.Run(bad, func(t *testing.T) {
			s := &simulation{tests: tests, plan: offering(bad)}
			report := s.run(t.Context(), t, false, underHash("A#lists"))
			expect(t, report, "A#lists: the one candidate did not hold")
			if left := report.Unfixed[0]; left.Tried[0].Failed.Name != check || left.Advice != "Sort it." || strings.Contains(left.Tried[0].Failed.Detail, s.folder) || report.Check() == nil {
				t.Errorf("got %+v, want a refusal by %s that names no path of the copy", left, check)
			}
			report = (&simulation{tests: tests, plan: offering(bad, "sorted")}).run(t.Context(), t, false, underHash("A#lists"))
			if expect(t, report, "sorted [A#lists] []"); report.Check() != nil {
				t.Error(report.Check())
			}
		})
	}
}

func TestProductionCodeNeedsConsent(t *testing.T) {
	tests := map[string]func(process) bool{"A#lists": needs("main")}
	expect(t, (&simulation{tests: tests, plan: offering("main")}).run(t.Context(), t, false, underHash("A#lists")),
		"A#lists: its repair changes production code, which --production allows: main")
	expect(t, (&simulation{tests: tests, plan: offering("main")}).run(t.Context(), t, true, underHash("A#lists")), "main [A#lists] []")
}

func TestOnePatchForARootCause(t *testing.T) {
	s := &simulation{tests: map[string]func(process) bool{"A#a": needs("a"), "A#b": needs("b"), "A#c": needs("c")}, plan: offering("a", "b")}
	expect(t, s.run(t.Context(), t, false, underHash("A#a", "A#b", "A#c")), "a; b [A#a A#b] [] | A#c: none of 3 candidates held")
}

func TestPatchesFormASeries(t *testing.T) {
	var lines []int
	s := &simulation{tests: map[string]func(process) bool{"A#a": needs("a"), "A#b": needs("b"), "A#c": needs("a")}, plan: func(flake *lang.Flake) []string {
		lines = append(lines, flake.Root.Line)
		return []string{core.NameOf(flake.Tests[0].ID)}
	}}
	report := s.run(t.Context(), t, false, underHash("A#a"), underHash("A#b"), underHash("A#c"))
	expect(t, report, "a [A#a A#c] [] | b [A#b] [1]")
	if change := report.Patches[1].Changes[0]; !slices.Equal(lines, []int{2, 3}) || string(change.Before) != original || string(change.After) != "b\na\n"+original {
		t.Errorf("the plans were for the lines %v, and the second patch leads from %q to %q", lines, change.Before, change.After)
	}
	if err := report.Write(); err != nil {
		t.Fatal(err)
	}
	if text, _ := os.ReadFile(source); string(text) != "b\na\n"+original || !report.Written {
		t.Errorf("it wrote %q", text)
	}
}

func TestCreditThatTheLastHuntRefutesCostsNoPatch(t *testing.T) {
	s := &simulation{tests: map[string]func(process) bool{"A#a": needs("a"), "A#b": func(p process) bool { return needs("b")(p) || p.has("a") && p.HashSeed <= 2 }},
		plan: func(flake *lang.Flake) []string { return []string{core.NameOf(flake.Tests[0].ID)} }}
	expect(t, s.run(t.Context(), t, false, underHash("A#a"), underHash("A#b")), "a [A#a] [] | b [A#b] [1]")
}

func TestAPatchMayNeedASecondStep(t *testing.T) {
	s := &simulation{tests: map[string]func(process) bool{"A#a": func(p process) bool { return p.Delay.Each == 0 || p.has("lock") && p.has("wait") }},
		plan: func(flake *lang.Flake) []string {
			return []string{map[core.Cause]string{core.DataRace: "lock", core.Timing: "wait"}[flake.Cause]}
		}}
	paused := runner.Condition{Delay: runner.Delay{Where: runner.AtSharedAccess, Each: time.Millisecond}}
	expect(t, s.run(t.Context(), t, false, flakeOf(core.DataRace, experiment.Trial{Test: "A#a", Condition: paused})), "lock; wait [A#a] []")
}

func TestASecondPolluterJoinsTheSearch(t *testing.T) {
	pollutes := func(word string) func(process) bool {
		return func(p process) bool {
			p.state["dirty"] = p.state["dirty"] || !p.has(word)
			return true
		}
	}
	s := &simulation{tests: map[string]func(process) bool{"A#victim": func(p process) bool { return !p.state["dirty"] }, "B#b": pollutes("B#b"), "C#c": pollutes("C#c")},
		plan: func(flake *lang.Flake) []string { return []string{strings.Join(flake.Tests[0].Polluters, " ")} }}
	expect(t, s.run(t.Context(), t, false, flakeOf(core.Ordering, experiment.Trial{Test: "A#victim", Before: []string{"B#b"}})), "B#b C#c [A#victim] []")
}

func TestFilesThatTestsLeaveBlameNoPatch(t *testing.T) {
	s := &simulation{plan: offering("sorted"), tests: map[string]func(process) bool{"A#lists": needs("sorted"), "B#litters": func(p process) bool {
		return os.Mkdir(filepath.Join(p.folder, "out"), 0o700) == nil
	}}}
	report := s.run(t.Context(), t, false, underHash("A#lists"))
	if expect(t, report, "sorted [A#lists] []"); !strings.Contains(fmt.Sprint(report.Patches[0].Checks), "the 2 tests of the module") {
		t.Errorf("a test was dropped from the check: %v", report.Patches[0].Checks)
	}
}

func TestAnotherFlakeBlamesNoPatchUnlessItNeverPasses(t *testing.T) {
	for passesEvery, want := range map[int]string{4: "sorted [A#a] [] | B#b: no repair fits this code", 1000: "A#a: the one candidate did not hold | B#b: no repair fits this code"} {
		runs := 0
		s := &simulation{tests: map[string]func(process) bool{"A#a": needs("sorted"), "B#b": func(p process) bool {
			runs++
			return p.HashSeed == 0 && (!p.has("sorted") || runs%passesEvery == 0)
		}}, plan: func(flake *lang.Flake) []string { return map[string][]string{"A#a": {"sorted"}}[flake.Tests[0].ID] }}
		expect(t, s.run(t.Context(), t, false, underHash("A#a"), underHash("B#b")), want)
	}
}

func TestAFlakeThatDoesNotComeAgainGetsNoPatch(t *testing.T) {
	s := &simulation{tests: map[string]func(process) bool{"A#lists": needs("first")}, plan: offering("sorted")}
	expect(t, s.run(t.Context(), t, false, underHash("A#lists")), "A#lists: it did not fail again under its condition, so no patch could be shown to help; hunt again")
}

func TestAnInterruptLeavesNoHalfVerifiedPatch(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	s := &simulation{plan: offering("sorted"), tests: map[string]func(process) bool{"A#lists": func(p process) bool {
		if p.Locale != "" { // Only the last hunt sets one.
			stop()
		}
		return needs("sorted")(p)
	}}}
	report := s.run(ctx, t, false, underHash("A#lists"))
	if expect(t, report, "A#lists: the work was interrupted"); report.Stopped != hunt.ByInterrupt || len(report.files) > 0 {
		t.Errorf("got %+v", report)
	}
}

func TestWriteIsAllOrNone(t *testing.T) {
	t.Parallel()
	report, dir := NewReport(), t.TempDir()
	put := func(path string, content []byte) error { return os.WriteFile(path, content, 0o600) }
	for _, name := range []string{"a", "b"} {
		report.files = append(report.files, Change{Path: filepath.Join(dir, name), Before: []byte("old"), After: []byte("new")})
		if err := put(filepath.Join(dir, name), []byte("old")); err != nil {
			t.Fatal(err)
		}
	}
	first, second := report.files[0].Path, report.files[1].Path
	full := report.write(func(path string, content []byte) error {
		if path == second {
			return errors.New("the disk is full")
		}
		return put(path, content)
	})
	edited := errors.Join(put(second, []byte("edited")), report.Write())
	if text, _ := os.ReadFile(first); full == nil || !errors.Is(edited, ErrChanged) || string(text) != "old" || report.Written {
		t.Errorf("after %v and %v, the first file is %q", full, edited, text)
	}
}
