package history

import (
	"slices"

	"neuroflake/internal/base/interval"
)

// One failure and a recovery is what a bug and its fix look like. These limits, all judgements, say when it is more.
const (
	// minAlikeRecoveries is enough when the failures are of one kind, and minRecoveries whatever they are.
	minAlikeRecoveries = 2
	minRecoveries      = 3
	// maxRecoveryRevisions is the longest run of failing revisions that looks like chance.
	maxRecoveryRevisions = 3
)

// Suspicion is the evidence against a test that fails and recovers. It is no proof: the code changed in between.
type Suspicion struct {
	// Failures are those from which the test recovered, and Runs adds its passes.
	Failures int            `json:"failures"`
	Runs     int            `json:"runs"`
	Rate     float64        `json:"rate"`
	Interval interval.Range `json:"interval"`
	// Signatures are those of the failures, the commonest first.
	Signatures []string   `json:"signatures,omitempty"`
	Recoveries []Recovery `json:"recoveries"`
}

// Recovery is a few revisions on which a test only failed, and the next of their branch and environment, on which it passed.
type Recovery struct {
	FailedOn *Revision `json:"failed_on"`
	PassedOn *Revision `json:"passed_on"`
	Failures int       `json:"failures"`

	signatures []string
}

// suspicion returns nil unless the test has recovered often enough.
func (r *Record) suspicion(passes int) *Suspicion {
	recoveries := r.recoveries()
	s := &Suspicion{Recoveries: recoveries}
	var signatures []string
	alike := 1
	for _, recovery := range recoveries {
		if alike < minAlikeRecoveries && len(recoveries) < minRecoveries &&
			slices.ContainsFunc(recovery.signatures, func(signature string) bool { return HasSignature(signatures, signature) }) {
			alike++
		}
		s.Failures += recovery.Failures
		signatures = append(signatures, recovery.signatures...)
	}
	if alike < minAlikeRecoveries && len(recoveries) < minRecoveries {
		return nil
	}
	s.Runs = s.Failures + passes
	s.Rate, s.Interval, s.Signatures = float64(s.Failures)/float64(s.Runs), interval.Wilson(s.Failures, s.Runs), commonestFirst(signatures)
	return s
}

func (r *Record) recoveries() []Recovery {
	var recoveries []Recovery
	open := map[Lane]Streak{}
	for i := range r.Tallies {
		tally := &r.Tallies[i]
		lane := Lane{tally.Revision.Branch, tally.Revision.Environment}
		streak := open[lane]
		switch {
		case tally.Revision.Commit != "" && tally.Revision.Edits != "":
			// Someone at work breaks and mends a test all day.
			if tally.Passes > 0 {
				delete(open, lane)
			}
		case tally.Passes > 0 && streak != nil:
			delete(open, lane)
			if len(streak) <= maxRecoveryRevisions {
				recoveries = append(recoveries, Recovery{streak.Since(), tally.Revision, streak.Failures(), streak.Signatures()})
			}
		case tally.Passes == 0 && tally.Failures > 0:
			open[lane] = append(streak, tally)
		}
	}
	return recoveries
}

// Signatures returns that of each failure.
func (s Streak) Signatures() []string {
	var signatures []string
	for _, tally := range s {
		signatures = append(signatures, tally.Signatures...)
	}
	return signatures
}
