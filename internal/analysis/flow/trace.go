package flow

import (
	"time"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// Trace is what one test does, with its fixtures, its helpers and the code under test. Lists are in the order of the run.
type Trace struct {
	Test *ir.Test
	*Inventory

	Assertions []Assertion
	Tasks      []Task

	run      *machine
	works    []Work
	hasWorks bool
}

// Phase is a part of a test's run.
type Phase uint8

// The phases, in their order.
const (
	ClassSetUp Phase = iota
	SetUp
	Body
	TearDown
)

// Scope says where, seen from a test, some code runs.
type Scope uint8

// The scopes.
const (
	InBody Scope = iota
	InFixture
	InCallee
)

// Scope returns the scope of the test's own code in this phase.
func (p Phase) Scope() Scope {
	if p == Body {
		return InBody
	}
	return InFixture
}

// Moment is one execution of an operation.
type Moment struct {
	At       *Site
	Strength float32 // How sure it is to happen.
	Phase    Phase
}

// Effects that no library row has, and that the analysis works out.
const (
	// HandsOverWork is an unknown call that is given a thread or a task's handle, and so may wait for it.
	HandsOverWork = library.NumEffects + iota
	// NumEffects is one more than the last effect that an Event can have.
	NumEffects
)

// Event is an operation with an effect. Looking into collections and changing them is too common to be one.
type Event struct {
	Moment
	Input  Value // The marks of the receiver and the arguments.
	Effect library.Effect
	Flags  ir.Flags // Of the operation, and of the calls that lead to it.
	// Limit is how long a sleep lasts, or a wait may. It is 0 if that is not a constant.
	Limit         time.Duration
	Circumstances Circumstances
	// InCallee is set for an effect of the code under test, which has no Input.
	InCallee bool
	// Repeat is set for a callee's start of a thread, or its wait, that is no stronger than an earlier one in its
	// phase. It says nothing new about the test, but is one more place. Other such effects are left out.
	Repeat bool
}

// Circumstances say more about a wait, or about the start of a task.
type Circumstances uint16

// The circumstances.
const (
	MustExpire Circumstances = 1 << iota // The test checks that the wait runs out.
	ThrowsOnExpiry
	LimitGiven     // The test gives the code under test its limit.
	OnRealThread   // The task's pool is known to have threads of its own.
	OneAtATime     // The pool has just one.
	ForEachElement // The task runs for each element of a parallel stream.
	Awaited        // The call that starts the task waits for it too.
	ByFramework    // The task is a step of a reactive stream, a callback of a future, or a method that a container runs elsewhere.
	Trailing       // The task runs after the result of a stream or a future has been handed on.
)

// Assertion is one check of a value. Each link of a fluent chain is one.
type Assertion struct {
	Moment
	// Input holds the marks of all that is checked and expected, but not of the failure message.
	Input Value
	// Effect is library.Asserts, AssertsEqual, AssertsOrder or AssertsAnyOrder.
	Effect library.Effect
	// Denies says that it demands that something is false or absent.
	Denies bool
}

// Task is a lambda that is handed to another thread.
type Task struct {
	// Start is the effect of the call that takes it: library.Spawns, MakesThread or StartsAsync.
	Start  library.Effect
	Events []Event // Those of the lambda's own operations.
	// AssertionsBefore places the task among the trace's Assertions.
	AssertionsBefore int
}

// ChecksShapeOnly reports whether the assertion looks at presence, size, type or membership, and at no order.
func (a *Assertion) ChecksShapeOnly() bool { return a.Effect == library.AssertsAnyOrder }
