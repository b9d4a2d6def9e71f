package rules

import (
	"cmp"
	"path"
	"strconv"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/state"
	"neuroflake/internal/core"
)

// match is one place where a rule's pattern holds. A rule makes one with an at… function, and reports it.
type match struct {
	flow.Moment
	// root is the code to change, when that is not At itself.
	root *flow.Site
	// assertion is the one at risk, if the rule knows it.
	assertion *flow.Site
	// rootSpan stands in for root when that is no operation of the test's run.
	rootSpan core.Span
	// state is the shared state concerned, if any, and polluters holds the indices of other tests that change it.
	state     state.State
	polluters []int
	// isWeighed is set when the strength already allows for the test's wiring.
	isWeighed bool
	// subject begins the message in place of the operation.
	subject string
	// isRepeat marks a match that is only one more place of another. It is listed in findings, but adds nothing to a fact.
	isRepeat bool
	// doubtful keeps a match of a Definite rule from being definite itself.
	doubtful bool
	// wording, if set, takes the place of the rule's message.
	wording string

	rule *Rule
}

func atEvent(e *flow.Event) match { return match{Moment: e.Moment, isRepeat: e.Repeat} }

// atOrigin places a match where a mark arose, and names the assertion that the mark reached.
func atOrigin(m flow.Mark, weight float32, reached *flow.Assertion) match {
	return match{Moment: flow.Moment{At: m.Origin, Strength: m.Strength * weight * reached.Strength, Phase: reached.Phase}, assertion: reached.At}
}

// weighted returns the match weakened by a doubt.
func (m match) weighted(factor float32) match {
	m.Strength *= factor
	return m
}

// onlyRanks returns the match as one that is too doubtful to be definite, whatever its rule says.
func (m match) onlyRanks() match {
	m.doubtful = true
	return m
}

func (m *match) isDefinite() bool { return m.rule.Definite && !m.doubtful }

// before returns the match with the assertion that follows it.
func (m match) before(assertion *flow.Event) match {
	m.assertion = assertion.At
	return m
}

// causedBy returns the match with its root cause.
func (m match) causedBy(root *flow.Site) match {
	m.root = root
	return m
}

// report records a match of the current rule.
func (p *pass) report(m match) {
	m = p.tempered(m)
	if !m.isWeighed {
		m.Strength = min(1, m.Strength*p.shared.Wiring.Weigh(m.At))
	}
	if m.Strength < flow.Faintest {
		return
	}
	m.rule = p.rule
	if !m.isRepeat {
		p.count(&m)
	}
	if m.rule.Kind == Hazard {
		p.hazards = append(p.hazards, m)
	}
}

// reportIfChecked reports the source of a kind of data, if it reaches an assertion that looks at its value.
// That alone is no fault, so the match only ranks.
func (p *pass) reportIfChecked(a *flow.Assertion, kind flow.Kinds) {
	if source, ok := a.Input.Find(kind); ok && !a.ChecksShapeOnly() {
		p.report(atOrigin(source, 1, a).onlyRanks())
	}
}

// String says in one clause what was found.
func (m *match) String() string {
	at := m.At.Innermost()
	message := Worded(cmp.Or(m.wording, m.rule.message), m.At.File().Dialect)
	if m.subject != "" {
		message = m.subject + " " + message
	} else {
		message = at.String() + " " + message
	}
	if shared := m.state.String(); shared != "" && m.subject == "" {
		message += " " + shared
	}
	if m.assertion == nil {
		return message
	}
	assertion := m.assertion.Outermost()
	line := strconv.Itoa(int(assertion.Op().Line))
	if assertion.File() != at.File() || m.subject != "" {
		return message + " at " + path.Base(assertion.File().Path) + ":" + line
	}
	return message + " on line " + line
}
