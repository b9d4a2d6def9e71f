package kotlin

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/neutral"
)

// collectionChanges gives what an operator does to a collection that cannot be replaced.
var collectionChanges = map[string]string{"+=": "add", "-=": "remove"}

// splitTarget separates the last step of what is assigned from the rest, which is nil for a bare name.
func splitTarget(target *node) (holder, step *node) {
	switch parts := target.Children; {
	case target.Is("directly_assignable_expression") && len(parts) == 1:
		return splitTarget(&parts[0])
	case len(parts) < 2 || !lastChild(target).Is("navigation_suffix") && !lastChild(target).Is("indexing_suffix"):
		return nil, target
	case len(parts) == 2:
		return &parts[0], &parts[1]
	}
	holder = &target.Children[0]
	for i := 1; i < len(target.Children)-1; i++ {
		suffix := target.Children[i]
		kind := map[string]string{"navigation_suffix": "navigation_expression", "indexing_suffix": "indexing_expression", "call_suffix": "call_expression"}[suffix.Kind]
		if kind != "" {
			holder = &node{Kind: kind, Named: true, Children: []node{*holder, suffix}, Start: holder.Start, Line: holder.Line, End: suffix.End, EndLine: suffix.EndLine}
		}
	}
	return holder, lastChild(target)
}

// assign converts an assignment with "=" or an operator such as "+=".
func (u *unit) assign(at, target *node, operator string, value *code) *code {
	holder, step := splitTarget(target)
	name := u.name(step)
	if step.Is("navigation_suffix") {
		name = u.name(lastChild(step))
	} else if u.local(name) == nil {
		name = u.resolve(name)
	}
	switch {
	case holder == nil && !step.Is("simple_identifier"):
		return value
	case holder == nil && u.local(u.name(step)) != nil:
		return u.assignLocal(at, step, operator, value)
	case step.Is("indexing_suffix"):
		return u.update(at, u.expression(holder), operator, value, func(holder, value *code) *code {
			if value == nil {
				return u.Call("get", at, holder)
			}
			return u.Call("set", at, holder, append(u.expressions(step), value)...)
		})
	case collectionChanges[operator] != "" && u.properties[name].readOnly:
		return u.Call(collectionChanges[operator], at, u.property(u.receiverOf(holder, name, at), name, step), value)
	}
	return u.update(at, u.receiverOf(holder, name, at), operator, value, func(holder, value *code) *code {
		if value == nil {
			return u.property(holder, name, step)
		}
		return u.setProperty(at, holder, name, value)
	})
}

// update sets a member or an entry through access, which reads it when given no value. The holder is evaluated once.
func (u *unit) update(at *node, holder *code, operator string, value *code, access func(holder, value *code) *code) *code {
	if value == nil {
		value = u.Node(neutral.Null, "", at)
	}
	if operator == "=" {
		return access(holder, value)
	}
	kept, again := u.keep(holder)
	return u.Node(neutral.Block, "", at, kept, access(again(), u.Node(neutral.Operator, ir.Accumulate, at, access(again(), nil), value)))
}

// keep lets a value be used several times. It returns the statement that must run first, if any.
func (u *unit) keep(value *code) (first *code, again func() *code) {
	if isPlain(value) {
		return nil, func() *code { return u.copyOf(value) }
	}
	first = u.Beside(neutral.Declare, u.temporary(), value, value)
	return first, func() *code { return u.Beside(neutral.Name, first.Name, value) }
}

// isPlain recognises this, a class, and an implicit receiver, which a local in between would disguise.
func isPlain(value *code) bool {
	return value == nil || value.Is(neutral.This) || value.Is(neutral.Name) && ir.IsCapitalized(ir.SimpleName(value.Name)) || value.Is(neutral.Cast) && value.Start == value.End
}

func (u *unit) copyOf(plain *code) *code {
	if plain == nil {
		return nil
	}
	if plain.Kid(0) == nil {
		return u.Beside(plain.Kind, plain.Name, plain)
	}
	return u.Beside(plain.Kind, plain.Name, plain, u.copyOf(plain.Kid(0)))
}

func (u *unit) assignLocal(at, name *node, operator string, value *code) *code {
	v := u.local(u.name(name))
	if v.readOnly && collectionChanges[operator] != "" {
		return u.Call(collectionChanges[operator], at, u.expression(name), value)
	}
	assignment := u.Node(neutral.Assign, operator[:len(operator)-1], at, u.Node(neutral.Name, v.name, name), value)
	if !v.readOnly {
		v.writes, v.isShared = append(v.writes, assignment), v.isShared || u.lambdas > v.lambdas
	}
	return assignment
}

func (u *unit) setProperty(at *node, holder *code, name string, value *code) *code {
	isOwn := holder == nil || holder.Is(neutral.This)
	switch setter := setterOf(name); {
	case isOwn && name == "field" && u.backingField != "":
		name = u.backingField
	case setter == "":
	case !isOwn:
		name = setter
	case u.properties[name].hasSetter:
		return u.Call(setter, at, nil, value)
	}
	return u.Node(neutral.Assign, "", at, u.Node(neutral.Member, name, at, holder), value)
}
