package library

// Effect is what a library method does, as far as flakiness is concerned.
type Effect uint8

// The effects. docs/library.md says what each means to the analysis.
const (
	None Effect = iota

	Sleeps
	Waits
	WaitsBounded
	Polls
	MakesDuration
	MakesThread
	Spawns
	StartsAsync
	Starts
	Locks
	ThreadSafe
	Parallelises
	Offloads

	ReadsClock
	FixesClock
	UsesDates
	UsesDefaultZone
	SetsZone
	ReadsFileTime
	MakesInstant
	Measures

	MakesHashed
	MaybeHashed
	MakesOrdered
	MakesSequence
	Sorts
	Views
	ExposesOrder
	IgnoresOrder
	LooksUp
	Appends
	Mutates
	Resets
	ReflectsOrder
	ListsDirectory
	ListsRows
	Serializes
	ParsesStructure

	Connects
	Binds
	NamesFile
	ReadsFile
	WritesFile
	DeletesFile
	MakesTemporary
	UsesDatabase
	RunsProcess
	CollectsGarbage
	Randomizes
	Seeds

	SetsGlobal
	GetsGlobal
	RestoresGlobals
	Mocks

	Asserts
	AssertsEqual
	AssertsOrder
	AssertsAnyOrder
	AssertsThat
	Verifies

	// NumEffects is one more than the last effect.
	NumEffects
)

var effectNames = [NumEffects]string{
	None:   "none",
	Sleeps: "sleeps", Waits: "waits", WaitsBounded: "waits-bounded", Polls: "polls", MakesDuration: "duration",
	MakesThread: "thread", Spawns: "spawns", StartsAsync: "async", Starts: "starts", Locks: "locks", ThreadSafe: "thread-safe",
	Parallelises: "parallel", Offloads: "offloads", MakesInstant: "instant", Measures: "measures", ListsRows: "lists-rows",
	ReadsClock: "clock", FixesClock: "fixed-clock", UsesDates: "dates", UsesDefaultZone: "default-zone", SetsZone: "explicit-zone", ReadsFileTime: "file-time",
	MakesHashed: "hashed", MaybeHashed: "maybe-hashed", MakesOrdered: "ordered", MakesSequence: "sequence", Sorts: "sorts", Views: "view",
	ExposesOrder: "exposes-order", IgnoresOrder: "ignores-order", LooksUp: "looks-up", Appends: "appends", Mutates: "mutates", Resets: "resets",
	ReflectsOrder: "reflection-order", ListsDirectory: "lists-directory", Serializes: "serializes", ParsesStructure: "parses",
	Connects: "connects", Binds: "binds", NamesFile: "names-file", ReadsFile: "reads-file", WritesFile: "writes-file", DeletesFile: "deletes-file",
	MakesTemporary: "temporary", UsesDatabase: "database", RunsProcess: "process", CollectsGarbage: "gc", Randomizes: "random", Seeds: "seeds",
	SetsGlobal: "sets-global", GetsGlobal: "gets-global", RestoresGlobals: "restores-globals", Mocks: "mock",
	Asserts: "asserts", AssertsEqual: "asserts-equal", AssertsOrder: "asserts-order", AssertsAnyOrder: "asserts-any-order",
	AssertsThat: "asserts-that", Verifies: "verifies",
}

func (e Effect) String() string { return effectNames[e] }

// IsAssertion reports whether a call with this effect can fail the test.
func (e Effect) IsAssertion() bool { return Asserts <= e && e <= Verifies }
