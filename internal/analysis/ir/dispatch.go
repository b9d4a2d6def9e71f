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
		if name == Constructor {
			break
		}
	}
	return best
}

func (m *Method) fit(args argumentTypes) (fit int, ok bool) {
	if m.Is(Variadic) {
		fit, ok = -1, args.count >= len(m.Parameters)-1
	} else {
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

// callees spreads a call over its overloads, and over the implementations of abstract ones.
func callees(receiver *Class, overloads []*Method) []Callee {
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
	return found
}

func implementations(receiver *Class, abstract *Method) []*Method {
	if len(receiver.subtypes) > maxCandidates {
		return nil
	}
	var found []*Method
	for _, sub := range receiver.subtypes {
		// A test's own fake is not what the code under test usually talks to.
		if sub.File.TestCode && !receiver.File.TestCode {
			continue
		}
		if method := sub.Override(abstract); !method.Is(Abstract) && !slices.Contains(found, method) {
			found = append(found, method)
		}
	}
	if len(found) > maxImplementations {
		return nil
	}
	return found
}
