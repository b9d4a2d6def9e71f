package history

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"neuroflake/internal/base/plaintext"
)

// Overview is the document that `history` shows.
type Overview struct {
	Summary Summary
	Tests   []*Stats

	records []*Record
}

// Summary covers all selected tests, also those that a limit hides.
type Summary struct {
	Tests       int            `json:"tests"`
	Runs        int            `json:"runs"`
	Flakes      int            `json:"flakes"`
	LostSeconds float64        `json:"lost_seconds"`
	Statuses    map[Status]int `json:"statuses"`
}

// View says which tests an Overview lists, and in what order.
type View struct {
	// Status selects one status, unless it is empty.
	Status Status
	// Sort is "status", "rate", "cost" or "name".
	Sort string
	// Limit is the most tests to list, or 0 for all.
	Limit int
	// OnlyTroubled leaves out the tests that never failed.
	OnlyTroubled bool
}

// NewOverview sums up records, which are ordered by key.
func NewOverview(records []*Record, view View) *Overview {
	o := &Overview{Summary: Summary{Statuses: map[Status]int{}}}
	for _, record := range records {
		if s := record.Stats(); view.Status == "" || s.Status == view.Status {
			if o.records = append(o.records, record); !view.OnlyTroubled || s.Failures > 0 || s.Status != Passing && s.Status != Skipped {
				o.Tests = append(o.Tests, s)
			}
			o.Summary.Tests++
			o.Summary.Runs += s.Runs
			o.Summary.Flakes += s.Flakes
			o.Summary.LostSeconds += s.LostSeconds
			o.Summary.Statuses[s.Status]++
		}
	}
	o.Tests = view.sorted(o.Tests)
	if view.Limit > 0 && len(o.Tests) > view.Limit {
		o.Tests = o.Tests[:view.Limit]
	}
	return o
}

// sorted keeps the given order among equals.
func (v View) sorted(tests []*Stats) []*Stats {
	type ranked struct {
		first, second float64
		position      int
	}
	statuses, ranks := Statuses(), make([]ranked, len(tests))
	for i, s := range tests {
		switch ranks[i].position = i; v.Sort {
		case "name":
		case "cost":
			ranks[i].first = -s.LostSeconds
		case "rate":
			ranks[i].first = -s.FlakeRate
		default:
			// The interval's lower end ranks 5 of 50 above 1 of 5.
			ranks[i].first, ranks[i].second = float64(slices.Index(statuses, s.Status)), -s.Interval.Low*float64(min(s.Flakes, 1))
		}
	}
	slices.SortFunc(ranks, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(a.second, b.second), a.position-b.position)
	})
	result := make([]*Stats, len(tests))
	for i, rank := range ranks {
		result[i] = tests[rank.position]
	}
	return result
}

// WriteJSON writes the overview with one test on each line.
func (o *Overview) WriteJSON(w io.Writer) error {
	summary, err := json.Marshal(o.Summary)
	if err != nil {
		return err
	}
	list := newJSONList(w, fmt.Sprintf(`{"schema": 1, "summary": %s, "tests": [`+"\n", summary))
	for _, s := range o.Tests {
		if err := list.add(s); err != nil {
			return err
		}
	}
	return list.close()
}

// Name is the test's id with all that tells it from others.
func (k Key) Name() string {
	name := k.ID + k.Case
	if k.Variant != "" {
		name += " in " + k.Variant
	}
	if k.Module != "" {
		name += " (" + k.Module + ")"
	}
	return name
}

// Sentence says the summary in words.
func (s Summary) Sentence() string {
	parts := []string{}
	for _, status := range Statuses() {
		if s.Statuses[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", s.Statuses[status], status))
		}
	}
	if len(parts) == 0 {
		return "No recorded test matches."
	}
	return fmt.Sprintf("Tests: %d (%s). Runs: %d. Flakes: %d, which cost %s.", s.Tests, strings.Join(parts, ", "), s.Runs, s.Flakes, span(s.LostSeconds))
}

func span(seconds float64) string {
	duration := time.Duration(seconds * float64(time.Second))
	if duration >= time.Minute {
		return duration.Round(time.Second).String()
	}
	return duration.Round(time.Millisecond).String()
}

// Rate is the flake rate with its interval, in words.
func (s *Stats) Rate() string {
	if s.Passes == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%% (%.1f-%.1f)", 100*s.FlakeRate, 100*s.Interval.Low, 100*s.Interval.High)
}

// Lost is the time lost to flakes, in words.
func (s *Stats) Lost() string { return span(s.LostSeconds) }

// Note gives the start of a streak of failures, and the latest verdict.
func (s *Stats) Note() string {
	var notes []string
	if s.FailingSince != nil {
		notes = append(notes, strings.TrimSpace("failing since "+s.FailingSince.Name()+" "+s.FailingSince.Environment))
	}
	if s.Verdict != nil {
		notes = append(notes, strings.TrimSpace("rerun: "+s.Verdict.Verdict+" "+strings.Join(s.Verdict.Causes, " ")))
	}
	return strings.Join(notes, "; ")
}

// WriteText writes the overview as a table. With details, it adds each test's latest revisions.
func (o *Overview) WriteText(w io.Writer, details bool) error {
	out := bufio.NewWriter(w)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if len(o.Tests) > 0 {
		fmt.Fprintln(table, "STATUS\tFLAKE RATE (95%)\tFLAKES\tFAILURES\tRUNS\tTREND\tLOST\tTEST")
	}
	for _, s := range o.Tests {
		name := s.Name()
		if note := s.Note(); note != "" {
			name += "  [" + note + "]"
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%d\t%s\t%s\t%s\n", s.Status, s.Rate(), s.Flakes, s.Failures, s.Runs, s.Trend, s.Lost(), plaintext.Line(name))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for _, s := range o.Tests {
		if details && s.Failures > 0 {
			s.writeRevisions(out)
		}
	}
	if hidden := o.Summary.Tests - len(o.Tests); hidden > 0 && len(o.Tests) == 0 {
		fmt.Fprintln(out, "No recorded test has failed; --top 0 lists all.")
	} else if hidden > 0 {
		fmt.Fprintf(out, "... and %d more; --top 0 lists all.\n", hidden)
	}
	if len(o.Tests) > 0 {
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out, o.Summary.Sentence())
	return out.Flush()
}

func (s *Stats) writeRevisions(out io.Writer) {
	const shown = 10
	fmt.Fprintf(out, "\n%s\n", plaintext.Line(s.Name()))
	for _, t := range s.Record.Tallies[max(0, len(s.Record.Tallies)-shown):] {
		r := t.Revision
		where := strings.Join(strings.Fields(r.Name()+" "+r.Branch+" "+r.Environment), " ")
		fmt.Fprintf(out, "  %s  %s: %d passed, %d failed\n", r.Time.Format(time.DateOnly), plaintext.Line(where), t.Passes, t.Failures)
		for _, signature := range slices.Compact(slices.Sorted(slices.Values(t.Signatures))) {
			fmt.Fprintf(out, "      %s\n", plaintext.Line(signature))
		}
	}
}
