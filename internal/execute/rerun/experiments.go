package rerun

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

const (
	repeatRounds = 4
	copiesAtOnce = 4
	loadTrials   = 5
	// hashSeeds misses a dependence on the order of two elements once in 256 times.
	hashSeeds = 8
	// maxLastingRuns bounds the runs that show a change to be for good.
	maxLastingRuns = 24
)

// otherZones lie at both ends of the day, so that one of them is always on another date,
// and at an offset that is no whole hour and has summer time.
var otherZones = []string{"Pacific/Kiritimati", "Pacific/Pago_Pago", "America/St_Johns"}

func (s *session) diagnosesAll() bool { return s.Diagnose || len(s.Experiments) > 0 }

// planned returns the experiments that a test gets although it passes alone.
func (s *session) planned(t *subject) []core.Cause {
	switch {
	case s.Experiments != nil:
		return slices.DeleteFunc(core.Causes(), func(cause core.Cause) bool { return !slices.Contains(s.Experiments, cause) })
	case s.Diagnose:
		return core.Causes()
	case len(t.expected()) > 0:
		return t.expected()
	}
	// Without a prediction, try the commonest causes that isolated runs cannot show.
	return []core.Cause{core.EnvLeak, core.Ordering}
}

// probe runs the experiments without which a test cannot be called STABLE or BROKEN.
func (s *session) probe(ctx context.Context, t *subject) {
	if t.unusable != "" || t.cutShort != "" || t.isFlaky() || s.diagnosesAll() {
		return
	}
	causes := s.planned(t)
	if t.isolated.passes == 0 && s.Experiments == nil {
		causes = []core.Cause{core.Ordering}
	}
	if s.experiment(ctx, t, causes, false) {
		t.finishProbe(t.expected())
	}
}

// finishProbe withholds a verdict if the experiment for a required cause went wrong.
func (t *subject) finishProbe(required []core.Cause) {
	t.probed = true
	for _, cause := range required {
		runs, problem := 0, ""
		for _, row := range t.conditions {
			if row.Experiment == cause {
				if runs += row.Runs; problem == "" && !strings.HasPrefix(row.Note, notPossible) {
					problem = row.Note
				}
			}
		}
		if runs == 0 && problem != "" && t.isolated.passes > 0 {
			t.unusable = fmt.Sprintf("passed alone, but the %s experiment was %s", cause, problem)
		}
	}
}

// diagnose runs all experiments on a flake, and on any other test if the user asked.
func (s *session) diagnose(ctx context.Context, t *subject) {
	if t.diagnosed || !t.isFlaky() && (t.unusable != "" || t.cutShort != "" || !s.diagnosesAll()) {
		return
	}
	causes := core.Causes()
	if s.Experiments != nil {
		causes = s.planned(t)
	}
	if t.diagnosed = s.experiment(ctx, t, causes, true); !t.diagnosed {
		return
	}
	t.finishProbe(slices.Concat(t.expected(), s.Experiments))
	if t.isFlaky() && len(t.findings) == 0 && s.Experiments == nil {
		t.findings = []Finding{{Cause: core.Timing, Strength: Guess, Evidence: "only the default guess: no condition made a clear difference"}}
	}
}

// experiment runs the experiments for some causes, and reports whether there was time for them all.
func (s *session) experiment(ctx context.Context, t *subject, causes []core.Cause, explaining bool) (complete bool) {
	steps := map[core.Cause]func(*lab, context.Context){core.EnvLeak: (*lab).repeat, core.Ordering: (*lab).reorder, core.Clock: (*lab).moveClock,
		core.HashOrder: (*lab).shuffleHashes, core.Timing: (*lab).loadCPU, core.DataRace: (*lab).runAtOnce}
	sought := core.Failed
	if t.isolated.passes == 0 {
		sought = core.Passed
	}
	if len(causes) == 0 {
		return true
	}
	s.spend(ctx, t, func(ctx context.Context) {
		for _, cause := range causes {
			l := &lab{session: s, t: t, experiment: cause, explaining: explaining, sought: sought}
			l.lastingChange(ctx)
			if !l.finished() {
				steps[cause](l, ctx)
			}
			l.lastingChange(ctx)
			if ctx.Err() != nil {
				return
			}
			if l.err != nil {
				t.row(cause, "the rest of "+string(cause)).Note = notRun + l.err.Error()
			}
		}
		complete = true
	})
	return complete
}

