package history

import (
	"hash/maphash"

	"neuroflake/internal/core"
	"neuroflake/internal/track/testreport"
)

// testCounter counts distinct tests by outcome. It knows a test by a 64-bit hash,
// since a million keys would take ten times the memory.
type testCounter struct {
	seed     maphash.Seed
	outcomes map[uint64]outcomeSet
	// pending are the attempts of a report that may yet be discarded.
	pending []countedAttempt
}

type countedAttempt struct {
	test    uint64
	outcome outcomeSet
}

// outcomeSet has a bit for each of attemptOutcomes.
type outcomeSet uint8

var attemptOutcomes = [...]core.Outcome{core.Passed, core.Failed, core.Errored, core.Skipped}

func (c *testCounter) note(key Key, attempts []testreport.Attempt) {
	test := maphash.Comparable(c.seed, key)
	for _, attempt := range attempts {
		for bit, outcome := range attemptOutcomes {
			if outcome == attempt.Outcome {
				c.pending = append(c.pending, countedAttempt{test, 1 << bit})
			}
		}
	}
}

func (c *testCounter) keep() {
	for _, attempt := range c.pending {
		c.outcomes[attempt.test] |= attempt.outcome
	}
	c.discard()
}

func (c *testCounter) discard() { c.pending = c.pending[:0] }

func (c *testCounter) counts() testreport.Counts {
	var counts testreport.Counts
	for _, set := range c.outcomes {
		overall := core.Skipped
		for bit, outcome := range attemptOutcomes {
			if set&(1<<bit) != 0 {
				overall = overall.And(outcome)
			}
		}
		counts.Add(overall)
	}
	return counts
}
