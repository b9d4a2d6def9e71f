package state

import (
	"slices"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/core"
)

// The doubts about a dependency. Like those about an access, they are judgements.
const (
	sideEffect          = 0.8 // The code under test writes for its own ends.
	perhapsAnotherEntry = 0.35
	perhapsUncommitted  = 0.5
	onlySways           = 0.7
	onlySteers          = 0.35
	// sameSetUp is for a value that the test's own fixtures set as well.
	sameSetUp = 0.3
	// toleratesMore is for an entry that is added, when the test looks for no exact number of them.
	toleratesMore = 0.3
	cancelsOut    = 0.35
	inFixedOrder  = 0.3
	// readByAll is for a setting that the depths of the code consult for more than maxSwayed tests. Few of those care.
	readByAll = 0.35
	maxSwayed = 20
	// maxVictims bounds the readers of any other state. A suite in which more could be polluted would hardly ever pass.
	maxVictims = 100
	// maxPassersBy bounds the tests that may come upon a state indirectly, before it is Widespread.
	maxPassersBy = 15
	// sure is the least strength of a dependency that is Sure.
	sure = 0.4
)

// overlap is a key whose writers a read may notice, and how surely.
type overlap struct {
	key    key
	factor float32
}

func overlapsOf(r *read) []overlap {
	switch {
	case r.key == variable:
		return []overlap{{variable, 1}}
	case r.key == contents && r.part == nil && r.expects != presence:
		return []overlap{{anyKey, 1}, {anyField, perhapsAnotherEntry}}
	case r.key == contents:
		return []overlap{{anyKey, 1}}
	case r.key == anEntry && r.root.kind == settingRoot:
		return nil
	case r.key == anEntry:
		return []overlap{{anyKey, perhapsAnotherEntry}}
	case r.root.kind == settingRoot:
		return []overlap{{r.key, 1}}
	}
	return []overlap{{r.key, 1}, {contents, 1}, {anEntry, perhapsAnotherEntry}}
}

// appendDependencies adds the surest dependency of a read on other tests, and that on the test's own earlier run.
func (a *Analysis) appendDependencies(all []Dependency, index int, r *read) []Dependency {
	test := &a.tests[index]
	others := Dependency{Access: r.Access, Assertion: r.assertion}
	others.Strength = 0
	own := others
	own.Role = SelfPolluter
	for _, o := range overlapsOf(r) {
		s := State{r.root, r.part, o.key}
		if all := (audience{State: r.State(), module: test.Class.File.Module}); r.onlySwayedBySetting() && a.swayed[all] > maxSwayed || a.readers[all] > maxVictims {
			o.factor *= readByAll
		}
		a.blameOthers(&others, index, r, s, o.factor)
		a.blameItself(&own, index, r, s, o.factor)
	}
	others.Sure = others.Strength >= sure && (others.Role != Brittle || a.isSurelyBrittle(r, test, others.Writer))
	others.Widespread = !r.State().IsMock() && r.isIndirect() && a.passersBy[r.neighbourhood(test)] > maxPassersBy
	own.Sure = own.Strength >= sure && test.Class.Name != "" // A bare method's teardown was not given.
	if others.Strength >= flow.Faintest {
		all = append(all, others)
	}
	// One finding is enough for one fault.
	if own.Sure && !others.Sure || own.Strength >= flow.Faintest && others.Strength == 0 {
		all = append(all, own)
	}
	return all
}

// isSurelyBrittle doubts that a test needs a field which only another class sets. Mostly, the code does without it, or a framework sets it.
func (a *Analysis) isSurelyBrittle(r *read, test, writer *ir.Test) bool {
	return writer.Class == test.Class || r.key != variable || r.reach == isAsserted || r.calls == 0 || a.survey[r.State().Field()].fromMachine
}

// blameOthers adds to a dependency the other tests that leave a state changed: those of the test's class, then those of its module.
func (a *Analysis) blameOthers(d *Dependency, index int, r *read, s State, factor float32) {
	test := &a.tests[index]
	ofClass, ofModule := a.writers[audience{State: s, class: test.Class}], a.writers[audience{State: s, module: test.Class.File.Module}]
	for _, list := range []*writers{ofClass, ofModule} {
		if list == nil || list == ofModule && r.afterClassSetUp {
			continue
		}
		for _, w := range list.surest {
			strength := factor * a.exposure(index, r, w) * conflict(r, w.write)
			if strength > d.Strength {
				d.Strength, d.Role, d.Writer = strength, a.roleOf(r, w.write), &a.tests[w.test]
				d.Root = rootOf(w.write, list.several || ofModule != nil && ofModule.several)
			}
			if strength > 0 && len(d.Writers) < maxSuspects && !slices.Contains(d.Writers, w.test) {
				d.Writers = append(d.Writers, w.test)
			}
		}
	}
}

