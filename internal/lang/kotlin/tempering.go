package kotlin

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/analysis/rules"
)

// SeldomNamesTypes makes the dialect a state.Untyped.
func (dialect) SeldomNamesTypes() {}

// nearCalls is a judgement: state that changes farther from the test is mostly a library's own registry, which every test fills alike.
const nearCalls = 2

// Temper implements rules.Temperer.
func (dialect) Temper(rule string, m flow.Moment) rules.Tempering {
	var drops bool
	switch at := m.At.Innermost(); rule {
	case "assumed-order": // The standard maps and sets keep their order. Hash tables are followed by other rules.
		drops = true
	case "static-state":
		drops = m.At.InCallee() && (m.Phase != flow.Body || len(m.At.Callers()) > nearCalls)
	case "fixed-sleep", "bounded-wait": // An extension's clean-up is the same for every test that has it.
		drops = m.Phase == flow.TearDown && at.Op().Flags&(ir.Guarded|ir.InLoop) != 0
	case "sleep-before-assertion":
		if isOptional := at != m.At.Outermost() && at.Op().Flags&ir.Guarded != 0; isOptional || letsTimePass(at.Method(), at.Op()) {
			return rules.OnlyRanks
		}
	case "lost-update":
		if at.Method().NameOf(at.Op()) == "set" { // As in counts[i]++, where each worker mostly has its own index.
			return rules.OnlyRanks
		}
	}
	if drops {
		return rules.Dropped
	}
	return rules.Stands
}

// maxTimedOps is more than a timed block has, and keeps the cost linear.
const maxTimedOps = 500

// letsTimePass recognises a sleep that waits for no work: one of under 10 ms, which moves the clock on, or one that blocks in code that is being timed.
func letsTimePass(m *ir.Method, sleep *ir.Op) bool {
	if m.Link(sleep).Owner != "Thread" || sleep.NumOperands != 1 || m.Args(sleep)[0] == ir.None {
		return false
	}
	length := m.Args(sleep)[0]
	if millis := m.Source(length); millis != nil && millis.Kind == ir.Number && len(m.NameOf(millis)) == 1 {
		return true
	}
	// What ends measureTime or withTimeout comes after their block, and stands before it.
	near := m.Ops[length:min(int(length)+maxTimedOps, len(m.Ops))]
	at := slices.Index(near, *sleep)
	return at >= 0 && slices.ContainsFunc(near[at:], func(op ir.Op) bool {
		return op.Kind == ir.Call && op.Start < sleep.Start && (m.Link(&op).Effect == library.ReadsClock || strings.HasPrefix(m.NameOf(&op), "withTimeout"))
	})
}

// Spell implements ir.Speller.
func (dialect) Spell(owner, name string) string {
	switch {
	case owner == boxClass:
		return "a captured variable"
	case owner == takingTurns, owner == onThreads && (name == "launch" || name == "async"):
		return name + "()"
	case owner == onThreads && name == "getMain":
		return "Dispatchers.Main"
	}
	return ""
}

var kotlinWords = strings.NewReplacer(
	"a latch, a future or", "a job, a latch, Awaitility or",
	"Join the thread, or wait on its future,", "Join the thread or the job, or launch it in a scope that waits for it,",
	"starts a thread that", "starts a thread or coroutine that",
	"through a future", "through a Deferred",
	"A mock of static methods", "A mock of an object, of static methods",
	", and mocking the class again throws", "",
	"Close the mock in", "Call unmockkAll(), or close Mockito's mock, in",
	"static state", "the state of an object, a companion or a file",
)

// Rephrase puts Kotlin's words into a rule's text.
func (dialect) Rephrase(text string) string { return kotlinWords.Replace(text) }
