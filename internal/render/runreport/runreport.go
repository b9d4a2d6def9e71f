// Package runreport writes the verdict on a build, and what was set up to get one.
package runreport

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/supervise"
	"neuroflake/internal/render/ciformat"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/triage"
)

const title = "Test run"

// Write writes text, or one of ciformat.SummaryFormats.
func Write(w io.Writer, format string, v *supervise.Verdict) error {
	switch format {
	case "text":
		return writeText(w, v)
	case "junit":
		return ciformat.WriteJUnit(w, title, cases(v))
	}
	return summary(v).Write(w, format)
}

func headline(v *supervise.Verdict) string {
	counts := []string{plaintext.Number(v.Passed) + " passed"}
	for _, part := range []struct {
		count int
		word  string
	}{{len(v.Failed), "failed"}, {len(v.Flaky), "flaky"}, {len(v.Excused), "excused"}, {v.Skipped, "skipped"}} {
		if part.count > 0 {
			counts = append(counts, plaintext.Number(part.count)+" "+part.word)
		}
	}
	result := "passes"
	if len(v.Faults) > 0 {
		result = "fails outside its tests"
	} else if !v.OK {
		result = "fails"
	}
	return fmt.Sprintf("The build %s. Tests: %s.", result, strings.Join(counts, ", "))
}

var advice = map[triage.Label]string{triage.RealBug: "fix the code", triage.TestBug: "fix the test", triage.Environment: "edit neither code nor test"}

// story says what the attempts and triage show, and why that blocks or does not.
func story(f supervise.Failure) string {
	var parts []string
	if f.PassedOnRetry && !strings.Contains(f.Reason, "retry") {
		parts = append(parts, "it passed on a retry")
	} else if !f.PassedOnRetry && f.Attempts > 1 {
		parts = append(parts, fmt.Sprintf("it still failed after %d attempts", f.Attempts))
	}
	parts = append(parts, f.Reason)
	if advice[f.Label] != "" && f.Blocks && !f.PassedOnRetry && len(f.Evidence) > 0 {
		parts = append(parts, fmt.Sprintf("triage: %s (%s)", advice[f.Label], f.Evidence[0]))
	}
	return strings.Join(parts, "; ")
}

func item(f supervise.Failure) ciformat.Item {
	return ciformat.Item{ID: f.ID, Name: f.Name(), Place: ciformat.Place{File: f.File, Line: f.Line, Message: f.Message}, Blocks: f.Blocks, Reason: story(f)}
}

const (
	faultsTitle  = "Outside the tests"
	failedTitle  = "Failed"
	flakyTitle   = "Flaky"
	excusedTitle = "Excused"
)

func summary(v *supervise.Verdict) *ciformat.Summary {
	group := func(title string, failures []supervise.Failure) ciformat.Group {
		g := ciformat.Group{Title: title}
		for _, f := range failures {
			g.Items = append(g.Items, item(f))
		}
		return g
	}
	return &ciformat.Summary{Title: title, Headline: headline(v), Notes: v.Notes,
		Groups: []ciformat.Group{faults(v), group(failedTitle, v.Failed), group(flakyTitle, v.Flaky), group(excusedTitle, v.Excused)}}
}

// faults puts a compiler's error at its line, in place of the fault that quotes it.
func faults(v *supervise.Verdict) ciformat.Group {
	g := ciformat.Group{Title: faultsTitle}
	var compiled []triage.Failure
	for _, f := range v.Errors {
		if f.Category == triage.Compile {
			compiled = append(compiled, f)
			g.Items = append(g.Items, ciformat.Item{Place: ciformat.Place{File: f.File, Line: f.Line, Message: "does not compile: " + f.Message}, Blocks: true})
		}
	}
	for _, fault := range v.Faults {
		if !slices.ContainsFunc(compiled, func(f triage.Failure) bool { return strings.Contains(fault, f.Message) }) {
			g.Items = append(g.Items, ciformat.Item{Place: ciformat.Place{Message: fault}, Blocks: true})
		}
	}
	return g
}

// maxShown is a judgement of how many failures of a kind people read at the end of a log.
const maxShown = 20

func writeText(out io.Writer, v *supervise.Verdict) error {
	w := bufio.NewWriter(out)
	line := func(word, text string) { fmt.Fprintf(w, "%-8s %s\n", word, plaintext.Line(text)) }
	words := map[string]string{faultsTitle: "error", failedTitle: "failed", flakyTitle: "flaky", excusedTitle: "excused"}
	// The end of a log is read first, so what matters most comes last.
	for _, group := range slices.Backward(summary(v).Groups) {
		for i, item := range group.Items {
			if i == maxShown {
				line("", fmt.Sprintf("and %s more; -o FILE writes them all", plaintext.Number(len(group.Items)-i)))
				break
			}
			word, failure := words[group.Title], item.Sentence()
			if item.Blocks {
				word = strings.ToUpper(word)
			}
			if item.Name == "" {
				line(word, failure)
				continue
			}
			line(word, item.Name)
			line("", failure)
			line("", item.Reason)
		}
	}
	for _, note := range v.Notes {
		line("note", note)
	}
	if i := slices.IndexFunc(v.Flaky, func(f supervise.Failure) bool { return f.Blocks && !core.IsSetupID(f.ID) }); i >= 0 {
		line("next", fmt.Sprintf("`%s` looks for the cause, and `neuroflake quarantine add` excuses it meanwhile", plaintext.Command("neuroflake", "rerun", v.Flaky[i].ID)))
	}
	fmt.Fprintln(w, headline(v))
	return w.Flush()
}

// cases lists every test, so that the report has a failure or an error exactly when the build fails.
func cases(v *supervise.Verdict) []ciformat.Case {
	all := (&ciformat.Summary{Groups: []ciformat.Group{faults(v)}}).Cases()
	for i := range all {
		all[i].Outcome, all[i].Message = core.Errored, all[i].Text
	}
	failures := map[history.Key]supervise.Failure{}
	for _, f := range slices.Concat(v.Failed, v.Flaky, v.Excused) {
		failures[f.Key] = f
	}
	for _, test := range v.Tests {
		f, failed := failures[test.Key]
		if outcome := test.Outcome(); failed || outcome == core.Passed || outcome == core.Skipped {
			all = append(all, caseOf(test, f))
		}
	}
	return all
}

func caseOf(test *supervise.Test, f supervise.Failure) ciformat.Case {
	last := test.Attempts[len(test.Attempts)-1]
	c := ciformat.Case{File: test.Place.File, Duration: last.Duration, Outcome: test.Outcome()}
	c.Class, c.Name = core.SplitID(test.FullID())
	failures := test.Failures()
	switch {
	case len(failures) == 0 && last.Failure != nil:
		c.Message = last.Failure.Message
	case len(failures) == 0:
	case f.Blocks:
		c.Outcome, c.Message, c.Text = core.Failed, f.Message+" ("+story(f)+")", failures[0].Text
	case f.PassedOnRetry:
		c.Outcome = core.Passed
		for _, failure := range failures {
			c.Flakes = append(c.Flakes, ciformat.Flake{Message: failure.Headline(), Text: failure.Text})
		}
	default:
		c.Outcome, c.Message, c.Text = core.Skipped, "failed, but "+f.Reason, failures[0].Text
	}
	return c
}
