package ir

import (
	"math"
	"slices"
)

// Bounds on the methods that one call may stand for. Past them the call says
// too little about any one target, and following it would cost too much. All three are judgements.
const (
	maxOverloads       = 3
	maxImplementations = 6
	maxCandidates      = 64
)

// Callee is a method that a call may run.
type Callee struct {
	Method    *Method
	Certainty float32
}

// argumentTypes holds the types of a call's first arguments, which tell overloads apart.
type argumentTypes struct {
	count int
	first [2]string
}

// overloads returns the methods of c or its ancestors that best fit a call.
func (c *Class) overloads(name string, args argumentTypes) []*Method {
	var best []*Method
	bestFit := math.MinInt
	for _, class := range c.Lineage {
		for method := range class.ownMethods(name, maxCandidates) {
			fit, ok := method.fit(args)
			if ok && fit > bestFit {
				best, bestFit = best[:0], fit
			}
			if ok && fit == bestFit && len(best) < maxOverloads && !slices.ContainsFunc(best, method.SameSignature) {
				best = append(best, method)
			}
		}
		if name == Constructor && (len(best) > 0 || c.File.Namespace == nil) { // Only Java never inherits one.
			break
		}
	}
	return best
}

func (m *Method) fit(args argumentTypes) (fit int, ok bool) {
	switch {
	case m.Is(AnyArity):
		fit, ok = -1, true
	case m.Is(Variadic):
		fit, ok = -1, args.count >= len(m.Parameters)-1
	default:
		ok = args.count == len(m.Parameters)
	}
	for i, name := range args.first {
		if ok && i < len(m.Parameters) && name != "" && SimpleName(m.Parameters[i]) == name {
			fit += 2
		}
	}
	return fit, ok
}

// SameSignature reports whether one of the two methods would override the other.
func (m *Method) SameSignature(other *Method) bool {
	if m.Is(AnyArity) && other.Is(AnyArity) {
		return m.Name == other.Name
	}
	return m.Name == other.Name && slices.EqualFunc(m.Parameters, other.Parameters, func(a, b string) bool {
		a, b = SimpleName(a), SimpleName(b)
		return a == b || len(a) == 1 || len(b) == 1 // One letter is a type variable.
	})
}

// Override returns the method that runs when m is called on an instance of c.
func (c *Class) Override(m *Method) *Method {
	if m.Is(Static|Private) || m.Name == Constructor || !slices.Contains(c.Lineage, m.Class) {
		return m
	}
	for _, class := range c.Lineage {
		if class == m.Class {
			break
		}
		for candidate := range class.ownMethods(m.Name, len(class.Methods)) {
			if candidate.SameSignature(m) {
				return candidate
			}
		}
	}
	return m
}

// perhapsOverridden is the certainty of each override of a method that has a body of its own. It is a judgement.
// That method keeps its certainty, so a new subclass takes nothing from what is known.
const perhapsOverridden = 0.5

// callees spreads a call over its overloads, the implementations of abstract ones, and the overrides of the others.
func callees(receiver *Class, overloads []*Method, isExact bool) []Callee {
	var found []Callee
	for _, method := range overloads {
		if !method.Is(Abstract) {
			found = append(found, Callee{Method: method})
			continue
		}
		for _, implementation := range implementations(receiver, method) {
			found = append(found, Callee{Method: implementation})
		}
	}
	for i := range found {
		// Alternatives tend to behave alike, so doubt grows slower than their number.
		found[i].Certainty = float32(1 / math.Sqrt(float64(len(found))))
	}
	if method := overloads[0]; !isExact && !method.Is(Abstract|Static|Private|Final) && method.Name != Constructor {
		for _, override := range implementations(receiver, method) {
			found = append(found, Callee{override, perhapsOverridden})
		}
	}
	return found
}

func implementations(receiver *Class, declared *Method) []*Method {
	if len(receiver.subtypes) > maxCandidates {
		return nil
	}
	var found []*Method
	for _, sub := range receiver.subtypes {
		// A test's own fake is not what the code under test usually talks to.
		if sub.File.TestCode && !receiver.File.TestCode {
			continue
		}
		if method := sub.Override(declared); method != declared && !method.Is(Abstract) && !slices.Contains(found, method) {
			found = append(found, method)
		}
	}
	if len(found) > maxImplementations {
		return nil
	}
	return found
}

func (t Type) exactly() Type {
	t.Exact = t.Class != nil
	return t
}

// narrowFields finds the fields of a class that only it can set, and that it always sets to a new object of one class.
func (p *Program) narrowFields(class *Class) {
	var made map[*Field]string
	for method := range class.Bodies {
		for i := range method.Ops {
			op := &method.Ops[i]
			if op.Kind != Write {
				continue
			}
			field, given := class.ownField(method.NameOf(&method.Ops[op.Target])), method.Source(method.Args(op)[0])
			if field == nil || field.Type.Class == nil || !field.Is(Private|Final) && !class.File.TestCode || given != nil && given.Kind == Null {
				continue
			}
			name := ""
			if old, seen := made[field]; given != nil && given.Kind == New && (!seen || old == method.NameOf(given)) {
				name = method.NameOf(given)
			}
			if made == nil {
				made = map[*Field]string{}
			}
			made[field] = name
		}
	}
	for field, name := range made {
		if t := p.typeOf(class, name); t.Class != nil && !t.Class.Is(Abstract) {
			field.made = t.exactly()
		}
	}
}

// Made returns the class of the field's object, if that is always the same.
func (f *Field) Made() *Class { return f.made.Class }
