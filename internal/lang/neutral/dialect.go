package neutral

import (
	"time"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// Dialect is an ir.Dialect made of tables; lang.ByName and lang.TraitsByName fill them. A front end
// embeds a pointer to one, and overrides the methods for which a table is not enough.
type Dialect struct {
	TextType      string
	Types         map[string]ir.Traits
	Members       map[string]ir.Traits
	Units         map[string]time.Duration
	Relations     map[string]ir.Relation    // Beside those of the operators.
	Matchers      map[string]library.Effect // Also the steps of fluent chains; any other step only selects.
	NamedSettings map[string][]ir.Setting   // By "owner.name" of the call.
	Terms         map[string]string
}

var operators = map[string]ir.Relation{ir.Equal: ir.Same, "!=": ir.Differs, "<": ir.Below, "<=": ir.AtMost, ">": ir.Above, ">=": ir.AtLeast}

// TypeOf gives every literal the TextType, as the tree has no class literals.
func (d *Dialect) TypeOf(ir.OpKind) string { return d.TextType }

// TypeTraits reads Types.
func (d *Dialect) TypeTraits(name string) ir.Traits {
	if name == d.TextType {
		return d.Types[name] | ir.Textual
	}
	return d.Types[name]
}

// MemberTraits reads Members.
func (d *Dialect) MemberTraits(name string) ir.Traits { return d.Members[name] }

// IsNamesake holds for all that the project declares, but for a mere folder.
func (*Dialect) IsNamesake(_ *ir.File, _ string, declared *ir.Class) bool {
	return declared != nil && !declared.Is(ir.Implicit)
}

// Refine corrects nothing.
func (*Dialect) Refine(_ *ir.Method, _ *ir.Op, listed library.Effect) library.Effect { return listed }

// MessageArgument finds none: the front end leaves messages out.
func (*Dialect) MessageArgument(*ir.Method, *ir.Op, string) int { return -1 }

// Matcher reads Matchers.
func (d *Dialect) Matcher(name string) library.Effect { return d.Matchers[name] }

// FluentStep reads Matchers.
func (d *Dialect) FluentStep(m *ir.Method, call *ir.Op, _ bool) library.Effect {
	return d.Matchers[m.NameOf(call)]
}

// Settings reads NamedSettings.
func (d *Dialect) Settings(m *ir.Method, call *ir.Op) []ir.Setting {
	return d.NamedSettings[m.Link(call).Owner+"."+m.NameOf(call)]
}

// Property knows no accessors.
func (*Dialect) Property(string) string { return "" }

// Service knows none.
func (*Dialect) Service(ir.Type) ir.Service { return ir.Service{} }

// OutlivesConnection holds for no database.
func (*Dialect) OutlivesConnection(string) bool { return false }

// UnitOf reads Units.
func (d *Dialect) UnitOf(name string) time.Duration { return d.Units[name] }

// RelationOf reads Relations.
func (d *Dialect) RelationOf(name string) ir.Relation { return max(operators[name], d.Relations[name]) }

// WritesMembersInOrder holds for every class.
func (*Dialect) WritesMembersInOrder(*ir.Class) bool { return true }

// Construction spells it as a call.
func (*Dialect) Construction(class string) string { return ir.SimpleName(class) + "()" }

// Term reads Terms.
func (d *Dialect) Term(placeholder string) string { return d.Terms[placeholder] }
