// Package rules finds, in the trace of a test, the patterns that make it flaky and those that protect it.
//
// Each rule is one file, named after its id, with a fixture of that name in testdata. The rules serve every
// language: they see effects and marks, and take the few words that differ from the test's ir.Dialect.
// docs/rules.md is generated from them, and says how to add one.
package rules

import (
	"strings"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/analysis/state"
	"neuroflake/internal/core"
)

// Kind says what a rule's matches mean for a test.
type Kind string

// The kinds of rule.
const (
	Hazard    Kind = "hazard"    // A pattern known to make tests flaky.
	Safeguard Kind = "safeguard" // A pattern known to prevent that.
	Usage     Kind = "usage"     // The use of a family of APIs, harmless in itself.
)

// Rule is one pattern. Its texts may hold a {placeholder}; see Worded.
type Rule struct {
	ID    string
	Kind  Kind
	Class core.Class // Empty when it points to no single one.
	// Definite marks a hazard that its repair removes: a match is reported as a finding, and puts its test at risk.
	// Other hazards only rank. A single match declines it with onlyRanks.
	Definite bool

	Summary string // Why the pattern matters.
	Fix     string // The usual repair of a hazard.
	// message follows the name of the matching operation. The match's state and assertion are added to it.
	message string

	Prior Prior

	// A rule sets those of the following that it needs. Each is called once for everything of its kind in a trace.

	// effects selects the events for onEvent. Without that function, each of those events is a match.
	effects []library.Effect
	onEvent func(*pass, *flow.Event, flow.Ahead)
	// onStart gets the events with which the body starts concurrent work.
	onStart     func(*pass, *flow.Event, flow.Ahead)
	onTask      func(*pass, *flow.Task, *flow.Event)
	onWork      func(*pass, *flow.Work)
	onAssertion func(*pass, *flow.Assertion)
	// onComparison gets the assertions whose outcome can depend on an order.
	onComparison func(*pass, *comparison)
	onLeak       func(*pass, *state.Access)
	onDependency func(*pass, *state.Dependency)
	onResource   func(*pass, *state.Resource)
	// onTrace is for a rule that the others do not fit.
	onTrace func(*pass)
}

// Prior is what the model believes of a rule before it has seen data.
type Prior struct {
	// Risk is what a match in any scope adds to the log-odds, and InCallee what one in the code under test adds.
	Risk, InCallee float64
	// OftenHarmless keeps a hazard out of the model's total of those that were traced to something that can fail.
	OftenHarmless bool
}

// The usual priors, chosen by validation within training folds. Timing
// hazards need little, since they come with many usages and keywords.
const (
	// replacedRisk is for the waits that a repair replaces, and remedyRisk for what it puts in their place.
	// Together they outweigh the usages and keywords that it brings along.
	replacedRisk = 0.8
	remedyRisk   = -0.7
	// pollutionRisk is half of orderRisk, as the values that tests leave are not compared with those that others need.
	pollutionRisk   = 0.8
	waitRisk        = 0.3
	concurrencyRisk = 0.2
	timeRisk        = 0.15
	orderRisk       = 1.6
	stateRisk       = 0.5
	// hintRisk is for a sign of trouble that could not be traced to an assertion of this test.
	hintRisk = 0.35
)

// Repairs that several rules share.
const (
	awaitCondition = "Wait for the condition itself (a latch, a future or {polling library}) with a generous limit."
	ignoreOrder    = "Sort first, assert without regard to order, or use a collection that keeps its order."
	compareTrees   = "Parse both sides and compare the trees ({tree comparisons}), or fix the order of the members."
	restoreState   = "Restore the old value in teardown or a {cleanup block}, or give each test its own instance."
)

// Worded returns a rule's text with each {placeholder} replaced by a language's term for it.
func Worded(text string, dialect ir.Dialect) string {
	before, rest, found := strings.Cut(text, "{")
	if own, ok := dialect.(interface{ Rephrase(string) string }); ok { // It has other words for threads, latches and the like.
		before = own.Rephrase(before)
	}
	if !found {
		return before
	}
	placeholder, after, _ := strings.Cut(rest, "}")
	return before + dialect.Term(placeholder) + Worded(after, dialect)
}
