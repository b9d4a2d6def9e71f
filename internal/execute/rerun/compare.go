package rerun

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"neuroflake/internal/core"
)

const (
	// A comparison is looked at after every round, and a test meets about ten, hence the low levels.
	// Six failures in six, against none in eight, are strong.
	strongLevel   = 0.0005
	moderateLevel = 0.003
	maxRounds     = 16
	// settledAfter is the length of a streak alone after which no condition could look worse.
	settledAfter = 5
)

// fisher returns the chance that the treated runs get this many of the hits, or more, if treatment makes no difference.
func fisher(treatedHits, treatedRuns, controlHits, controlRuns int) float64 {
	choose := func(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }
	hits, p := treatedHits+controlHits, 0.0
	for k := treatedHits; k <= min(hits, treatedRuns); k++ {
		p += math.Exp(choose(treatedRuns, k) + choose(controlRuns, hits-k) - choose(treatedRuns+controlRuns, hits))
	}
	return min(p, 1)
}

// baseline counts the sought results among all runs alone.
func (q *inquiry) baseline() (hits, runs int) {
	for _, status := range q.t.alone {
		if status == q.sought {
			hits++
		}
	}
	return hits, len(q.t.alone)
}

// settled reports whether the sought result has become the rule alone.
func (q *inquiry) settled() bool {
	recent := q.t.alone[max(0, len(q.t.alone)-settledAfter):]
	return len(recent) == settledAfter && !slices.ContainsFunc(recent, func(s core.Outcome) bool { return s != q.sought })
}

// screen tries a condition a few times, and compares it properly if it looks different from the runs alone.
func (q *inquiry) screen(ctx context.Context, c, control condition, trials int) {
	aloneHits, aloneRuns := q.baseline()
	for trial := 0; !q.finished(); trial++ {
		row := *q.t.row(c.experiment, c.name)
		hits := tally{row.Runs - row.Failures, row.Failures}.of(q.sought)
		// A test that also does it alone needs a few runs to stand out.
		looksWorse, enough := hits*aloneRuns > aloneHits*row.Runs, aloneHits == 0 || row.Runs >= 3
		if looksWorse && enough {
			q.confirm(ctx, c, control, Finding{})
			return
		}
		if trial >= trials && !looksWorse || q.try(ctx, c).runs() == 0 {
			return
		}
	}
}

// confirm compares a condition with its control on fresh runs, since those that drew attention to it
// were picked for being odd. It adds the finding, and reports true, if the difference is too clear for chance.
func (q *inquiry) confirm(ctx context.Context, c, control condition, finding Finding) bool {
	if q.settled() {
		return false
	}
	var treated, controls tally
	random := rand.New(rand.NewPCG(uint64(q.Seed), 1))
	for round := 1; round <= maxRounds && q.err == nil; round++ {
		q.round(ctx, random, c, control, &treated, &controls)
		finding.P = fisher(treated.of(q.sought), treated.runs(), controls.of(q.sought), controls.runs())
		switch {
		case round >= 4 && finding.P <= strongLevel:
			finding.Strength = Strong
		case round == maxRounds && finding.P <= moderateLevel:
			finding.Strength = Moderate
		case round >= 4 && finding.P > 0.6 || round >= 8 && finding.P > 0.25:
			return false
		default:
			continue
		}
		finding.Cause, finding.Reproduce = c.experiment, q.reproduce(q.t, c)
		finding.Evidence = fmt.Sprintf("%s %d of %d runs %s, against %d of %d %s", q.sought, treated.of(q.sought), treated.runs(), c.name,
			controls.of(q.sought), controls.runs(), strings.Replace(control.name, controlName, Alone, 1))
		q.t.addFinding(finding, c.name)
		return true
	}
	return false
}

// round runs a condition and as many controls, or one more. Their order and number are
// random, so that neither a drift nor a test that fails every third time favours one side.
func (q *inquiry) round(ctx context.Context, random *rand.Rand, c, control condition, treated, controls *tally) {
	sides := slices.Repeat([]condition{control}, max(c.copies, 1)+random.IntN(2))
	sides = slices.Insert(sides, random.IntN(len(sides)+1), c)
	for _, side := range sides {
		total := controls
		if side.name == c.name {
			total = treated
		}
		counted := q.try(ctx, side)
		total.passes += counted.passes
		total.failures += counted.failures
	}
}
