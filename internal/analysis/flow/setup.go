package flow

import (
	"encoding/binary"
	"slices"

	"neuroflake/internal/analysis/ir"
)

// maxSharedFields is how many of the fields that one fixture sets are set for every test. It is
// a judgement, above what a hand-written class has; without it, a class costs its fields times its tests.
const maxSharedFields = 64

// largeSetUp is a fixture that sets too many fields to run whole for each test.
type largeSetUp struct {
	// shared runs for every test. It keeps one assignment of each form, so that a hazard in
	// any of them, such as a fixed port, is still seen by tests that do not read its field.
	shared *ir.Method
	// onDemand holds the other assignments. Each runs when a test first uses its field.
	onDemand map[*ir.Field]*ir.Method
}

// startedSetUp is a largeSetUp that the current test has run, and the phase in which it did.
type startedSetUp struct {
	*largeSetUp
	phase Phase
}

func (a *Analysis) splitLargeSetUps() {
	a.largeSetUps = map[*ir.Method]*largeSetUp{}
	var previous *ir.Fixtures
	for i := range a.tests {
		fixtures := a.tests[i].Fixtures
		if fixtures == previous {
			continue
		}
		previous = fixtures
		for _, method := range slices.Concat(fixtures.BeforeAll, fixtures.BeforeEach) {
			if _, seen := a.largeSetUps[method]; !seen && len(method.Ops) > maxSharedFields {
				a.largeSetUps[method] = split(method)
			}
		}
	}
}

// split returns nil for a fixture that is small enough.
func split(method *ir.Method) *largeSetUp {
	assignments := method.Assignments()
	if len(assignments) <= maxSharedFields {
		return nil
	}
	uses := fieldUses(method)
	setUp := &largeSetUp{onDemand: map[*ir.Field]*ir.Method{}}
	forms := map[string]bool{}
	var shared []ir.Ref
	next := ir.Ref(0)
	for _, a := range assignments {
		// A framework's field acts without being read, and one that the fixture goes on to use must keep its place.
		if a.Field.Managed || uses[a.Field] > 1 {
			continue
		}
		if form := formOf(method, a); !forms[form] && len(forms) < maxSharedFields {
			forms[form] = true
			continue
		}
		setUp.onDemand[a.Field] = method.Part(appendRange(nil, a.First, a.Write+1))
		shared, next = appendRange(shared, next, a.First), a.Write+1
	}
	setUp.shared = method.Part(appendRange(shared, next, ir.Ref(len(method.Ops))))
	return setUp
}

func fieldUses(method *ir.Method) map[*ir.Field]int {
	uses := map[*ir.Field]int{}
	for i := range method.Ops {
		uses[method.Link(&method.Ops[i]).Field]++
	}
	return uses
}

func appendRange(refs []ir.Ref, from, upTo ir.Ref) []ir.Ref {
	for ref := from; ref < upTo; ref++ {
		refs = append(refs, ref)
	}
	return refs
}

// formOf returns the same text for assignments that differ only in their field, and in literals of the same kind.
func formOf(method *ir.Method, a ir.Assignment) string {
	var form []byte
	f := frame{machine: &machine{}, method: method}
	for ref := a.First; ref < a.Write; ref++ {
		op := &method.Ops[ref]
		detail := uint64(op.Name)
		switch {
		case ref == method.Ops[a.Write].Target:
			continue
		case op.Kind == ir.Text || op.Kind == ir.Number:
			detail = 0
			for _, m := range f.literal(method.Class.File, op) {
				detail |= uint64(m.Kind)
			}
		}
		form = binary.LittleEndian.AppendUint64(append(form, byte(op.Kind)), detail)
	}
	return string(form)
}

// runFixture runs a fixture, or the part of a large one that all tests share.
func (m *machine) runFixture(method *ir.Method) {
	if setUp := m.largeSetUps[method]; setUp != nil && m.phase < Body {
		for field := range m.fields {
			if setUp.onDemand[field] != nil {
				delete(m.fields, field) // This fixture's value replaces that of an earlier one.
			}
		}
		m.started, method = append(m.started, startedSetUp{setUp, m.phase}), setUp.shared
	}
	m.run(frame{method: method})
}

// fieldValue returns what is known of a field, after running its assignment if that was put off.
func (m *machine) fieldValue(field *ir.Field) Value {
	if known, ok := m.fields[field]; ok {
		return known
	}
	for _, setUp := range slices.Backward(m.started) {
		if assignment := setUp.onDemand[field]; assignment != nil && m.assignedOnDemand < maxInlinedOps {
			m.assignedOnDemand += len(assignment.Ops)
			m.fields[field] = nil // The assignment names its own field.
			phase, inlined := m.phase, m.inlined
			m.phase, m.inlined = setUp.phase, m.assignedOnDemand
			m.run(frame{method: assignment})
			m.phase, m.inlined = phase, inlined
			return m.fields[field]
		}
	}
	return m.initial[field]
}
