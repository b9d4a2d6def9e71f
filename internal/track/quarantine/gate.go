package quarantine

import (
	"context"
	"fmt"
	"slices"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/testreport"
)

// Gate decides whether a run's only failures are quarantined ones.
type Gate struct {
	List    *List
	Project *checkout.Checkout
	// Records may be nil. They reveal an entry whose test now always fails.
	Records map[string][]*history.Record
	// NoEvidence says why the history could not be read. Any entry's test may then be broken, so only one that also passed is excused.
	NoEvidence error
	// Lane is the run's branch and environment. Failures elsewhere do not make a test broken.
	Lane   history.Lane
	Module string
	Now    time.Time
	// MinTests is how many tests must have run. One is always needed.
	MinTests int
	// ExitCode is the runner's, or 0 if it is unknown.
	ExitCode int
	// ExitedCleanly says that the runner is known to have exited with 0. If it was told to
	// go on past failed tests, that proves that nothing else failed.
	ExitedCleanly bool
	// AllowRetried accepts a test whose last attempt passed, unless it found a data race.
	AllowRetried bool

	entries  map[string][]*Entry
	ran      map[history.Key]bool
	shown    shownFailures
	logs     []namedLog
	decision Decision
}

// Decision is a gate's answer.
type Decision struct {
	Schema int  `json:"schema"`
	Passed bool `json:"passed"`
	// Ran counts the distinct tests that were not skipped.
	Ran      int       `json:"ran"`
	Blocking []Finding `json:"blocking"`
	Excused  []Finding `json:"excused"`
	// Skipped lists the quarantined tests that the run skipped.
	Skipped []string `json:"skipped"`
	// Unverified says which other failures the excused ones may hide. It does not block.
	Unverified []string `json:"unverified"`
}

