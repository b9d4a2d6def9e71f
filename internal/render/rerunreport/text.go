// Package rerunreport writes the results and plans of rerun for people.
package rerunreport

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"time"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/rerun"
)

// Longer lists are left to the JSON. Both limits are judgements of what fits a screen.
const (
	shownFailures = 5
	shownInList   = 10
)

// printer writes lines that hold users' text safely.
type printer struct{ *bufio.Writer }

func (p printer) line(format string, args ...any) {
	fmt.Fprintln(p, plaintext.Line(fmt.Sprintf(format, args...)))
}

// Write writes a report for people, the verdicts that need attention last.
func Write(w io.Writer, r *rerun.Report) error {
	p := printer{bufio.NewWriter(w)}
	var counts []string
	var barelyRun, unreached []string
	for i := range r.Results {
		if result := &r.Results[i]; result.OnlyLacksRuns() {
			barelyRun = append(barelyRun, oneLine(result.Subject, result.Reason))
		}
	}
	for _, test := range r.NotReached {
		unreached = append(unreached, oneLine(test.Subject, test.Reason))
	}
	p.list("Not reached", unreached)
	p.list("INCONCLUSIVE, with no failure so far", barelyRun)
	for _, verdict := range []core.Verdict{core.Stable, core.Inconclusive, core.Broken, core.Flake} {
		for i := range r.Results {
			if result := &r.Results[i]; result.Verdict == verdict && !result.OnlyLacksRuns() {
				p.result(result)
			}
		}
		counts = append(counts, fmt.Sprintf("%d %s", r.Count(verdict), verdict))
	}
	ending := map[string]string{"budget": "; the budget ended the work", "interrupt": "; interrupted"}[r.Stopped]
	p.line("%s in %s%s", strings.Join(counts, ", "), seconds(r.Seconds), ending)
	return p.Flush()
}

func oneLine(s rerun.Subject, reason string) string {
	return s.ID + ": " + joinPresent(", ", reason, expectation(s))
}

func (p printer) list(heading string, lines []string) {
	if len(lines) == 0 {
		return
	}
	p.line("%s (%d):", heading, len(lines))
	for _, line := range lines[:min(len(lines), shownInList)] {
		p.line("  %s", line)
	}
	if more := len(lines) - shownInList; more > 0 {
		p.line("  and %d more; --format json lists all", more)
	}
	p.line("")
}

func (p printer) result(r *rerun.Result) {
	p.line("%s %s", r.Verdict, joinPresent("  ", r.ID, r.File))
	p.line("  %s", r.Reason)
	if r.Runs > 0 {
		p.line("  alone:      passed %d of %d; failure rate %.0f%% to %.0f%% (95%% interval)", r.Passes, r.Runs, 100*r.FailureRate.Low, 100*r.FailureRate.High)
	}
	if expected := expectation(r.Subject); expected != "" {
		p.line("  expected:   %s", expected)
	}
	for _, finding := range r.Findings {
		p.finding(finding)
	}
	label := "tried:"
	for _, c := range r.Conditions {
		if c.Name == rerun.Alone && c.Note == "" {
			continue
		}
		counts := ""
		if c.Runs > 0 {
			counts = fmt.Sprintf("failed %d of %d", c.Failures, c.Runs)
		}
		p.line("  %-11s %s: %s", label, c.Name, joinPresent("; ", counts, c.Note))
		label = ""
	}
	for _, group := range r.Failures[:min(len(r.Failures), shownFailures)] {
		p.line("  failure:    %d × %s", group.Count, group.Message)
		if group.Reproduce != r.Reproduce {
			p.line("              %s", group.Reproduce)
		}
	}
	if more := len(r.Failures) - shownFailures; more > 0 {
		p.line("              and %d more kinds; --format json lists all", more)
	}
	if r.Reproduce != "" && r.Verdict != core.Stable {
		p.line("  reproduce:  %s", r.Reproduce)
	}
	p.line("")
}

func (p printer) finding(f rerun.Finding) {
	if f.Strength == rerun.Guess {
		p.line("  cause:      %s? This is %s", f.Cause, f.Evidence)
		return
	}
	p.line("  cause:      %s, %s evidence (p = %.2g): %s", f.Cause, f.Strength, f.P, f.Evidence)
	for _, id := range f.Polluters {
		p.line("  polluter:   %s", id)
	}
	for _, id := range f.Needs {
		p.line("  needs:      %s", id)
	}
}

// expectation describes the prediction and the history.
func expectation(s rerun.Subject) string {
	var risk, earlier string
	if s.Risk > 0 {
		risk = fmt.Sprintf("risk %.2f", s.Risk)
	}
	if e := s.Earlier; e != nil {
		if e.StaticRisk > 0 {
			risk += fmt.Sprintf(" (%.2f from the source alone)", e.StaticRisk)
		}
		earlier = fmt.Sprintf("earlier runs: %d (failures: %d, flakes: %d)", e.Runs, e.Failures, e.Flakes)
	}
	return joinPresent(", ", risk, string(s.PredictedCause), earlier)
}

// WritePlan writes a plan for people.
func WritePlan(w io.Writer, plan *rerun.Plan) error {
	p := printer{bufio.NewWriter(w)}
	for _, test := range plan.Tests {
		p.line("%s", joinPresent("  ", test.ID, test.File))
		budget := ""
		if test.BudgetSeconds > 0 {
			budget = "budget " + seconds(test.BudgetSeconds)
		}
		for _, field := range [][2]string{
			{"problem:", test.Problem}, {"expected:", expectation(test.Subject)}, {"module:", joinPresent(", ", test.Module, test.Runner, budget)},
			{"selector:", test.Selector}, {"command:", test.Command}, {"then:", strings.Trim(fmt.Sprint(test.Experiments), "[]")},
			{"suspects:", strings.Join(test.Suspects, ", ")},
		} {
			if field[1] != "" {
				p.line("  %-10s %s", field[0], field[1])
			}
		}
	}
	runs, budget := fmt.Sprintf("%d isolated runs each", plan.Runs), ""
	if plan.MaxRuns > plan.Runs {
		runs = fmt.Sprintf("up to %d isolated runs each, %d for a verdict", plan.MaxRuns, plan.Runs)
	}
	if plan.BudgetSeconds > 0 {
		budget = "within " + seconds(plan.BudgetSeconds)
	}
	p.line("Planned tests: %s. Nothing was run.", joinPresent(", ", fmt.Sprint(len(plan.Tests)), runs, budget))
	return p.Flush()
}

func seconds(value float64) string {
	return time.Duration(value * float64(time.Second)).Round(100 * time.Millisecond).String()
}

func joinPresent(separator string, parts ...string) string {
	var present []string
	for _, part := range parts {
		if part != "" {
			present = append(present, part)
		}
	}
	return strings.Join(present, separator)
}
