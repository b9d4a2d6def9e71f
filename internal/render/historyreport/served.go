package historyreport

import (
	"cmp"
	"fmt"
	"html/template"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/quarantine"
)

// AllBranches is no name that git allows.
const AllBranches = "*"

// Choice is what the reader of a served page chose to see.
type Choice struct {
	// Branch is empty for the main one, or else the latest.
	Branch, Environment string
	// Period is a number of days, or 0 for all time.
	Period int
	// Sort is one of history.View's.
	Sort string
}

// Frame is what the served pages share.
type Frame struct {
	Choice
	Now                    time.Time
	Branches, Environments []string
	Quarantine             []*quarantine.Entry
	QuarantineProblem      string
	CodeOwners             quarantine.CodeOwners
}

// Team is the team's page.
type Team struct {
	Frame
	*history.Overview
}

// Test is one test's page.
type Test struct {
	Frame
	Key history.Key
	// Overview is nil, or has no test, if the choice has no result of it.
	Overview   *history.Overview
	Failures   []history.Failure
	OtherCases []history.Key
}

// SetLanes offers the branches and environments of a history, and picks a branch unless the reader did.
func (f *Frame) SetLanes(lanes []history.Lane) {
	seen := map[history.Lane]bool{{}: true}
	offer := func(names *[]string, lane history.Lane) {
		if !seen[lane] {
			seen[lane], *names = true, append(*names, lane.Branch+lane.Environment)
		}
	}
	for _, main := range history.MainBranches() {
		if slices.ContainsFunc(lanes, func(lane history.Lane) bool { return lane.Branch == main }) {
			offer(&f.Branches, history.Lane{Branch: main})
		}
	}
	for _, lane := range append(lanes, history.Lane{Branch: strings.TrimPrefix(f.Branch, AllBranches), Environment: f.Environment}) {
		offer(&f.Branches, history.Lane{Branch: lane.Branch})
		offer(&f.Environments, history.Lane{Environment: lane.Environment})
	}
	f.Branches = append(f.Branches, AllBranches)
	f.Branch = cmp.Or(f.Branch, f.Branches[0])
}

// Filter selects the results of the choice.
func (f *Frame) Filter() history.Filter {
	filter := history.Filter{Environment: f.Environment}
	if f.Branch != AllBranches {
		filter.Branch = f.Branch
	}
	if f.Period > 0 {
		filter.Since = f.Now.AddDate(0, 0, -f.Period)
	}
	return filter
}

// Periods lists the numbers of days on offer.
func (f *Frame) Periods() []int {
	return slices.Compact(slices.Sorted(slices.Values([]int{0, 7, 30, 90, f.Period})))
}

// Query spells the choice for a link, with a test unless its key is empty.
func (f *Frame) Query(test history.Key) template.URL {
	query := url.Values{}
	for name, value := range map[string]string{"branch": f.Branch, "environment": f.Environment, "days": strings.TrimPrefix(strconv.Itoa(f.Period), "0"),
		"id": test.ID, "case": test.Case, "variant": test.Variant, "module": test.Module} {
		if value != "" {
			query.Set(name, value)
		}
	}
	return template.URL(query.Encode())
}

// Entry returns a test's entry in the quarantine, or nil.
func (f *Frame) Entry(test history.Key) *quarantine.Entry {
	if i := slices.IndexFunc(f.Quarantine, func(e *quarantine.Entry) bool { return e.Covers(test) }); i >= 0 {
		return f.Quarantine[i]
	}
	return nil
}

// Owner prefers the quarantine's, who has promised a repair.
func (f *Frame) Owner(s *history.Stats) string {
	if entry := f.Entry(s.Key); entry != nil {
		return entry.Owner
	}
	if s.File == "" {
		return ""
	}
	return strings.Join(f.CodeOwners.Of(s.File), " ")
}

// Cause prefers what an experiment showed to what the quarantine states.
func (f *Frame) Cause(s *history.Stats) string {
	if proof := s.Record.Proof(); proof != nil && proof.Verdict != nil && proof.Verdict.Causes != nil {
		return strings.Join(proof.Verdict.CauseNames(), " ")
	}
	if entry := f.Entry(s.Key); entry != nil {
		return string(entry.Category)
	}
	return ""
}

// Deadline says how near an entry's end is.
func (f *Frame) Deadline(entry *quarantine.Entry) string {
	switch days := entry.DaysLeft(f.Now); {
	case days < 0:
		return "overdue"
	case days == 0:
		return "ends today"
	case days == 1:
		return "1 day left"
	default:
		return fmt.Sprint(days, " days left")
	}
}

// Deadlines returns the quarantine's entries, the most urgent first.
func (t *Team) Deadlines() []*quarantine.Entry {
	return slices.SortedStableFunc(slices.Values(t.Quarantine), func(a, b *quarantine.Entry) int { return strings.Compare(a.Deadline, b.Deadline) })
}

// Count counts the tests with one of some statuses.
func (t *Team) Count(statuses ...history.Status) (count int) {
	for _, status := range statuses {
		count += t.Summary.Statuses[status]
	}
	return count
}

// Stats returns nil if the choice has no result of the test.
func (t *Test) Stats() *history.Stats {
	if t.Overview == nil || len(t.Overview.Tests) == 0 {
		return nil
	}
	return t.Overview.Tests[0]
}

// Reproducing returns the latest verdict that found the test failing and says how, or nil.
func (t *Test) Reproducing() *history.Verdict {
	for _, v := range slices.Backward(t.Stats().Record.Verdicts) {
		if v.Reproduce != "" && (v.Verdict == core.Flake || v.Verdict == core.Broken) {
			return &v
		}
	}
	return nil
}

// RerunLine is the command that would look for a reproducing line.
func (t *Test) RerunLine() string {
	// An id comes from a report, and must not pass for a flag.
	return shellquote.Join("neuroflake", "rerun", strings.TrimLeft(t.Key.ID, "-"))
}

// WriteHTML writes the page, which needs no script. Its links are relative to /team.
func (t *Team) WriteHTML(w io.Writer) error { return writeServed(w, "team.html", t.Overview, t) }

// WriteHTML writes the page, which needs no script. Its links are relative to /team/test.
func (t *Test) WriteHTML(w io.Writer) error {
	return writeServed(w, "test.html", cmp.Or(t.Overview, &history.Overview{}), t)
}

func writeServed(w io.Writer, name string, o *history.Overview, page any) error {
	return execute(w, name, newTimeAxis(o.Revisions), page, template.FuncMap{
		"trend": func() *trend { return trendOf(o.Days()) }, "pruned": prunedSentence, "where": whereOf, "link": webLink,
		"line": plaintext.Line, "lines": plaintext.Lines, "noTest": func() history.Key { return history.Key{} },
		"keyOf": func(e *quarantine.Entry) history.Key {
			return history.Key{ID: e.Test, Module: e.Module, Case: slices.Concat(e.Cases, []string{""})[0]}
		},
	})
}

// webLink returns "" for an address that is no web page's.
func webLink(address string) string {
	if parsed, err := url.Parse(address); err == nil && (parsed.Scheme == "https" || parsed.Scheme == "http") {
		parsed.User = nil
		return parsed.String()
	}
	return ""
}
