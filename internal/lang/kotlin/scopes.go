package kotlin

import (
	"strconv"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/neutral"
)

// scopes tracks what names mean in the function that is being converted.
type scopes struct {
	locals   map[string]*local
	declared []*local
	function
	temporaries int
}

// function is the part of scopes that each function begins anew.
type function struct {
	// floor is the first of the declared locals that the function sees, and lambdas counts those around the code.
	floor, lambdas int
	receivers      []receiver
	// splicedLabels names the lambdas around the code that run in place.
	splicedLabels []string
	backingField  string
	testBody      *node // The expression that a test consists of.
}

// receiver is what an extension, or the lambda of apply and its like, means by this.
type receiver struct{ local, label string }

type local struct {
	name     string
	hides    *local
	position int
	lambdas  int
	property

	declaration *code
	// member names what stands for it in the class, if a spec's tests share it.
	member string
	// Of a var: its uses, and whether a lambda assigns it.
	reads, writes []*code
	isShared      bool
	// isCallable is false if a call of its name means a function, as in val thread = thread { }.
	isCallable bool
}

type scopeMark struct{ declared, receivers int }

func (u *unit) open() scopeMark { return scopeMark{len(u.declared), len(u.receivers)} }

func (u *unit) close(mark scopeMark) {
	for i := len(u.declared) - 1; i >= mark.declared; i-- {
		v := u.declared[i]
		if u.locals[v.name] = v.hides; v.isShared {
			u.box(v)
		}
	}
	u.declared, u.receivers = u.declared[:mark.declared], u.receivers[:mark.receivers]
}

type outerFunction struct {
	function
	mark    scopeMark
	context coroutineContext
}

// enterMember begins a member of a class, which does not see the parameters of the constructor.
func (u *unit) enterMember() outerFunction {
	outer := outerFunction{u.function, scopeMark{declared: len(u.declared)}, u.context}
	u.function, u.context = function{floor: len(u.declared)}, coroutineContext{}
	return outer
}

// enterLambda begins a function within another.
func (u *unit) enterLambda() outerFunction {
	outer := outerFunction{u.function, u.open(), u.context}
	u.lambdas, u.splicedLabels = u.lambdas+1, nil
	return outer
}

func (u *unit) leaveFunction(outer outerFunction) {
	u.close(outer.mark)
	u.function, u.context = outer.function, outer.context
}

func (u *unit) local(name string) *local {
	if v := u.locals[name]; v != nil && v.position >= u.floor && v.member == "" {
		return v
	}
	return nil
}

// resolve returns what a bare name that is no local is called in its class, or where it was imported from.
func (u *unit) resolve(name string) string {
	if v := u.locals[name]; v != nil && v.member != "" {
		return v.member
	}
	return u.original(name)
}

// declare returns the declaration of a read-only local, which is in scope from now on.
func (u *unit) declare(name, typeName string, at *node, value *code) *code {
	v := &local{name: name, hides: u.locals[name], position: len(u.declared), lambdas: u.lambdas, property: property{readOnly: true}}
	v.declaration, v.isCallable = u.Declare(name, typeName, at, value), value.Is(neutral.Function) || value == nil && typeName == ""
	u.locals[name], u.declared = v, append(u.declared, v)
	return v.declaration
}

// temporary returns a name that no source can spell.
func (u *unit) temporary() string {
	u.temporaries++
	return "`" + strconv.Itoa(u.temporaries)
}

func (u *unit) declareReceiver(label, typeName string, at *node, value *code) *code {
	declaration := u.Declare(u.temporary(), typeName, at, value)
	u.receivers = append(u.receivers, receiver{declaration.Name, label})
	return declaration
}

// implicitReceiver returns the innermost one, as ir.GuestDialect wants it, or nil.
func (u *unit) implicitReceiver(at *node) *code {
	if len(u.receivers) == 0 {
		return nil
	}
	nowhere := &node{Start: at.Start, End: at.Start, Line: at.Line, EndLine: at.Line}
	return u.Node(neutral.Cast, "", nowhere, u.Node(neutral.Name, u.receivers[len(u.receivers)-1].local, at))
}

func (u *unit) this(n *node) *code {
	label := u.name(n.First("type_identifier"))
	for i := len(u.receivers) - 1; i >= 0; i-- {
		if label == "" || u.receivers[i].label == label {
			return u.Node(neutral.Name, u.receivers[i].local, n)
		}
	}
	return u.Node(neutral.This, "", n)
}

const boxClass = "Ref"

// box puts a var that a lambda assigns into an object, as the compiler does. It is then something that threads can share.
func (u *unit) box(v *local) {
	at, typeName := v.declaration, v.declaration.Type
	if first := at.Kid(0); typeName == "" && first.Is(neutral.New) {
		typeName = first.Name
	} else if first.Is(neutral.Text) {
		typeName = "String"
	}
	at.Type, at.Kids = "", []*code{u.Beside(neutral.New, boxClass, at, at.Kid(0))}
	element := func(at *code) *code {
		return u.Beside(neutral.Call, "getElement", at, u.Beside(neutral.Name, v.name, at))
	}
	for _, read := range v.reads {
		*read = *u.Beside(neutral.Cast, "", read, element(read))
		read.Type = typeName
	}
	for _, write := range v.writes {
		value := write.Kid(1)
		if write.Name != "" {
			value = u.Beside(neutral.Operator, ir.Accumulate, write, element(write), value)
		}
		*write = *u.Beside(neutral.Call, "setElement", write, u.Beside(neutral.Name, v.name, write), value)
	}
}