// lastingChange recognises state that outlives the process, such as a file: alone, the test gave one
// result up to some point, and only the other since. No control can undo that, so the order is the evidence.
func (l *lab) lastingChange(ctx context.Context) {
	t := l.t
	if !l.explaining || t.firstDifferedIn == nil || len(t.findings) > 0 || l.t.unbrokenFrom() == 0 {
		return
	}
	blamed, story := core.EnvLeak, "it was repeated without clean-up"
	if *t.firstDifferedIn == core.Ordering {
		blamed, story = core.Ordering, "it ran with other tests"
	} else if *t.firstDifferedIn != "" && *t.firstDifferedIn != core.EnvLeak || t.alone[0] == core.Failed {
		return
	}
	if blamed != l.experiment {
		return
	}
	via := l.runnerFor(ctx, controlName, 0)
	p := func() float64 { return fisher(t.unbrokenFrom(), t.unbrokenFrom(), 0, len(t.alone)-t.unbrokenFrom()) }
	for via != nil && t.unbrokenFrom() > 0 && p() > strongLevel && len(t.alone)-t.unbrokenFrom() < maxLastingRuns {
		if l.try(ctx, l.control(via)).runs() == 0 {
			return
		}
	}
	if before := t.unbrokenFrom(); before > 0 && l.err == nil {
		finding := Finding{Cause: blamed, Strength: Moderate, P: p()}
		finding.Evidence = fmt.Sprintf("%s %d of %d runs alone until %s, then %s %d in a row: some state outlives the process",
			t.alone[0], before, before, story, t.alone[before], len(t.alone)-before)
		t.addFinding(finding, "")
	}
}

// unbrokenFrom returns where the results alone change, if they change exactly once, and otherwise 0.
func (t *subject) unbrokenFrom() int {
	change := slices.IndexFunc(t.alone, func(s core.Outcome) bool { return s != t.alone[0] })
	if change < 0 || slices.Contains(t.alone[change:], t.alone[0]) {
		return 0
	}
	return change
}

const repeatName = "repeated in one process"

// repeat looks for a round that fails after the first one passed.
func (l *lab) repeat(ctx context.Context) {
	via := l.runnerFor(ctx, repeatName, runner.Repeats)
	if via == nil {
		return
	}
	c := l.condition(repeatName, via, runner.Request{Repeat: repeatRounds})
	for _, result := range l.execute(ctx, c) {
		for round := range repeatRounds {
			c.request.Repeat = round + 1
			status := l.count(c, result, round)
			if status == core.Failed && round > 0 {
				c.name = fmt.Sprintf("in round %d of one process", round+1)
				l.confirmFailure(ctx, c, l.control(via))
			}
			if status != core.Passed {
				return
			}
		}
	}
}

func (l *lab) confirmFailure(ctx context.Context, c, control condition) {
	if l.sought == core.Failed {
		l.confirm(ctx, c, control, Finding{})
	}
}

func (l *lab) moveClock(ctx context.Context) {
	if via := l.runnerFor(ctx, "in another time zone", 0); via != nil {
		for _, zone := range otherZones {
			l.screen(ctx, l.condition("in time zone "+zone, via, runner.Request{Zone: zone}), l.control(via), 1)
		}
	}
	if via := l.runnerFor(ctx, "in another locale", runner.Locales); via != nil {
		for _, locale := range runner.OtherLocales() {
			l.screen(ctx, l.condition("in locale "+locale, via, runner.Request{Locale: locale}), l.control(via), 1)
		}
	}
}

// shuffleHashes looks for a seed that changes the result. Where hashes are random anyway,
// the control is a seed that does not, since runs alone are a mix of both kinds.
func (l *lab) shuffleHashes(ctx context.Context) {
	const name = "in shuffled hash order"
	via := l.runnerFor(ctx, name, runner.HashSeeds)
	if via == nil {
		return
	}
	aloneHits, _ := l.baseline()
	changing, harmless := 0, 0
	for i := 0; i < hashSeeds && !l.finished() && (changing == 0 || aloneHits > 0 && harmless == 0); i++ {
		// Neighbouring seeds make Java's generator start alike.
		seed := 1 + (l.Seed*hashSeeds+i)*2654435761%(1<<31-1)
		switch counted := l.try(ctx, l.condition(name, via, runner.Request{HashSeed: seed})); {
		case counted.runs() == 0:
			return
		case counted.of(l.sought) > 0:
			changing = seed
		default:
			harmless = seed
		}
	}
	seeded := func(seed int) condition {
		return l.condition(fmt.Sprintf("with hash seed %d", seed), via, runner.Request{HashSeed: seed})
	}
	if changing != 0 && aloneHits > 0 && harmless != 0 {
		l.confirm(ctx, seeded(changing), seeded(harmless), Finding{})
	} else if changing != 0 {
		l.confirm(ctx, seeded(changing), l.control(via), Finding{})
	}
}

func (l *lab) underLoad(via runner.Runner) condition {
	c := l.condition("under CPU load", via, runner.Request{})
	c.experiment, c.loaded = core.Timing, true
	return c
}

func (l *lab) loadCPU(ctx context.Context) {
	if via := l.runnerFor(ctx, "under CPU load", 0); via != nil {
		l.screen(ctx, l.underLoad(via), l.control(via), loadTrials)
	}
}

func (l *lab) runAtOnce(ctx context.Context) {
	name := fmt.Sprintf("with %d at once", copiesAtOnce)
	via := l.runnerFor(ctx, name, runner.Concurrent)
	if via == nil {
		return
	}
	c, control := l.condition(name, via, runner.Request{}), l.control(via)
	c.copies = copiesAtOnce
	if l.t.hasFinding(core.Timing) {
		// Copies load the CPU too, so they must do worse than load alone.
		control = l.underLoad(via)
	}
	l.screen(ctx, c, control, 2)
}
