package golang

import (
	"strconv"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// The analysis follows what goroutines do to objects, so a variable that they share becomes one, of these types.
const (
	sharedVariable = "shared-variable"
	sharedCounter  = "shared-counter"
	// calledBack holds a value that only callbacks change. The code that calls them may hold a lock, or have no goroutine at all.
	calledBack = "callback-variable"
)

// define declares a variable.
func (u *unit) define(v *variable, value *neutral.Node, at *syntax.Node) *neutral.Node {
	switch isCalledBack := v.inCallback && !v.onGoroutine; {
	case v.shared && isCalledBack:
		return u.Declare(v.name, "", at, u.Node(neutral.New, calledBack, at, value))
	case isCalledBack && value.Is(neutral.New) && value.Name == sliceType:
		return u.Declare(v.name, "", at, u.Node(neutral.New, arrayType, at))
	case v.shared && v.counted:
		return u.Declare(v.name, "", at, u.Node(neutral.New, sharedCounter, at, value))
	case v.shared:
		return u.Declare(v.name, "", at, u.Node(neutral.New, sharedVariable, at, value))
	case v.addressed && value != nil && !value.Is(neutral.New): // It may change unseen, and so is no constant.
		value = u.Beside(neutral.Cast, "", value, value)
	case value.Is(neutral.New):
		return u.Declare(v.name, "", at, value)
	}
	return u.Declare(v.name, u.typeName(v.declaredType), at, value)
}

func (u *unit) load(v *variable, at *syntax.Node) *neutral.Node {
	switch {
	case v.isReceiver:
		return u.Node(neutral.This, "", at)
	case v.shared:
		return u.typed(u.Call(loads, at, u.Node(neutral.Name, v.name, at)), v.declaredType)
	}
	return u.Node(neutral.Name, v.name, at)
}

// assignAll converts a declaration or an assignment.
func (u *unit) assignAll(out []*neutral.Node, at *syntax.Node, targets, values []*syntax.Node) []*neutral.Node {
	if len(values) == 1 && len(targets) > 1 {
		return u.unpack(out, targets, u.expression(values[0]), at)
	}
	for i, target := range targets {
		switch value := element(values, i); {
		case value == nil:
			out = append(out, u.store(target, u.zero(at.Child("type"), target), at))
		case u.appendsTo(target, value):
			out = append(out, u.extend(target, u.expressions(partsOf(value.Child("arguments"))[1:]), at))
		case u.isCopied(u.variableOf(target), value):
			out = append(out, u.store(target, u.copyOf(u.expression(value), u.typeOf(value), value), at))
		case u.isEmptyText(value) && u.isPackageVariable(target): // The analysis knows that as the value of a variable that was given none.
			out = append(out, u.store(target, u.Node(neutral.Null, "", value), at))
		default:
			out = append(out, u.store(target, u.expression(value), at))
		}
	}
	return out
}

func (u *unit) isEmptyText(n *syntax.Node) bool { return isString(n) && u.content(n) == "" }

func (u *unit) isPackageVariable(n *syntax.Node) bool {
	owner, _ := u.qualified(n)
	return owner != "" || u.globalName(n) != ""
}

func (u *unit) unpack(out []*neutral.Node, targets []*syntax.Node, value *neutral.Node, at *syntax.Node) []*neutral.Node {
	direct, after := u.targets(targets, at)
	return append(append(out, u.Node(neutral.Unpack, "", at, append([]*neutral.Node{value}, direct...)...)), after...)
}

// targets returns what an Unpack or an Each sets, and the statements that pass on what it cannot set itself.
func (u *unit) targets(targets []*syntax.Node, at *syntax.Node) (direct, after []*neutral.Node) {
	for i, target := range targets {
		switch v := u.variableOf(target); {
		case u.text(target) == "_":
			direct = append(direct, nil)
		case v != nil && !v.shared && target.Field == declares:
			direct = append(direct, u.define(v, nil, target))
		case v != nil && !v.shared:
			direct = append(direct, u.load(v, target))
		default:
			part := "#part" + strconv.Itoa(i)
			direct, after = append(direct, u.Declare(part, "", target, nil)), append(after, u.store(target, u.Node(neutral.Name, part, target), at))
		}
	}
	return direct, after
}

func (u *unit) store(target *syntax.Node, value *neutral.Node, at *syntax.Node) *neutral.Node {
	owner, name := u.qualified(target)
	switch v := u.variableOf(target); {
	case u.text(target) == "_":
		return value
	case v != nil && target.Field == declares:
		return u.define(v, value, at)
	case v != nil && v.shared:
		return u.Call(stores, at, u.Node(neutral.Name, v.name, target), value)
	case processVariables[owner+"."+name]:
		return u.Call(name, at, u.expression(target.Operand()), value)
	case target.Is("index_expression") && u.fillsInOrder(target):
		return u.extend(target.Operand(), []*neutral.Node{value}, at)
	case target.Is("index_expression"):
		return u.Call(setsEntry, at, u.object(target.Operand()), u.expression(target.Child("index")), value)
	}
	return u.Node(neutral.Assign, "", at, u.expression(target), value)
}

// fillsInOrder recognises keys[next] = key in a loop over a range, which is one more way to append.
func (u *unit) fillsInOrder(entry *syntax.Node) bool {
	index := u.variableOf(entry.Child("index"))
	return u.loops > 0 && !u.inClosure && index != nil && index.assigned && index.loops < u.loops && u.definition(u.typeOf(entry.Operand())).Is("slice_type")
}

// accumulate converts an assignment that computes from the old value, as += does.
func (u *unit) accumulate(target *syntax.Node, value *neutral.Node, at *syntax.Node) *neutral.Node {
	if v := u.variableOf(target); target.Is("index_expression") || v != nil && v.shared {
		return u.store(target, u.Node(neutral.Operator, ir.Accumulate, at, u.again(target), value), at)
	}
	return u.Node(neutral.Assign, ir.Plus, at, u.expression(target), value)
}

// appendsTo recognises x = append(x, …), which changes x as an object's method would.
func (u *unit) appendsTo(target, value *syntax.Node) bool {
	first := value.Child("arguments").Operand()
	return first != nil && u.globalName(value.Child("function")) == "append" && !target.Is("index_expression") && first.Tag == target.Tag && u.isSameCode(first, target)
}

func (u *unit) isSameCode(a, b *syntax.Node) bool {
	if a.Is("selector_expression") && b.Is("selector_expression") {
		return u.text(a.Child("field")) == u.text(b.Child("field")) && u.isSameCode(a.Operand(), b.Operand())
	}
	return u.text(a) == u.text(b)
}

// extend adds to the end of a slice or a buffer.
func (u *unit) extend(target *syntax.Node, values []*neutral.Node, at *syntax.Node) *neutral.Node {
	if target.Is("unary_expression") {
		target = target.Operand()
	}
	if v := u.variableOf(target); v != nil && !v.shared && u.loops > 0 && v.loops == u.loops && !u.inClosure {
		// Each pass of the loop has its own, so that does not collect the loop's order.
		both := u.Node(neutral.Operator, ir.Choice, at, append([]*neutral.Node{u.load(v, target)}, values...)...)
		return u.Node(neutral.Assign, "", at, u.load(v, target), both)
	}
	return u.Call(appends, at, u.object(target), values...)
}
