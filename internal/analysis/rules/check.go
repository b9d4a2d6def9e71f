package rules

import (
	"slices"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/analysis/state"
	"neuroflake/internal/core"
)

// Result is what the rules found in one test.
type Result struct {
	// Facts are for the model: one for each rule and scope that has a match.
	Facts []Fact
	// Findings are for people: one for each root cause of a hazard, the strongest first.
	Findings []core.Finding
}

// pass is the state of checking one trace.
type pass struct {
	*flow.Trace
	shared  *state.Report
	rule    *Rule // The one being asked.
	tallies []tally
	hazards []match
	known   *backdrop // Nil until a rule asks for it.
}

// Check applies every rule to a test's trace, and to what it shares. The result does not refer to the trace.
//
// The order of the calls below is that of the facts, and decides which of two equally strong ones is shown.
func Check(trace *flow.Trace, shared *state.Report) Result {
	p := &pass{Trace: trace, shared: shared}
	checked := 0
	for i := range trace.Tasks {
		task := &trace.Tasks[i]
		p.checkAssertions(trace.Assertions[checked:task.AssertionsBefore])
		p.checkTask(task)
		checked = task.AssertionsBefore
	}
	p.checkAssertions(trace.Assertions[checked:])
	p.checkEvents()
	p.checkWorks()
	p.checkState()
	return Result{p.facts(), p.findings()}
}

// The rules by what they ask to see, so that a rule costs nothing in a test that lacks it.
var (
	eventRules      = rulesByEffect()
	startRules      = where(func(r *Rule) bool { return r.onStart != nil })
	taskRules       = where(func(r *Rule) bool { return r.onTask != nil })
	workRules       = where(func(r *Rule) bool { return r.onWork != nil })
	assertionRules  = where(func(r *Rule) bool { return r.onAssertion != nil })
	comparisonRules = where(func(r *Rule) bool { return r.onComparison != nil })
	traceRules      = where(func(r *Rule) bool { return r.onTrace != nil })
)

// where returns the rules that pass a test, usages first: what an operation is comes before what follows from it.
func where(wanted func(*Rule) bool) []*Rule {
	var usages, others []*Rule
	for _, rule := range All {
		switch {
		case !wanted(rule):
		case rule.Kind == Usage:
			usages = append(usages, rule)
		default:
			others = append(others, rule)
		}
	}
	return append(usages, others...)
}

func rulesByEffect() (rules [flow.NumEffects][]*Rule) {
	for effect := range flow.NumEffects {
		rules[effect] = where(func(r *Rule) bool { return slices.Contains(r.effects, effect) })
	}
	return rules
}

func (p *pass) checkAssertions(assertions []flow.Assertion) {
	for i := range assertions {
		assertion := &assertions[i]
		for _, p.rule = range assertionRules {
			p.rule.onAssertion(p, assertion)
		}
		if c := comparisonOf(assertion); c != nil {
			for _, p.rule = range comparisonRules {
				p.rule.onComparison(p, c)
			}
		}
	}
}

func (p *pass) checkTask(task *flow.Task) {
	for i := range task.Events {
		for _, p.rule = range taskRules {
			p.rule.onTask(p, task, &task.Events[i])
		}
	}
}

func (p *pass) checkWorks() {
	works := p.Works()
	for i := range works {
		for _, p.rule = range workRules {
			p.rule.onWork(p, &works[i])
		}
	}
}

func (p *pass) checkEvents() {
	for e, ahead := range p.Events {
		for _, p.rule = range eventRules[e.Effect] {
			if p.rule.onEvent == nil {
				p.report(atEvent(e))
			} else {
				p.rule.onEvent(p, e, ahead)
			}
		}
		if e.Phase == flow.Body && !e.InCallee && (e.Effect == library.Spawns || e.Effect == library.StartsAsync) {
			for _, p.rule = range startRules {
				p.rule.onStart(p, e, ahead)
			}
		}
	}
}
