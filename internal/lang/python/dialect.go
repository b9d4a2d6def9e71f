package python

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/analysis/state"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
)

// Dialect tells the analysis what Python's names mean.
func (FrontEnd) Dialect() ir.Dialect { return dialect{tables} }

type dialect struct{ *neutral.Dialect }

const environment = "environment variable"

var tables = &neutral.Dialect{
	TextType: "str",
	Types: lang.TraitsByName(map[ir.Traits]string{
		ir.Scalar:    "int float bool",
		ir.Salted:    "set",
		ir.Container: "list Collection Sequence",
	}),
	Members: lang.TraitsByName(map[ir.Traits]string{
		ir.DependsOnArguments: "open",
		ir.RunsTask:           "submit",
		ir.JoinsThread:        "join",
		ir.AwaitsResult:       "result",
		ir.Formats:            "format strftime isoformat",
		ir.Advances:           "next",
		ir.TakesFirst:         "next pop",
		ir.SortsInPlace:       "sort",
		ir.Shuffles:           "shuffle",
		ir.AddsOne:            "add",
		ir.GivesEntry:         "pop popleft popitem setdefault",
		ir.Searches:           "__contains__ startswith endswith",
		ir.Positional:         "__getitem__",
		ir.Extreme:            "min max",
		ir.Denies:             "assertFalse assertIsNone assertNotEqual assertIsNot assertNotIn assertRaises fail assert_not_called assert_not_awaited",
		ir.Unfinished:         "is_alive",
		ir.FailsOnExpiry:      "wait_for result get fail_after communicate",
		ir.Excludes:           "acquire __enter__",
		ir.CallsBack:          "run call",
		ir.Closes:             "__exit__",
		ir.FineClock:          "time time_ns monotonic monotonic_ns perf_counter perf_counter_ns default_timer now utcnow",
		ir.SinceEpoch:         "timestamp mktime",
		ir.SetsFileTime:       "utime",
		ir.Glances:            "__getitem__ __contains__ get",
		ir.Tolerates:          "assertCountEqual assertItemsEqual assertSetEqual",
		ir.KeepsWriteOrder:    "assertEqual assertEquals assertListEqual assertTupleEqual assertSequenceEqual assertDictEqual assertMultiLineEqual assertTrue assertIn assertIs assertAlmostEqual assert_equal assert_array_equal",
	}),
	Units: lang.ByName(map[time.Duration]string{
		time.Second:      "sleep timeout wait join result fail_after time monotonic perf_counter default_timer",
		time.Millisecond: "qWait",
		time.Nanosecond:  "time_ns monotonic_ns perf_counter_ns",
	}),
	Relations: lang.ByName(map[ir.Relation]string{
		ir.Same:    "assertEqual assertEquals assertIs assertMultiLineEqual assert_equal __contains__ startswith endswith",
		ir.Differs: "assertNotEqual",
		ir.Below:   "assertLess",
		ir.AtMost:  "assertLessEqual",
		ir.Above:   "assertGreater",
		ir.AtLeast: "assertGreaterEqual",
		ir.Near:    "assertAlmostEqual",
	}),
	Terms: map[string]string{
		"runtime":            "process",
		"named setting":      "variable of the environment",
		"cleanup block":      "finally block",
		"managed fixture":    "fixture",
		"polling library":    "a loop that polls",
		"clock type":         "clock",
		"tree comparisons":   "json.loads",
		"temporary fixtures": "tmp_path, tempfile",
	},
}

// TypeTraits takes a value of unknown type for one that may be a collection, as most parameters have no type.
func (d dialect) TypeTraits(name string) ir.Traits {
	if name == "" {
		return ir.Container
	}
	return d.Dialect.TypeTraits(name)
}

var writingMode = regexp.MustCompile(`^[wax][bt+]{0,2}$`)

// Refine tells by its mode whether open writes.
func (dialect) Refine(m *ir.Method, call *ir.Op, listed library.Effect) library.Effect {
	if listed == library.ReadsFile && slices.ContainsFunc(m.Args(call), func(argument ir.Ref) bool {
		op := m.Source(argument)
		return op != nil && op.Kind == ir.Text && writingMode.MatchString(m.NameOf(op))
	}) {
		return library.WritesFile
	}
	return listed
}

// Settings names what the whole interpreter shares.
func (dialect) Settings(m *ir.Method, call *ir.Op) []ir.Setting {
	switch owner, name := m.Link(call).Owner, m.NameOf(call); {
	case owner == "environ" || name == "getenv":
		return []ir.Setting{{Name: environment, Keyed: true}}
	case owner == "modules":
		return []ir.Setting{{Name: "the entry of sys.modules", Keyed: true}}
	case owner == "logging":
		return []ir.Setting{{Name: "the level of logging.disable()", Usual: strings.HasPrefix(name, undone)}}
	case strings.HasSuffix(name, "_event_loop"):
		return []ir.Setting{{Name: "the event loop", Usual: strings.HasPrefix(name, undone)}}
	case name == "chdir" || name == "getcwd" || name == "cwd":
		return []ir.Setting{{Name: state.WorkingFolder}}
	case name == "__setattr__" || name == "__getattr__":
		return []ir.Setting{{Name: "the variable of sys called", Keyed: true}}
	default:
		return []ir.Setting{{Name: "the " + strings.TrimPrefix(strings.TrimPrefix(name, "get"), "set") + " of " + owner}}
	}
}

var spellings = lang.ByName(map[string]string{
	"a look-up": "__getitem__ __contains__ __getattr__", "an assignment": "__setitem__ __setattr__ increment replace", "a deletion": "__delitem__",
	"a with statement": "__enter__ __exit__", "len()": "__len__", "str()": "__str__", "repr()": "__repr__", "the fixture caplog": "caplog",
	"an await": "await", "the modification time": "st_mtime st_mtime_ns",
})

var ownWords = strings.NewReplacer("a latch", "an Event", "with latches", "with Events", "a fake ticker", "a fake clock", "hash table", "set", "static state", "shared state",
	"A mock of static methods or constructors is left open, so later tests get the mock, and mocking the class again throws.", "A patch is never stopped, so later tests get its mock.",
	"Close the mock in teardown", "Use a with statement or monkeypatch, or stop the patch in teardown", "leaves open", "leaves in place", "Use an atomic operation, or hold", "Hold")

// Rephrase puts Python's words into a rule's text.
func (dialect) Rephrase(text string) string { return ownWords.Replace(text) }

// Spell names the syntax that is lowered to calls.
func (dialect) Spell(owner, name string) string {
	switch {
	case owner == "unittest":
		return "the check"
	case strings.HasPrefix(name, undone):
		return owner + "." + strings.TrimPrefix(name, undone) + "()"
	case name == ir.Constructor:
		return owner + ".__init__()"
	case owner == ir.Global:
		return name + "()"
	case name == "replace" && owner != "mock":
		return ""
	}
	return spellings[name]
}

// OutlivesConnection holds for a file of SQLite.
func (dialect) OutlivesConnection(address string) bool {
	return address != "" && !strings.Contains(address, "memory")
}
