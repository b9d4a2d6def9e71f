package features

// Place is a Span with its exact bytes.
type Place struct {
	File          string
	Line, EndLine int
	// Start and End are offsets into the source as it was given, before decoding, so they count a
	// byte-order mark, carriage returns and the width of the encoding. End is just past the last byte.
	Start, End int
}

// Finding is one root cause of a hazard, with every place where it shows in a test.
// Findings of several tests that have the same Rule and Root are the same fault.
type Finding struct {
	Rule    string
	Cause   Class // Empty when the rule points to no single cause.
	Message string
	// Strength is that of the strongest occurrence, on the scale of a Fact's.
	Strength float64
	// Root is the code to change, such as the allocation of a hash table or another test's write to shared state.
	Root Place
	// Occurrences holds at least one place, in the order of the source.
	Occurrences []Occurrence
	// Definite marks a hazard that its repair removes, and that puts the test at risk. Any other only ranks it.
	Definite bool
}

// Occurrence is one place where a Finding shows.
type Occurrence struct {
	// At is the operation that the rule matched, which may lie in a helper or in the code under test.
	At Place
	// Entry is the operation of the test's body or fixture that leads to At, or At itself.
	Entry Place
	// Assertion is the assertion at risk. It is the zero Place for a rule that looks for none.
	Assertion Place
}
