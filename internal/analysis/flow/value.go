package flow

import (
	"slices"

	"neuroflake/internal/analysis/ir"
)

// markKind is one thing that can be known about a value.
type markKind uint8

const (
	// Unspecified order.
	hashed  markKind = iota // A container whose order is unspecified.
	element                 // One element of it, inside a loop over all.
	order                   // A sequence or text that inherited that order.
	serialized
	// Time and chance.
	clock
	elapsed
	zone
	fileTime
	random
	// What literals look like.
	composite // Several entries in a fixed order.
	objectText
	remoteAddress
	fixedPath
	portNumber
	// What a value is, as opposed to what it was made from.
	temporary
	duration
	ordered
	fixedClock
	thread
	pending
	threadSafe
	mock
	subject // The object of a fluent assertion.
	shared  // Static state, or part of it.
	own     // The receiver of the current method, or part of it.
)

// kinds is a set of markKind.
type kinds uint32

const (
	orderKinds kinds = 1<<hashed | 1<<element | 1<<order | 1<<serialized | 1<<composite | 1<<objectText
	dataKinds  kinds = 1<<clock | 1<<elapsed | 1<<zone | 1<<fileTime | 1<<random | 1<<remoteAddress | 1<<fixedPath | 1<<portNumber | 1<<temporary
	partKinds  kinds = 1<<shared | 1<<own
	allKinds         = ^kinds(0)
)

// faintest is the strength below which a mark or an effect is forgotten. With
// the decay at each call, it bounds how far anything travels.
const faintest = 0.1

// mark is a belief about a value, with the place where it arose.
type mark struct {
	origin   *site
	strength float32
	kind     markKind
}

// value holds at most one mark of each kind. It is never changed in place.
type value []mark

func (v value) find(kind markKind) (mark, bool) {
	for _, m := range v {
		if m.kind == kind {
			return m, true
		}
	}
	return mark{}, false
}

func (v value) has(kind markKind) bool {
	_, ok := v.find(kind)
	return ok
}

// with returns v with m, unless it has a stronger mark of that kind.
func (v value) with(m mark) value {
	if m.strength < faintest {
		return v
	}
	for i, old := range v {
		if old.kind == m.kind {
			if old.strength >= m.strength {
				return v
			}
			v = slices.Clone(v)
			v[i] = m
			return v
		}
	}
	return append(slices.Clip(v), m)
}

// merge returns v with those marks of other that are in keep, weakened by factor.
func (v value) merge(other value, keep kinds, factor float32) value {
	if len(v) == 0 && factor == 1 {
		return other.only(keep)
	}
	for _, m := range other {
		if keep&(1<<m.kind) != 0 {
			m.strength *= factor
			v = v.with(m)
		}
	}
	return v
}

func (v value) only(keep kinds) value {
	unwanted := func(m mark) bool { return keep&(1<<m.kind) == 0 }
	if !slices.ContainsFunc(v, unwanted) {
		return v
	}
	return slices.DeleteFunc(slices.Clone(v), unwanted)
}

// turned returns v with each mark of a kind in from changed to the kind to.
func (v value) turned(from kinds, to markKind) value {
	result := v.only(^from)
	for _, m := range v {
		if from&(1<<m.kind) != 0 {
			m.kind = to
			result = result.with(m)
		}
	}
	return result
}

// site is an operation, with the calls that lead to it and from it.
type site struct {
	method *ir.Method
	op     *ir.Op
	index  ir.Ref // Of op within method.
	caller *site  // The call that entered method, when method was run in place.
	inner  *site  // Where the matter continues, when op calls a summarised method.
	state  state  // For a shared mark: which state.
}

func (s *site) innermost() *site {
	for s.inner != nil {
		s = s.inner
	}
	return s
}

// describe names an operation as the source would, without any local's name.
func (s *site) describe() string {
	name, link := ir.SimpleName(s.method.NameOf(s.op)), s.method.Link(s.op)
	switch s.op.Kind {
	case ir.New:
		return "new " + name + "()"
	case ir.Call:
		if link.Owner != "" {
			return link.Owner + "." + name + "()"
		}
		return name + "()"
	case ir.Text:
		return "a literal"
	case ir.Element:
		return "a loop"
	case ir.Write:
		return "an assignment"
	case ir.Local, ir.Parameter:
		return "a " + link.Type.Name
	}
	return name
}
