package history

import (
	"fmt"
	"slices"
	"strings"

	"neuroflake/internal/core"
)

// Proof is why a test is known to be flaky.
type Proof struct {
	// Rate counts the failures on code that also passed. It has none when only an experiment made the test fail.
	Rate Rate
	// Verdict is the latest FLAKE, with its causes, or nil.
	Verdict *Verdict
	// Signatures are those of the flakes, the commonest first.
	Signatures []string
}

// Proof returns nil unless the test passed and failed on one revision, or got the verdict FLAKE.
func (r *Record) Proof() *Proof {
	if !r.HasFlaked() {
		return nil
	}
	s := r.Stats()
	proof := &Proof{Rate: Rate{s.Flakes, s.Passes + s.Flakes}, Signatures: s.Signatures}
	for i, v := range slices.Backward(r.Verdicts) {
		if v.Verdict == core.Flake {
			proof.Verdict = &r.Verdicts[i]
			break
		}
	}
	return proof
}

// Sentence says what a verdict that was read from a history found, and on which revision.
func (v *Verdict) Sentence() string {
	return strings.TrimSpace(fmt.Sprintf("%s said %s %s", v.Source, v.Verdict, strings.Join(v.CauseNames(), " "))) + " on " + v.Revision.Name()
}
