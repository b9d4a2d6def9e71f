package golang

import (
	"strings"
	"time"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/analysis/state"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
)

// Dialect tells the analysis what Go's names mean.
func (FrontEnd) Dialect() ir.Dialect { return dialect{goDialect} }

type dialect struct{ *neutral.Dialect }

var goDialect = &neutral.Dialect{
	TextType: "string",
	Types: lang.TraitsByName(map[ir.Traits]string{
		ir.Scalar:          "bool error int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 byte rune float32 float64",
		ir.Container:       "slice Seq Seq2",
		ir.Salted:          "map Map",
		ir.PlainCollection: "map slice shared-variable Buffer Builder",
		ir.TextSink:        "Buffer Builder",
	}),
	Members: lang.TraitsByName(map[ir.Traits]string{
		ir.UnitOfTime:    "Nanosecond Microsecond Millisecond Second Minute Hour",
		ir.Compares:      "Equal Equals DeepEqual EqualFold EqualFunc Diff ObjectsAreEqual Before After",
		ir.Searches:      "Contains HasPrefix HasSuffix",
		ir.Formats:       "Sprint Sprintf Sprintln Errorf",
		ir.SortsInPlace:  "Sort SortFunc SortStableFunc Slice SliceStable Strings Ints Float64s",
		ir.AddsOne:       "set-entry append-entry Store LoadOrStore",
		ir.Positional:    "get-entry",
		ir.Glances:       "count-entries get-variable get-entry",
		ir.Extreme:       "Min Max MinFunc MaxFunc",
		ir.Tolerates:     "ElementsMatch JSONEq YAMLEq SortSlices SortMaps",
		ir.Denies:        "False Fail Error ErrorIs ErrorAs ErrorContains EqualError NotEqual NotEqualValues NotContains Empty Zero Panics",
		ir.Excludes:      "Lock RLock Unlock RUnlock Do",
		ir.CallsBack:     "call",
		ir.Periodic:      afterFunc + " " + goesOn, // Like a periodic task, they are seldom what the next assertion is about.
		ir.FailsOnExpiry: mustSelect,
		ir.OnCaller:      "Test",
		ir.FineClock:     "Now",
		ir.Shifts:        "Add AddDate Truncate Round",
		ir.Subtracts:     "Sub",
		ir.Cyclic:        "Hour Minute Day Weekday Month YearDay",
		ir.SinceEpoch:    "Unix UnixMilli UnixMicro UnixNano",
		ir.SetsFileTime:  "Chtimes",
	}),
	Units: map[string]time.Duration{
		"Nanosecond": time.Nanosecond, "Microsecond": time.Microsecond, "Millisecond": time.Millisecond,
		"Second": time.Second, "Minute": time.Minute, "Hour": time.Hour,
	},
	Relations: lang.ByName(map[ir.Relation]string{
		ir.Same:    "Equal Equals EqualValues Exactly DeepEqual EqualFunc Diff ObjectsAreEqual HasPrefix HasSuffix",
		ir.Differs: "NotEqual NotEqualValues",
		ir.Below:   "Less Before",
		ir.AtMost:  "LessOrEqual",
		ir.Above:   "Greater After",
		ir.AtLeast: "GreaterOrEqual",
		ir.Near:    "InDelta InEpsilon WithinDuration",
	}),
	Matchers: lang.ByName(map[library.Effect]string{library.Asserts: "To ToNot NotTo Should ShouldNot"}), // Gomega's.
	Terms: map[string]string{
		"runtime":            "process",
		"named setting":      "variable of the environment",
		"cleanup block":      "t.Cleanup",
		"managed fixture":    "t.Setenv",
		"polling library":    "assert.Eventually",
		"clock type":         "clock",
		"tree comparisons":   "assert.JSONEq, proto.Equal",
		"temporary fixtures": "t.TempDir",
	},
}

// Settings names any other setting after the function or variable that gives it.
func (dialect) Settings(m *ir.Method, call *ir.Op) []ir.Setting {
	switch name := m.NameOf(call); name {
	case "Getenv", "LookupEnv", "Setenv", "Unsetenv":
		return []ir.Setting{{Name: "environment variable", Keyed: true}}
	case "Chdir", "Getwd":
		return []ir.Setting{{Name: state.WorkingFolder}}
	case "Set":
		return []ir.Setting{{Name: "flag", Keyed: true}}
	default:
		return []ir.Setting{{Name: m.Link(call).Owner + "." + strings.TrimPrefix(name, "Set")}}
	}
}

// Construction spells it as a literal.
func (dialect) Construction(class string) string {
	switch class {
	case mapType, sliceType:
		return "a " + class
	case sharedVariable, sharedCounter, calledBack:
		return "a variable"
	}
	return class + "{}"
}

var spellings = map[string]string{
	goes: "a go statement", goesOn: "a go statement", groupGoes: "Go()", afterFunc: "time.AfterFunc()", inParallel: "a parallel subtest", "await-subtests": "t.Run()",
	selects: "a select", mustSelect: "a select", sends: "a send", receives: "a receive", peeks: "a select", "chan-close": "close()", "within": "assert.Eventually()",
	getsEntry: "an index", setsEntry: "an assignment", appends: "append()", loads: "a variable", stores: "an assignment", tableCases: "a loop",
	"count-entries": "len()", "delete-entry": "delete()", "clear-entries": "clear()",
}

var ownWords = strings.NewReplacer(
	"starts a thread that is not joined", "starts work that is not waited for",
	"Join the thread, or wait on its future,", "Wait for it with a channel or a sync.WaitGroup",
	"runs several tasks at once", "starts one of several goroutines that run at once",
	"A thread or task", "A goroutine",
	"a latch, a future or", "a channel, a sync.WaitGroup or",
	"with latches", "with channels",
	"through a future", "through a channel",
	"Use a concurrent collection, or return results through futures", "Guard it with a mutex, or return results through a channel",
	"A collection or formatter that is not thread-safe", "A variable, a map or a slice",
	"an object that is not thread-safe", "a variable, a map or a slice",
	"a plain collection", "a variable, a map or a slice",
	"a parallel sum of fractions, any one element, or a list", "a slice",
	"thread-safe", "safe for concurrent use",
	"thread", "goroutine",
	"Thread", "Goroutine",
	"a hash table", "a map",
	"use a collection that keeps its order", "keep the keys in a slice",
	"in teardown or a", "with defer or",
	"give each test its own instance", "give each test its own value",
	"a fake ticker", "testing/synctest",
)

// Rephrase puts Go's words into a rule's text.
func (dialect) Rephrase(text string) string { return ownWords.Replace(text) }

// Spell implements ir.Speller.
func (dialect) Spell(owner, name string) string {
	switch {
	case owner == byBranch:
		return "a check"
	case owner == "Time" && name == "Local":
		return "a local time"
	case owner == ir.Global:
		return name + "()"
	}
	return spellings[name]
}
