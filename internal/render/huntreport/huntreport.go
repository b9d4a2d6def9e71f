// Package huntreport writes the result of a hunt for people and for CI systems.
package huntreport

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/hunt"
)

// Formats lists the formats beyond text and JSON.
func Formats() []string { return []string{"sarif", "markdown", "github", "html"} }

// Write renders a report as text or in one of Formats.
func Write(w io.Writer, format string, report *hunt.Report) error {
	switch format {
	case "sarif":
		return forCI(report).WriteSARIF(w)
	case "github":
		return forCI(report).WriteAnnotations(w)
	case "markdown":
		return writeMarkdown(w, report)
	case "html":
		return writeHTML(w, report)
	}
	return writeText(w, report)
}

// headline is the one sentence that sums a hunt up. It never calls a test stable.
func headline(r *hunt.Report) string {
	took := time.Duration(r.Seconds * float64(time.Second)).Round(time.Second)
	flaky, broken := r.Count(core.Flake), r.Count(core.Broken)
	var text strings.Builder
	switch {
	case r.Tests == 0:
		text.WriteString("No test ran")
	case flaky == 0:
		fmt.Fprintf(&text, "No flake was proven among %s", plaintext.Count(r.Tests, "test"))
	case flaky == 1:
		fmt.Fprintf(&text, "1 of %s is flaky, for %s", plaintext.Count(r.Tests, "test"), plaintext.Count(len(r.RootCauses), "reason"))
	default:
		fmt.Fprintf(&text, "%d of %s are flaky, for %s", flaky, plaintext.Count(r.Tests, "test"), plaintext.Count(len(r.RootCauses), "reason"))
	}
	if broken > 0 {
		fmt.Fprintf(&text, "; %s broken", map[bool]string{true: "1 is", false: fmt.Sprint(broken, " are")}[broken == 1])
	}
	fmt.Fprintf(&text, " (%s).", took)
	text.WriteString(map[hunt.Stop]string{hunt.ByBudget: " The budget ran out.", hunt.ByInterrupt: " The hunt was interrupted."}[r.Stopped])
	return text.String()
}

func where(place hunt.Place) string { return place.Where() }

// coverageText says how far one cause's experiments got.
func coverageText(row hunt.Coverage) string {
	var parts []string
	switch {
	case row.Exposed == 0 && len(row.NotPossible) == 0:
		parts = append(parts, "no test is exposed")
	case row.Covered < row.Exposed:
		parts = append(parts, fmt.Sprintf("%d of %s, under %s", row.Covered, plaintext.Count(row.Exposed, "exposed test"), plaintext.Count(len(row.Conditions), "condition")))
	case row.Exposed > 0:
		parts = append(parts, fmt.Sprintf("%s, under %s", plaintext.Count(row.Exposed, "test"), plaintext.Count(len(row.Conditions), "condition")))
	}
	if len(row.NotPossible) > 0 {
		parts = append(parts, "not possible with "+strings.Join(row.NotPossible, ", "))
	}
	return strings.Join(parts, "; ")
}

// group is tests about which the same is to be said.
type group struct {
	Text  string
	Tests []string
}

// grouped gathers the items with equal texts, in the order of their first appearance.
func grouped[T any](items []T, describe func(T) (text, id string)) []group {
	var groups []group
	at := map[string]int{}
	for _, item := range items {
		text, id := describe(item)
		if text == "" {
			continue
		}
		if _, known := at[text]; !known {
			at[text], groups = len(groups), append(groups, group{Text: text})
		}
		groups[at[text]].Tests = append(groups[at[text]].Tests, id)
	}
	return groups
}

func brokenGroups(r *hunt.Report) []group {
	return grouped(r.Results, func(result hunt.Result) (string, string) {
		if result.Verdict != core.Broken {
			return "", ""
		}
		return result.Failures[0].Message, result.ID
	})
}

func unconfirmedGroups(r *hunt.Report) []group {
	return grouped(r.Unconfirmed, func(u hunt.Unconfirmed) (string, string) { return u.Condition + ": " + u.Message, u.ID })
}

func unreachedGroups(r *hunt.Report) []group {
	return grouped(r.NotReached, func(u hunt.Unreached) (string, string) {
		if u.Experiments != nil {
			return "some experiments were missed: " + u.Reason, u.ID
		}
		return u.Reason, u.ID
	})
}

// list is a titled part of a report that holds groups of tests.
type list struct {
	Title  string
	Groups []group
}

// lists returns what a report has to say beside its root causes.
func lists(r *hunt.Report) []list {
	return slices.DeleteFunc([]list{
		{"BROKEN: these fail every time", brokenGroups(r)},
		{"Failed, but without proof", unconfirmedGroups(r)},
		{"Not reached", unreachedGroups(r)},
	}, func(l list) bool { return len(l.Groups) == 0 })
}

// mostListed keeps a root cause with hundreds of tests to one screen. The JSON and the HTML have them all.
const mostListed = 8

// FirstFew shortens a list of tests, and says how many it left out.
func FirstFew(ids []string) []string {
	if len(ids) <= mostListed+1 {
		return ids
	}
	return append(slices.Clip(ids[:mostListed]), fmt.Sprintf("and %d more", len(ids)-mostListed))
}

// example says how the first test of a root cause fails.
func example(root hunt.RootCause) string { return core.ShortID(root.Tests[0]) + " " + root.Evidence }
