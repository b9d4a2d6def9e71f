package state

import (
	"math/bits"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
)

// set holds inputs and reads of one run: first the receiver and the parameters, and then each read by its position.
type set uint64

const (
	numInputs     = 8
	maxReads      = 64 - numInputs
	parameterBits = set(1<<numInputs - 2)
	inputBits     = set(1<<numInputs - 1)
)

func readBit(position int) set { return 1 << (numInputs + position) }

// members yields the index of each bit.
func (s set) members(yield func(int) bool) {
	for s != 0 && yield(bits.TrailingZeros64(uint64(s))) {
		s &= s - 1
	}
}

// origins says what a value depends on.
type origins struct {
	data set // It was computed from these.
	sway set // These chose a branch on the way, or went into an object that it came from.
}

func (o origins) all() set { return o.data | o.sway }

func (o origins) and(other origins) origins { return origins{o.data | other.data, o.sway | other.sway} }

func (o origins) without(s set) origins { return origins{o.data &^ s, o.sway &^ s} }

// loosely returns the origins of something that o only has a say in.
func (o origins) loosely() origins { return origins{sway: o.all()} }

type traits uint8

const (
	isMock       traits = 1 << iota
	isVerified          // A mock whose next call is checked, and not made.
	isSubject           // Of a fluent assertion.
	isName              // It only stands for the address, path or setting that it was made from.
	isConfigured        // A name that a server was told to listen on.
	isHandle            // It stands for the field at its place.
	isFresh             // An object that was just made from nothing, or null.
)

// value is what is known of an operation's result.
type value struct {
	place
	origins
	constant *constant
	traits   traits
	expects  expectation // Of a matcher or a comparison.
}

// computed returns a value that is only made from others.
func computed(o origins) value { return value{origins: o} }

// constant is a literal, or text that was joined from literals.
type constant struct {
	text string
	kind ir.OpKind
	file *ir.File
	op   *ir.Op
}

func (c *constant) equal(other *constant) bool {
	return c == other || c != nil && other != nil && c.text == other.text && c.kind == other.kind
}

func (v value) text() string {
	if v.constant == nil {
		return ""
	}
	return v.constant.text
}

// asKey returns the entry that a value names.
func (m *machine) asKey(v value) key {
	switch {
	case key(v.text()).isLiteral():
		return key(v.text())
	case v.root == nil || v.inEntry:
		return anEntry
	case v.part != nil:
		if m.test == nil && m.survey[v.part].key != variable {
			return m.survey[v.part].key
		}
	case v.isParameter():
		return inputKey(v.root.input)
	case v.root.kind == staticRoot && v.root.field.Is(ir.Final):
		return key(v.root.name)
	}
	return anEntry
}

func (v value) equal(other value) bool {
	return v.place == other.place && v.origins == other.origins && v.traits == other.traits && v.constant.equal(other.constant)
}

// change is what a write does.
type change uint8

const (
	sets     change = iota // Replaces the value.
	adds                   // Adds an entry.
	counts                 // Computes the new value from the old.
	depletes               // Takes out entries that were there before any test.
	latches                // Fills a cache with a value that depends on the test.
	fills                  // Sets what was missing, as a cache or a lazy singleton does.
	removes                // Takes an entry out.
	restores               // Empties, or puts back the first or a saved value.
)

// reach says how far a read gets. A later one is a surer way to fail.
type reach uint8

const (
	unused     reach = iota
	steersCode       // It decides what the code does, with no traced way to a failure.
	swaysAssertion
	raisesError
	isAsserted
)

// expectation is what an assertion wants to find.
type expectation uint8

const (
	someValue expectation = iota
	aLiteral
	presence
	absence
)

// Access is a use of shared state.
type Access struct {
	flow.Moment
	place
	key key
	// calls counts those into the code under test that lead to it.
	calls uint8
}

// State returns what is accessed.
func (a *Access) State() State { return State{a.root, a.part, a.key} }

// read is the first use of a value that the run has not set.
type read struct {
	Access
	reach     reach
	expects   expectation
	assertion *flow.Site
	// afterClassSetUp is set when the set-up of the class, but not that of each test, gave the state a value.
	afterClassSetUp bool
	filled          bool // The code supplies a value when there is none.
	mustBeFirst     bool // The test fills it with a value of its own, unless another has filled it.
	twice           bool // At more than one place, whose values may cancel out.
	needed          bool // The code fails when there is none.
}

type write struct {
	Access
	given  value
	change change
	// chosen is set when the test, and not the code under test, says what is written.
	chosen  bool
	cleanup bool // It is in teardown, or in a block that always runs.
	undone  undoing
	// checks counts the assertions before it. isSecond is set when it replaces a value that the body has set and checked.
	checks   int32
	isSecond bool
}

// undoing says when a write is undone.
type undoing uint8

const (
	never undoing = iota
	afterClass
	afterTest
)
