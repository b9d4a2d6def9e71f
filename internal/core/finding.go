package core

// Class is a family of causes: as much as source code can tell without a run. A Cause is what an experiment proves.
type Class string

// The classes.
const (
	AsyncWait            Class = "async-wait"
	Concurrency          Class = "concurrency"
	Time                 Class = "time"
	UnorderedCollections Class = "unordered-collections"
	OrderDependency      Class = "order-dependency"
)

// Finding is one root cause of flakiness, with every place where it shows in a test.
// Findings of several tests that have the same Rule and Root are the same fault.
type Finding struct {
	Rule    string
	Class   Class // Empty when the rule points to no single one.
	Message string
	// Strength is 1 for a direct finding, and falls towards 0 with distance and doubt.
	Strength float64
	// Definite marks a hazard that its repair removes, and that puts the test at risk. Any other only ranks it.
	Definite bool
	// Root is the code to change, such as the allocation of a hash table or another test's write to shared state.
	Root Span
	// Occurrences holds at least one place, in the order of the source.
	Occurrences []Occurrence
}

// Occurrence is one place where a Finding shows.
type Occurrence struct {
	// At is the operation that the rule matched, which may lie in a helper or in the code under test.
	At Span
	// Entry is the operation of the test's body or fixture that leads to At, or At itself.
	Entry Span
	// Assertion is the assertion at risk. It is the zero Span for a rule that looks for none.
	Assertion Span
}