// exposure returns how likely another test's write is to come before a read, and to be news to the reader.
func (a *Analysis) exposure(index int, r *read, w writer) float32 {
	test := &a.tests[index]
	isSibling := a.tests[w.test].Class == test.Class
	switch {
	case w.test == index || isSibling && (w.Phase == flow.ClassSetUp || r.Phase == flow.ClassSetUp):
		return 0
	case isSibling && test.Isolation.Ordered:
		return inFixedOrder
	case w.Phase < flow.Body && (w.change == sets || w.change == latches) && !r.State().IsMock() && a.outcomes[index].makes(w.write):
		return sameSetUp
	}
	return 1
}

func (a *Analysis) blameItself(d *Dependency, index int, r *read, s State, factor float32) {
	ofModule := a.writers[audience{State: s, module: a.tests[index].Class.File.Module}]
	for i := range a.outcomes[index].leaks {
		w := &a.outcomes[index].leaks[i]
		if r.Phase == flow.ClassSetUp || w.Phase == flow.ClassSetUp || w.change == latches || !slices.Contains(w.headings(), s) {
			continue
		}
		strength := factor * conflict(r, w)
		// As when a test restarts its class's server, or its set-up makes the same change before each run.
		if w.change == sets && (r.afterClassSetUp && w.given.constant == nil || w.Phase == flow.SetUp) {
			strength *= sameSetUp
		}
		if strength > d.Strength {
			d.Strength, d.Root = strength, rootOf(w, ofModule != nil && ofModule.several)
		}
	}
}

func (r *read) onlySwayedBySetting() bool {
	return r.State().IsSetting() && r.reach != isAsserted && r.calls > 1
}

func (r *read) isIndirect() bool { return r.calls > 1 || r.reach != isAsserted }

// neighbourhood is all that is reached from one static field or, for any other state, its own object.
func (r *read) neighbourhood(test *ir.Test) audience {
	all := audience{State: State{root: r.root, part: r.part}, module: test.Class.File.Module}
	switch r.root.kind {
	case staticRoot:
		all.part = nil
	case settingRoot, fileRoot:
		all.key = r.key
	}
	return all
}

// makes reports whether the test leaves the same change behind, by the same code.
func (o *outcome) makes(w *write) bool {
	return slices.ContainsFunc(o.leaks, func(own write) bool { return own.At.Op() == w.At.Op() && own.State() == w.State() })
}

// conflict returns how likely a write is to change what the test makes of a read.
func conflict(r *read, w *write) float32 {
	if w.change == latches && !w.chosen && !r.mustBeFirst {
		return 0
	}
	strength := r.Strength * w.weight()
	if r.reach == steersCode {
		strength *= onlySteers
	} else if r.reach == swaysAssertion || r.reach == raisesError && r.calls > 0 && !r.needed {
		strength *= onlySways
	}
	if r.inEntry && !w.inEntry {
		strength *= perhapsAnotherEntry
	}
	if r.mayCancelOut(w) {
		strength *= cancelsOut
	}
	isSameEntry := r.key == w.key && r.key.isLiteral() && w.change != counts
	grows := w.change != sets && w.change != latches || w.key != variable && w.key != contents
	isTolerated := r.expects == presence && w.change != depletes || r.reach != isAsserted && (w.change == counts || !w.chosen)
	if grows && !isSameEntry && isTolerated {
		strength *= toleratesMore
	}
	return strength
}

// mayCancelOut recognises a count, a zone or a locale that goes into what is expected as well, as it mostly does unless that is a literal.
func (r *read) mayCancelOut(w *write) bool {
	if r.State().IsSetting() && r.key == variable {
		return r.twice || r.expects == someValue
	}
	return r.reach == isAsserted && r.expects == someValue && (w.change == counts && w.root.kind == staticRoot || w.root.inSessions)
}

// roleOf tells a test that needs a write from one that suffers from it: the first reads what has no value of its own, and expects one.
func (a *Analysis) roleOf(r *read, w *write) Role {
	field := r.State().Field()
	switch {
	case r.expects == absence || r.filled || r.afterClassSetUp || w.change >= counts || r.root.kind == mockRoot:
	case r.key == variable && field != nil:
		first := a.survey[field]
		if first.fromMachine || !first.initialised && (r.expects == presence || r.needed) {
			return Brittle
		}
	case r.key.isLiteral() && (r.expects == presence || r.needed):
		return Brittle
	}
	return Victim
}

// rootOf returns the place in test code that makes a change. When there are several, the field is what they have in common.
func rootOf(w *write, several bool) core.Span {
	if field := w.State().Field(); several && field != nil && field.NameEnd > 0 {
		return field.Span()
	}
	return w.At.Span()
}
