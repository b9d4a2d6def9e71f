package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// making is what the assignments of a field have in common.
type making struct {
	// first is the operation that made the value of its first assignment, and value is that value.
	first *Site
	value ir.Ref
	by    *ir.Method
	// alike says that all assignments have the same effect, and once that there is just one.
	alike, once bool
}

// surveyAssignments finds what each field is made of.
func (a *Analysis) surveyAssignments(p *ir.Program) {
	a.initial, a.makings = map[*ir.Field]Value{}, map[*ir.Field]*making{}
	for _, method := range p.Methods {
		for i := range method.Ops {
			if op := &method.Ops[i]; op.Kind == ir.Write {
				if field := method.LinkAt(op.Target).Field; field != nil {
					a.surveyAssignment(field, method, method.Args(op)[0])
				}
			}
		}
	}
	for field, v := range a.initial {
		if !a.makings[field].alike {
			a.initial[field] = v.weakened(dataKinds|Thread, initialData)
		}
		if v.Has(Ordered) {
			a.initial[field] = a.initial[field].weakened(Hashed, probablyHashed)
		}
	}
}

var madeAs = map[library.Effect]Kinds{
	library.MakesHashed: Hashed, library.MakesOrdered: Ordered, library.Sorts: Ordered,
	library.ReadsClock: Clock, library.UsesDefaultZone: Zone, library.Randomizes: Random,
	library.ThreadSafe: ThreadSafe, library.MakesThread: Thread, library.Mocks: Mock,
}

func (a *Analysis) surveyAssignment(field *ir.Field, method *ir.Method, value ir.Ref) {
	made := maker(method, value, maxFactoryDepth)
	if made != nil && made.op.Kind == ir.Null {
		return
	}
	if known := a.makings[field]; known == nil {
		a.makings[field] = &making{first: made, value: value, by: method, alike: true, once: true}
	} else {
		known.once = false
		known.alike = known.alike && made != nil && known.first != nil && made.Link().Effect == known.first.Link().Effect
	}
	if made == nil {
		return
	}
	if made.op.Kind == ir.Text {
		if query := queryMarks(made.method.NameOf(made.op), made); query != nil {
			a.initial[field] = query
		}
	}
	kind, ok := madeAs[made.Link().Effect]
	if !ok || made.op.Kind != ir.New && made.op.Kind != ir.Call || kind == Clock && made.op.Kind == ir.Call && (made.op.NumOperands > 0 || made.Link().Declared != nil) {
		return
	}
	m := Mark{Kind: kind, Strength: 1, Origin: made, Notes: stored | notesOfMaking(made)}
	if kind == Thread && lambdaOf(method, value) != ir.None {
		m.Strength = overriddenPool
	}
	if made.Link().Has(ir.FineClock) {
		m.Notes |= fine
	}
	if dataKinds&kind != 0 {
		m.Strength = storedData
	}
	a.initial[field] = a.initial[field].with(m)
}

// notesOfMaking returns what the very call that makes a hash table or a pool says about it.
func notesOfMaking(at *Site) Notes {
	link, args := at.Link(), at.method.Args(at.op)
	switch {
	case link.Effect == library.Sorts:
		return sortedBy
	case link.Effect == library.MakesHashed && (link.Has(ir.Salted) || at.op.Kind == ir.Call && at.op.Target != ir.None && isAbstractTable(at.method.LinkAt(at.op.Target), at.File().Dialect)):
		return Varies
	case link.Effect != library.MakesThread:
	case link.Has(ir.OneThread), len(args) > 0 && isLiteral(at.method, args[0]) && at.method.NameOf(at.method.Source(args[0])) == "1":
		return oneThread
	}
	return 0
}

func isAbstractTable(class *ir.Link, dialect ir.Dialect) bool {
	return class.IsClass && dialect.TypeTraits(class.Type.Name)&ir.SaltedFactory != 0
}

// maxFactoryDepth is how many factories and wrappers deep the making of a field's value is looked for.
const maxFactoryDepth = 3

// maker returns the operation that makes a value, looking through wrappers and factories with a single result.
func maker(method *ir.Method, ref ir.Ref, depth int) *Site {
	op := method.Source(ref)
	if op == nil {
		return nil
	}
	link, args := method.Link(op), method.Args(op)
	var inner *Site
	switch {
	case depth == 0:
	case op.Kind == ir.Combine && method.NameOf(op) == ir.Plus && len(args) == 2 && method.LinkAt(args[0]).Has(ir.Textual): // As in "id-" + now().
		inner = maker(method, args[1], depth-1)
	case op.Kind != ir.Call:
	case len(link.Callees) == 1 && link.Effect == library.None:
		if result := soleResult(link.Callees[0].Method); result != ir.None {
			inner = maker(link.Callees[0].Method, result, depth-1)
		}
	case link.Effect == library.Views && len(args) == 1:
		inner = maker(method, args[0], depth-1)
	}
	if inner != nil && (inner.op.Kind == ir.New || inner.op.Kind == ir.Call) {
		return inner
	}
	return &Site{method: method, op: op}
}

func soleResult(method *ir.Method) ir.Ref {
	result := ir.None
	for i := range method.Ops {
		if op := &method.Ops[i]; op.Kind == ir.Return && result != ir.None {
			return ir.None
		} else if op.Kind == ir.Return {
			result = op.Target
		}
	}
	return result
}

func isLiteral(method *ir.Method, ref ir.Ref) bool {
	op := method.Source(ref)
	if op == nil || method.Ops[ref].Kind == ir.Local && method.Ops[ref].NumOperands > 0 {
		return false
	}
	field := method.Link(op).Field
	return op.Kind == ir.Text || op.Kind == ir.Number || field != nil && field.Constant != nil
}
