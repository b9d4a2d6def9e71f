package quarantine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/testreport"
)

// maxEvidence keeps the entry of a test with many flaky cases readable.
const maxEvidence = 5

// Request is what a person says about a test to quarantine.
type Request struct {
	// Test is an id or its end, with or without a case.
	Test, Module                      string
	Category, Owner, Deadline, Reason string
}

// Matcher recognises the ids whose records Admit needs. A title may hold what looks like a case.
func (r Request) Matcher() func(id string) bool {
	name, _ := testreport.SplitID(r.Test)
	fitsWhole, fitsName := core.IDMatcher(r.Test), core.IDMatcher(name)
	return func(id string) bool { return fitsWhole(id) || fitsName(id) }
}

// Admit makes an entry from a request and the records that it matches. It refuses
// a test that is not proven flaky, and one that is broken.
func Admit(ctx context.Context, project *checkout.Checkout, request Request, records map[string][]*history.Record, now time.Time) (*Entry, error) {
	cases, err := request.cases(records)
	if err != nil {
		return nil, InputError{err}
	}
	entry := &Entry{Test: cases[0].ID, Module: cases[0].Module, Category: core.Cause(strings.ToUpper(strings.ReplaceAll(request.Category, "-", "_"))),
		Owner: strings.TrimSpace(request.Owner), Deadline: request.Deadline, Added: now.UTC().Format(time.DateOnly), Reason: request.Reason}
	if err := entry.takeEvidence(cases); err != nil {
		return nil, InputError{fmt.Errorf("%s is refused: %w", request.Test, err)}
	}
	declared := project.Declaration(ctx, entry.Test, checkout.Place{Module: entry.Module, File: cases[0].File})
	if declared.Line > 0 {
		entry.File = declared.File
	}
	err = entry.validate()
	if checkDeadline(entry.Deadline) == nil && entry.DaysLeft(now) < 0 {
		err = errors.Join(err, fmt.Errorf("the deadline %s has passed", entry.Deadline))
	}
	if checkOwner(entry.Owner) != nil {
		if owner, source := suggestOwner(ctx, project, declared); owner != "" {
			err = errors.Join(err, fmt.Errorf("%s suggests --owner %s", source, plaintext.Command(owner)))
		}
	}
	if err != nil {
		return nil, InputError{fmt.Errorf("the entry for %s is incomplete:\n%w", request.Test, err)}
	}
	return entry, nil
}

// cases picks the records that the request names, all of one module.
func (r Request) cases(records map[string][]*history.Record) ([]*history.Record, error) {
	name, wanted := testreport.SplitID(r.Test)
	recorded := slices.Collect(maps.Keys(records))
	whole, wholeErr := core.CompleteID(r.Test, recorded)
	id, err := core.CompleteID(name, recorded)
	if err := cmp.Or(wholeErr, err); err != nil {
		return nil, err
	}
	cases := slices.Clone(records[whole])
	if len(cases) == 0 && slices.ContainsFunc(records[id], func(c *history.Record) bool { return c.Case == wanted }) {
		// The parents of a Go subtest fail with it.
		cases = slices.DeleteFunc(slices.Clone(records[id]), func(c *history.Record) bool {
			return c.Case != wanted && !strings.HasPrefix(wanted, c.Case+"/")
		})
	}
	if r.Module != "" {
		module := checkout.CleanModule(r.Module)
		cases = slices.DeleteFunc(cases, func(c *history.Record) bool { return c.Module != module })
	}
	if len(cases) == 0 {
		return nil, fmt.Errorf("%s is refused: the history has no result for it, so there is no evidence that it is flaky; run `neuroflake rerun` on it, or `neuroflake ingest` on its reports", r.Test)
	}
	if first, last := cases[0].Module, cases[len(cases)-1].Module; first != last {
		return nil, fmt.Errorf("%s is in several modules, such as %q and %q; choose with --module", r.Test, cmp.Or(first, "."), last)
	}
	return cases, nil
}

func (e *Entry) takeEvidence(cases []*history.Record) error {
	var evidence []string
	for _, record := range cases {
		s := record.Stats()
		if reason := brokenBecause(s); reason != "" {
			return fmt.Errorf("it is BROKEN, not flaky: %s; fix it instead", reason)
		}
		if !record.HasFlaked() {
			continue
		}
		e.Cases = append(e.Cases, record.Case)
		e.Signatures = append(e.Signatures, s.Signatures...)
		if s.Flakes > 0 {
			evidence = append(evidence, strings.TrimSpace(fmt.Sprintf("%s failed %d of %d runs on code that also passed", record.Case, s.Flakes, s.Passes+s.Flakes)))
		}
		if v := s.Verdict; v != nil && v.Verdict == core.Flake {
			evidence = append(evidence, strings.TrimSpace("rerun said FLAKE "+strings.Join(v.CauseNames(), " "))+" on "+v.Revision.Name())
			if e.Category == "" && len(v.Causes) > 0 {
				e.Category = v.Causes[0]
			}
		}
	}
	if len(e.Cases) == 0 {
		return errors.New("it has never passed and failed on the same code, so there is no evidence that it is flaky; try `neuroflake rerun --diagnose` on it")
	}
	e.Cases = slices.Compact(e.Cases)
	// A rerun cannot select one row of a parameterised test, so its verdict stands for all.
	if v := cases[0].LatestVerdict(); slices.Equal(e.Cases, []string{""}) && (len(cases) == 1 || v != nil && v.Verdict == core.Flake) {
		e.Cases = nil
	}
	slices.Sort(e.Signatures)
	e.Signatures, e.Evidence = slices.Compact(e.Signatures), strings.Join(evidence[:min(len(evidence), maxEvidence)], "; ")
	return nil
}

// brokenBecause says why a test's failures are no flake's, or returns "".
func brokenBecause(s *history.Stats) string {
	passedSince := func(t history.Tally) bool { return t.Passes > 0 && s.Verdict.Revision.Before(t.Revision) }
	switch {
	case s.Verdict != nil && s.Verdict.Verdict == core.Broken && !slices.ContainsFunc(s.Record.Tallies, passedSince):
		return "it failed every rerun on " + s.Verdict.Revision.Name()
	case s.Status == history.Regression || s.Status == history.Failing:
		return "it has only failed since " + s.FailingSince.Name()
	}
	return ""
}