// Finding is a failure, and why it blocks or does not.
type Finding struct {
	// ID is empty for a failure of the whole run.
	ID        string `json:"id,omitempty"`
	Case      string `json:"case,omitempty"`
	Module    string `json:"module,omitempty"`
	Report    string `json:"report,omitempty"`
	Signature string `json:"signature,omitempty"`
	Reason    string `json:"reason"`
	// File and Line are where the test is declared, as far as that is known.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// Block fails the gate for a reason outside the reports' tests.
func (g *Gate) Block(report, reason string) {
	g.decision.Blocking = append(g.decision.Blocking, Finding{Report: report, Reason: reason})
}

// Add judges one report.
func (g *Gate) Add(ctx context.Context, report *testreport.Report) {
	if g.ran == nil {
		g.ran = map[history.Key]bool{}
	}
	// Only Maven and Gradle write a report for each class, which may rightly be empty.
	if len(report.Tests)+len(report.Problems) == 0 && report.Dialect != testreport.Surefire && report.Dialect != testreport.Gradle {
		g.Block(report.Path, "no test ran in this report")
	}
	g.addRun(ctx, report)
	locator := report.Locator(g.Project, g.Module)
	for _, test := range report.Tests {
		place := locator.Place(ctx, test)
		key := history.KeyOf(test, place)
		if test.Outcome() != core.Skipped {
			g.ran[key] = true
			g.judge(ctx, report.Path, key, place, test)
		} else if g.entry(key) != nil {
			g.decision.Skipped = append(g.decision.Skipped, key.Name())
		}
	}
}

// Covers reports whether a test has an entry, whatever that excuses.
func (g *Gate) Covers(key history.Key) bool { return g.entry(key) != nil }

func (g *Gate) entry(key history.Key) *Entry {
	if g.entries == nil {
		g.entries = map[string][]*Entry{}
		for _, entry := range g.List.Entries {
			g.entries[entry.Test] = append(g.entries[entry.Test], entry)
		}
	}
	for _, entry := range slices.Concat(g.entries[key.ID], g.entries[key.ID+key.Case]) {
		if entry.Covers(key) {
			return entry
		}
	}
	return nil
}

func (g *Gate) judge(ctx context.Context, report string, key history.Key, place checkout.Place, test *testreport.Test) {
	seen := map[string]bool{}
	for _, failure := range test.Failures() {
		finding := Finding{ID: key.ID, Case: key.Case, Module: key.Module, Report: report, Signature: failure.Signature()}
		if seen[finding.Signature] {
			continue
		}
		seen[finding.Signature] = true
		declared := g.Project.Declaration(ctx, test.ID, place)
		finding.File, finding.Line = declared.File, declared.Line
		var excused bool
		finding.Reason, excused = g.excuse(key, test, failure)
		if excused {
			g.noteSetup(test)
			g.decision.Excused = append(g.decision.Excused, finding)
		} else {
			g.decision.Blocking = append(g.decision.Blocking, finding)
		}
	}
}

// Excuses judges all the failures of one test, and leaves the decision as it is. A refusal's reason is that of the first that blocks.
func (g *Gate) Excuses(key history.Key, test *testreport.Test) (reason string, excused bool) {
	for _, failure := range test.Failures() {
		if reason, excused = g.excuse(key, test, failure); !excused {
			return reason, false
		}
	}
	return reason, true
}

func (g *Gate) excuse(key history.Key, test *testreport.Test, failure *testreport.Failure) (reason string, excused bool) {
	entry := g.entry(key)
	switch retried := test.PassedInTheEnd(); {
	case retried && g.AllowRetried && !failure.IsDataRace():
		return "it passed on a retry", true
	case entry == nil && failure.IsDataRace():
		return "it found a data race, which is a bug even if a retry passes", false
	case entry == nil && test.Setup && !retried:
		return "its class or file could not be set up or torn down, and that is not quarantined", false
	case entry == nil && test.Namesake:
		return "it is not quarantined, and a pass under its name may be another test's; give each a name of its own", false
	case entry == nil && len(g.entries[key.ID]) > 0:
		return "its entry is for another module or case", false
	case entry == nil && retried:
		return "it passed on a retry, but is not quarantined", false
	case entry == nil:
		return "it is not quarantined", false
	case !entry.AnyFailure && !failure.Untold && !failure.Matches(entry.Signatures):
		return "it is quarantined, but this is a new kind of failure", false
	case entry.DaysLeft(g.Now) < 0:
		return fmt.Sprintf("its quarantine ended on %s (%s)", entry.Deadline, entry.Owner), false
	case g.NoEvidence != nil && test.Outcome() != core.Flaky:
		return "it is quarantined, but the history cannot be reached to tell whether it has broken since", false
	}
	for _, record := range g.Records[key.ID] {
		if record.Key != key || test.Outcome() == core.Flaky {
			continue
		}
		if broken := entry.brokenBecause(record, g.Lane); broken != "" {
			return "it is quarantined, but " + broken, false
		}
	}
	if entry.AnyFailure {
		return fmt.Sprintf("quarantined for any failure until %s (%s)", entry.Deadline, entry.Owner), true
	}
	return fmt.Sprintf("quarantined until %s (%s)", entry.Deadline, entry.Owner), true
}

// Decide ends the gate.
func (g *Gate) Decide() *Decision {
	d := &g.decision
	d.Schema, d.Ran = 1, len(g.ran)
	if d.Ran == 0 {
		g.Block("", "no test ran")
	} else if d.Ran < g.MinTests {
		g.Block("", fmt.Sprintf("only %d tests ran, of at least %d", d.Ran, g.MinTests))
	}
	g.judgeRun()
	d.Passed = len(d.Blocking) == 0
	d.Blocking, d.Excused, d.Skipped = append([]Finding{}, d.Blocking...), append([]Finding{}, d.Excused...), append([]string{}, d.Skipped...)
	d.Unverified = append([]string{}, d.Unverified...)
	return d
}
