// Package fixreport writes the patches of fix, and its account of the flakes that are left.
package fixreport

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/execute/fix"
	"neuroflake/internal/execute/hunt"
)

// Formats lists the formats beyond text and JSON.
func Formats() []string { return []string{"diff", "sarif", "html"} }

// Write renders a report as text or in one of Formats. Only a terminal gets the control characters of a diff spelled out.
func Write(w io.Writer, format string, report *fix.Report, toTerminal bool) error {
	switch format {
	case "diff":
		for _, patch := range report.Patches {
			if _, err := io.WriteString(w, shown(patch.Diff, toTerminal)); err != nil {
				return err
			}
		}
		return nil
	case "sarif":
		return forCI(report).WriteSARIF(w)
	case "html":
		return writeHTML(w, report)
	}
	return writeText(w, report, toTerminal)
}

func shown(diff string, toTerminal bool) string {
	if toTerminal {
		return plaintext.Lines(strings.ReplaceAll(diff, "\r\n", "\n"))
	}
	return diff
}

func headline(r *fix.Report) string {
	cured, left := r.Counts()
	text := "There is no flake to repair"
	switch {
	case len(r.Patches) == 1:
		text = fmt.Sprintf("1 verified patch cures %d of %s", cured, plaintext.Count(cured+left, "test"))
	case len(r.Patches) > 1:
		text = fmt.Sprintf("%d verified patches cure %d of %s", len(r.Patches), cured, plaintext.Count(cured+left, "test"))
	case left > 0:
		text = "No patch was verified for " + plaintext.Count(left, "test")
	}
	text += fmt.Sprintf(" (%s).", time.Duration(r.Seconds*float64(time.Second)).Round(time.Second))
	text += map[hunt.Stop]string{hunt.ByBudget: " The budget ran out.", hunt.ByInterrupt: " The work was interrupted."}[r.Stopped]
	switch {
	case r.Written:
		return text + " The files are changed."
	case len(r.Patches) > 0:
		return text + " No file was changed: use --write, or git apply."
	}
	return text
}

func title(root fix.Root) string {
	return strings.TrimSpace(fmt.Sprintf("%s  %s", root.Cause, root.Where()))
}

// notes are what a reviewer must know of a patch, beside its checks.
func notes(patch fix.Patch) (lines []string) {
	switch {
	case patch.Production:
		lines = append(lines, "It changes production code.")
	case patch.ApplicationBug:
		lines = append(lines, "The cause lies in production code, where callers meet it too. This patch only makes the tests allow for it; --production tries to mend it there.")
	}
	if len(patch.BuildsOn) > 0 {
		lines = append(lines, "Apply it after patch "+strings.ReplaceAll(strings.Trim(fmt.Sprint(patch.BuildsOn), "[]"), " ", " and ")+".")
	}
	if len(patch.NeedlessQuarantine) > 0 {
		lines = append(lines, "With it, these can leave the quarantine: "+strings.Join(patch.NeedlessQuarantine, ", "))
	}
	return lines
}

// leftover is the tests that one root cause still fails for one reason.
type leftover struct {
	fix.Unfixed
	Tests []string
}

func leftovers(r *fix.Report) (groups []leftover) {
	for _, u := range r.Unfixed {
		at := slices.IndexFunc(groups, func(g leftover) bool { return g.Root == u.Root && g.Reason == u.Reason && g.Module == u.Module })
		if at < 0 {
			at, groups = len(groups), append(groups, leftover{Unfixed: u})
		}
		groups[at].Tests = append(groups[at].Tests, u.ID)
	}
	return groups
}

// Account says why there is no patch, what was tried, and what to do.
func (l leftover) Account() []string {
	lines := []string{"No patch: " + l.Reason + "."}
	if l.ApplicationBug {
		lines = append(lines, "This is a bug of the application, not of the test.")
	}
	for _, attempt := range l.Tried {
		lines = append(lines, fmt.Sprintf("Tried: %s. Refused by the check %q: %s", attempt.Description, attempt.Failed.Name, attempt.Failed.Detail))
	}
	if l.Advice != "" {
		lines = append(lines, "To do: "+l.Advice)
	}
	return lines
}
