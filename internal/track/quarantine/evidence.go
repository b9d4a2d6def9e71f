package quarantine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"neuroflake/internal/track/history"
)

// maxEvidence keeps the entry of a test with many flaky cases readable.
const maxEvidence = 5

// weighEvidence refuses a test that is broken or not proven flaky, and adds what the history proves to its entry.
// An older entry is evidence itself: it may come from another person's history.
func (a Admission) weighEvidence(entry *Entry, t target) error {
	for _, record := range t.cases {
		if reason := a.brokenBecause(entry, record, t.old != nil); reason != "" {
			return fmt.Errorf("it is BROKEN, not flaky: %s; fix it instead", reason)
		}
	}
	flaky := entry.takeProofs(t.cases)
	switch {
	case flaky == nil && t.old == nil:
		return unproven(t.cases)
	case flaky == nil:
	case t.old == nil:
		entry.Cases = flaky
		// A rerun cannot select one row of a parameterised test, so its verdict stands for all.
		if slices.Equal(flaky, []string{""}) && (len(t.cases) == 1 || t.cases[0].Proof() != nil && t.cases[0].Proof().Verdict != nil) {
			entry.Cases = nil
		}
	case len(entry.Cases) > 0:
		entry.Cases = union(entry.Cases, flaky)
	}
	a.warnOfNewFailures(entry, t.cases)
	return nil
}

// brokenBecause judges a test with an entry as the gate does. Without one, a single failure of a new kind is a regression too.
func (a Admission) brokenBecause(entry *Entry, record *history.Record, isRenewal bool) string {
	s := record.Stats()
	for _, lane := range a.lanesOf(record) {
		if reason := entry.brokenBecause(record, lane); reason != "" {
			return reason
		}
		isUnexplained := s.Status == history.Regression || s.Status == history.Failing
		if isRenewal || !isUnexplained || entry.AnyFailure && record.HasFlaked() {
			continue
		}
		for _, streak := range record.Streaks(lane) {
			if streak.Since() == s.FailingSince {
				return "it has only failed since " + s.FailingSince.Name()
			}
		}
	}
	return ""
}

// lanesOf leaves out an environment in which a flaky test never passed: that is another fault, and the gate there still shows it.
func (a Admission) lanesOf(record *history.Record) []history.Lane {
	var lanes []history.Lane
	for _, tally := range record.Tallies {
		lane := history.Lane{Branch: a.Branch, Environment: tally.Revision.Environment}
		if tally.Passes > 0 && !slices.Contains(lanes, lane) {
			lanes = append(lanes, lane)
		}
	}
	if lanes == nil {
		return []history.Lane{{Branch: a.Branch}}
	}
	return lanes
}

// takeProofs returns the cases that are proven flaky.
func (e *Entry) takeProofs(cases []*history.Record) (flaky []string) {
	var evidence []string
	for _, record := range cases {
		proof := record.Proof()
		if proof == nil {
			continue
		}
		flaky = append(flaky, record.Case)
		for _, signature := range proof.Signatures {
			if !history.HasSignature(e.Signatures, signature) {
				e.Signatures = append(e.Signatures, signature)
			}
		}
		if proof.Rate.Failures > 0 {
			evidence = append(evidence, strings.TrimSpace(record.Case+" "+fmt.Sprintf(rateFormat, proof.Rate.Failures, proof.Rate.Runs)))
		}
		if v := proof.Verdict; v != nil {
			evidence = append(evidence, v.Sentence())
			if len(v.Causes) > 0 {
				e.Category = cmp.Or(e.Category, v.Causes[0])
			}
		}
	}
	slices.Sort(e.Signatures)
	e.Evidence = cmp.Or(strings.Join(evidence[:min(len(evidence), maxEvidence)], "; "), e.Evidence)
	return slices.Compact(flaky)
}

func unproven(cases []*history.Record) error {
	for _, record := range cases {
		if s := record.Stats().Suspicion; s != nil {
			return fmt.Errorf("it failed and recovered %d times, but never passed on the code that failed, so it is only suspected; "+
				"prove it with `neuroflake rerun --diagnose`, or run a failed job again and ingest its reports", len(s.Recoveries))
		}
	}
	return errors.New("it has never passed and failed on the same code, so there is no evidence that it is flaky; try `neuroflake rerun --diagnose` on it")
}

// warnOfNewFailures says when an entry will not excuse what its test does now.
func (a Admission) warnOfNewFailures(entry *Entry, cases []*history.Record) {
	if entry.AnyFailure {
		return
	}
	for _, record := range cases {
		for _, streak := range record.Streaks(history.Lane{Branch: a.Branch}) {
			for _, signature := range streak.Signatures() {
				if !history.HasSignature(entry.Signatures, signature) {
					a.Warn("this failure is not proven to be a flake, and stays unexcused; prove it with `neuroflake rerun`, or add --any-failure: %s", signature)
					return
				}
			}
		}
	}
}
