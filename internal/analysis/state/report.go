package state

import (
	"slices"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/core"
)

// Report is what one test shares with others.
type Report struct {
	Dependencies []Dependency
	// Leaks holds the changes that the test leaves behind, of state that can decide some test.
	Leaks []Access
	// Restored is the last change that the test undoes, or nil.
	Restored *Access
	// Reads holds those of static fields that can change.
	Reads     []Access
	Resources []Resource
	Wiring    Wiring
}

// Role is the part that a test plays in an order dependency.
type Role uint8

// The roles.
const (
	Victim       Role = iota // It fails after another test.
	Brittle                  // It fails unless another test has run.
	SelfPolluter             // It fails when it runs a second time.
)

// Dependency is a read that can fail a test, and that no reset shields from what tests leave behind.
type Dependency struct {
	// Access is the read. Its strength is that of the whole dependency.
	Access
	Role Role
	// Assertion is where the test would fail.
	Assertion *flow.Site
	// Root is the write that is to blame or, when there are several, the field.
	Root core.Span
	// Writer is the other test that is most surely to blame, and Writers holds the indices of the likeliest few.
	Writer  *ir.Test
	Writers []int
	// Sure is set when every step from the write to the failure was seen.
	Sure bool
}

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
	// sure is the least strength of a dependency that is Sure.
	sure = 0.4
)

// Report returns what the test at the given index shares.
func (a *Analysis) Report(test int) *Report {
	o, module := &a.outcomes[test], a.tests[test].Class.File.Module
	report := &Report{Restored: o.restored, Resources: o.resources, Wiring: o.wiring}
	for i := range o.leaks {
		w := &o.leaks[i]
		// Libraries read settings, and classes that were not given read their own state, unseen.
		isUnseen := w.root.kind == settingRoot || w.root.kind == foreignRoot || w.root.kind == mockRoot
		if w.change == latches && !w.chosen {
			continue
		}
		if isUnseen || a.observed[audience{State: State{root: w.root, part: w.part}, module: module}] && (w.Phase == flow.Body || !isTestField(w.State())) {
			leak := w.Access
			leak.Strength = w.weight()
			report.Leaks = append(report.Leaks, leak)
		}
	}
	for i := range o.reads {
		r := &o.reads[i]
		if r.root.kind == staticRoot && (r.key == variable || a.writers[audience{State: State{r.root, r.part, anyKey}, module: module}] != nil) {
			report.Reads = append(report.Reads, r.Access)
		}
		if r.reach != unused {
			report.Dependencies = a.appendDependencies(report.Dependencies, test, r)
		}
	}
	return report
}

func isTestField(s State) bool {
	return s.root.kind == instanceRoot || s.root.field != nil && s.root.field.Class.File.TestCode
}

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
	others, own := Dependency{Access: r.Access, Assertion: r.assertion}, Dependency{Access: r.Access, Assertion: r.assertion, Role: SelfPolluter}
	others.Strength, own.Strength = 0, 0
	for _, o := range overlapsOf(r) {
		s := State{r.root, r.part, o.key}
		ofModule := a.writers[audience{State: s, module: test.Class.File.Module}]
		lists := []*writers{a.writers[audience{State: s, class: test.Class}], ofModule}
		for _, list := range lists {
			if list == nil || list == ofModule && r.afterClassSetUp {
				continue
			}
			for _, w := range list.surest {
				isSibling := a.tests[w.test].Class == test.Class
				if w.test == index || isSibling && (w.Phase == flow.ClassSetUp || r.Phase == flow.ClassSetUp) {
					continue
				}
				strength := o.factor * conflict(r, w.write)
				if w.Phase < flow.Body && (w.change == sets || w.change == latches) && !r.State().IsMock() && a.outcomes[index].makes(w.write) {
					strength *= sameSetUp
				}
				if isSibling && test.Isolation.Ordered {
					strength *= inFixedOrder
				}
				if strength == 0 {
					continue
				}
				if strength > others.Strength {
					others.Strength, others.Root, others.Role = strength, rootOf(w.write, list.several || ofModule != nil && ofModule.several), a.roleOf(r, w.write)
					others.Writer = &a.tests[w.test]
				}
				if len(others.Writers) < maxSuspects && !slices.Contains(others.Writers, w.test) {
					others.Writers = append(others.Writers, w.test)
				}
			}
		}
		for i := range a.outcomes[index].leaks {
			w := &a.outcomes[index].leaks[i]
			if r.Phase != flow.ClassSetUp && w.Phase != flow.ClassSetUp && w.change != latches && slices.Contains(w.headings(), s) {
				if strength := o.factor * conflict(r, w); strength > own.Strength {
					own.Strength, own.Root = strength, rootOf(w, ofModule != nil && ofModule.several)
				}
			}
		}
	}
	others.Sure = others.Strength >= sure
	own.Sure = own.Strength >= sure && test.Class.Name != "" // A bare method's teardown was not given.
	if others.Sure || !own.Sure && others.Strength > 0 {
		own.Strength = 0 // One finding is enough for one fault.
	}
	for _, d := range []Dependency{others, own} {
		if d.Strength >= flow.Faintest {
			all = append(all, d)
		}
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
