package flow

import (
	"slices"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/core"
)

// Site is an operation, with the calls that lead to it and from it.
type Site struct {
	method *ir.Method
	op     *ir.Op
	caller *Site  // The call that entered method, when method was run in place.
	inner  *Site  // Where the matter continues, when op calls a summarised method.
	index  ir.Ref // Of op within method.
}

// NewSite returns the site of a method's operation. caller is the call that entered the method, or nil.
func NewSite(method *ir.Method, op ir.Ref, caller *Site) *Site {
	return &Site{method: method, op: &method.Ops[op], index: op, caller: caller}
}

// Through returns a call's site as the way to one in its callee.
func (s *Site) Through(inner *Site) *Site {
	at := *s
	at.inner = inner
	return &at
}

// Op returns the site's own operation.
func (s *Site) Op() *ir.Op { return s.op }

// Method returns the method that holds the operation.
func (s *Site) Method() *ir.Method { return s.method }

// Inner returns where the matter continues in the method that the operation calls, or nil.
func (s *Site) Inner() *Site { return s.inner }

// Link returns what the operation refers to.
func (s *Site) Link() *ir.Link { return s.method.Link(s.op) }

// File returns the file that holds the operation.
func (s *Site) File() *ir.File { return s.method.Class.File }

// Span returns the place of the operation.
func (s *Site) Span() core.Span { return s.File().Span(s.op) }

// Definition is like Span, but for the read of a constant it returns the place of the constant's value.
func (s *Site) Definition() core.Span {
	if field := s.Link().Field; field != nil && field.Constant != nil {
		return field.Class.File.Span(field.Constant)
	}
	return s.Span()
}

// InCallee reports whether the matter lies in the code under test that the operation calls.
func (s *Site) InCallee() bool { return s.inner != nil }

// Outermost returns the operation of the test's body or fixture that leads to s.
func (s *Site) Outermost() *Site {
	for s.caller != nil {
		s = s.caller
	}
	return s
}

// Innermost returns the operation where the matter lies.
func (s *Site) Innermost() *Site {
	for s.inner != nil {
		s = s.inner
	}
	return s
}

// Callers returns the calls from Outermost on that lead to Innermost, which is left out.
func (s *Site) Callers() []*Site {
	var calls []*Site
	for at := s.caller; at != nil; at = at.caller {
		calls = append(calls, at)
	}
	slices.Reverse(calls)
	for at := s; at.inner != nil; at = at.inner {
		calls = append(calls, at)
	}
	return calls
}

// String names the operation as the source would, without any local's name.
func (s *Site) String() string {
	name, link := ir.SimpleName(s.method.NameOf(s.op)), s.Link()
	switch s.op.Kind {
	case ir.New:
		return s.File().Dialect.Construction(name)
	case ir.Call:
		if speller, ok := s.File().Dialect.(ir.Speller); ok && speller.Spell(link.Owner, name) != "" {
			return speller.Spell(link.Owner, name)
		}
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

// Index returns the place of the operation among those of its method.
func (s *Site) Index() ir.Ref { return s.index }
