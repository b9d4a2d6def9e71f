package rerun

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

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
func (l *lab) baseline() (hits, runs int) {
	for _, status := range l.t.alone {
		if status == l.sought {
			hits++
		}
	}
	return hits, len(l.t.alone)
}

// settled reports whether the sought result has become the rule alone.
func (l *lab) settled() bool {
	recent := l.t.alone[max(0, len(l.t.alone)-settledAfter):]
	return len(recent) == settledAfter && !slices.ContainsFunc(recent, func(s core.Outcome) bool { return s != l.sought })
}

// screen tries a condition a few times, and compares it properly if it looks different from the runs alone.
func (l *lab) screen(ctx context.Context, c, control condition, trials int) {
	aloneHits, aloneRuns := l.baseline()
	for trial := 0; !l.finished(); trial++ {
		row := *l.t.row(c.experiment, c.name)
		hits := tally{row.Runs - row.Failures, row.Failures}.of(l.sought)
		// A test that also does it alone needs a few runs to stand out.
		looksWorse, enough := hits*aloneRuns > aloneHits*row.Runs, aloneHits == 0 || row.Runs >= 3
		if looksWorse && enough {
			l.confirm(ctx, c, control, Finding{})
			return
		}
		if trial >= trials && !looksWorse || l.try(ctx, c).runs() == 0 {
			return
		}
	}
}

// confirm compares a condition with its control on fresh runs, since those that drew attention to it
// were picked for being odd. It adds the finding if the difference is too clear for chance.
func (l *lab) confirm(ctx context.Context, c, control condition, finding Finding) {
	if !l.explaining || l.settled() {
		return
	}
	var treated, controls tally
	random := rand.New(rand.NewPCG(uint64(l.Seed), 1))
	for round := 1; round <= maxRounds && l.err == nil; round++ {
		l.round(ctx, random, c, control, &treated, &controls)
		finding.P = fisher(treated.of(l.sought), treated.runs(), controls.of(l.sought), controls.runs())
		switch {
		case round >= 4 && finding.P <= strongLevel:
			finding.Strength = Strong
		case round == maxRounds && finding.P <= moderateLevel:
			finding.Strength = Moderate
		case round >= 4 && finding.P > 0.6 || round >= 8 && finding.P > 0.25:
			return
		default:
			continue
		}
		finding.Cause, finding.Reproduce = l.experiment, l.reproduce(c)
		finding.Evidence = fmt.Sprintf("%s %d of %d runs %s, against %d of %d %s", l.sought, treated.of(l.sought), treated.runs(), c.name,
			controls.of(l.sought), controls.runs(), map[bool]string{true: Alone, false: control.name}[control.name == controlName])
		l.t.addFinding(finding, c.name)
		return
	}
}

// round runs a condition and as many controls, or one more. Their order and number are
// random, so that neither a drift nor a test that fails every third time favours one side.
func (l *lab) round(ctx context.Context, random *rand.Rand, c, control condition, treated, controls *tally) {
	sides := slices.Repeat([]condition{control}, max(c.copies, 1)+random.IntN(2))
	sides = slices.Insert(sides, random.IntN(len(sides)+1), c)
	for _, side := range sides {
		total := controls
		if side.name == c.name {
			total = treated
		}
		counted := l.try(ctx, side)
		total.passes += counted.passes
		total.failures += counted.failures
	}
}
