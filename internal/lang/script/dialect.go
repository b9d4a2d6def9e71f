package script

import (
	"slices"
	"strings"
	"time"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/state"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
)

// dialect tells the analysis what the names of both languages mean.
type dialect struct{ *neutral.Dialect }

var words = dialect{&neutral.Dialect{
	TextType: "string",
	Types: lang.TraitsByName(map[ir.Traits]string{
		ir.Scalar:    "number boolean bigint",
		ir.Container: "Array ReadonlyArray",
	}),
	Members: lang.TraitsByName(map[ir.Traits]string{
		ir.AwaitsResult:     "await",
		ir.ReturnsSingleton: "getInstance",
		ir.Formats: `format toISOString toJSON toUTCString toString toDateString toTimeString toLocaleString toLocaleDateString toLocaleTimeString
			toISO toISODate toFormat`,
		ir.TakesFirst:    "shift",
		ir.SortsInPlace:  "sort",
		ir.GivesEntry:    "pop shift",
		ir.Searches:      "includes startsWith endsWith",
		ir.Positional:    "at",
		ir.Extreme:       "min max",
		ir.FailsOnExpiry: "timeout",
		ir.CallsBack:     callName,
		ir.OnCaller:      "useFakeTimers",
		ir.FineClock:     "hrtime bigint",
		ir.Cyclic:        "getHours getMinutes getDate getDay getMonth getUTCHours getUTCMinutes getUTCDate getUTCDay getUTCMonth",
		ir.Shifts:        "add subtract plus minus",
		ir.Subtracts:     "diff",
		ir.SetsFileTime:  "utimes utimesSync",
		ir.Glances:       "get has",
		ir.Tolerates:     "members sameMembers sameDeepMembers toIncludeSameMembers arrayContaining",
		ir.Denies: `toBeNone toBeFalsy toBeNull toBeUndefined toThrow toThrowError toBeHidden throw throws rejects rejected rejectedWith fail
			false falsy null undefined isFalse isNull isUndefined isNotOk`,
	}),
	Units: lang.ByName(map[time.Duration]string{
		time.Millisecond: "setTimeout waitForTimeout timeout now",
		time.Nanosecond:  "bigint",
	}),
	Relations: lang.ByName(map[ir.Relation]string{
		ir.Same: `toBe toEqual toStrictEqual toMatchObject toMatchInlineSnapshot toHaveBeenCalledWith toHaveBeenLastCalledWith toBeCalledWith
			equal equals eq eql eqls strictEqual deepEqual deepStrictEqual is same strictSame`,
		ir.Differs: "not notToBe notToEqual notToStrictEqual notEqual notEql notStrictEqual notDeepEqual notDeepStrictEqual notSame",
		ir.Below:   "toBeLessThan below lessThan lt isBelow",
		ir.AtMost:  "toBeLessThanOrEqual most lte isAtMost",
		ir.Above:   "toBeGreaterThan above greaterThan gt isAbove",
		ir.AtLeast: "toBeGreaterThanOrEqual least gte isAtLeast",
		ir.Near:    "toBeCloseTo closeTo approximately",
	}),
	Terms: map[string]string{
		"runtime":            "process",
		"named setting":      "variable of the environment, a global",
		"cleanup block":      "finally block",
		"managed fixture":    "fixture",
		"polling library":    "a poll such as waitFor",
		"clock type":         "clock (fake timers)",
		"tree comparisons":   "JSON.parse and toEqual",
		"temporary fixtures": "fs.mkdtemp",
	},
}}

// MemberTraits knows that every negated matcher denies.
func (d dialect) MemberTraits(name string) ir.Traits {
	if rest, isNegated := strings.CutPrefix(name, "not"); isNegated && rest != "" && 'A' <= rest[0] && rest[0] <= 'Z' {
		return ir.Denies &^ d.Members[strings.ToLower(rest[:1])+rest[1:]]
	}
	return d.Members[name]
}

// Settings names what all the tests of a process share.
func (dialect) Settings(m *ir.Method, call *ir.Op) []ir.Setting {
	owner, name := m.Link(call).Owner, m.NameOf(call)
	isKeyed := call.NumOperands > 0 && !slices.Contains([]string{"replace", "restore"}, name)
	switch {
	case owner == timers:
		return []ir.Setting{{Name: "the choice of fake timers"}}
	case owner == environment:
		return []ir.Setting{{Name: "environment variable", Keyed: isKeyed}}
	case owner == globals:
		return []ir.Setting{{Name: "the global", Keyed: isKeyed}}
	case name == "chdir" || name == "cwd":
		return []ir.Setting{{Name: state.WorkingFolder}}
	}
	return []ir.Setting{{Name: "the " + owner + " item", Keyed: isKeyed}}
}

var spellings = map[string]string{
	timers + ".setTimeout": "a timer", timers + ".schedule": "a timer", timers + ".timeout": "a timeout", timers + ".fake": "faking the timers",
	environment + ".get": "process.env", environment + ".set": "an assignment", environment + ".replace": "an assignment", globals + ".set": "an assignment",
}

// Spell names the calls that the front end has made up.
func (dialect) Spell(owner, name string) string {
	switch owner {
	case assertion, eventually:
		return "the assertion"
	case ir.Global, "fsPromises":
		return name + "()"
	}
	return spellings[owner+"."+name]
}

var ownWords = strings.NewReplacer(
	"a latch, a future or", "a promise, an event or",
	"A mock of static methods or constructors is left open, so later tests get the mock, and mocking the class again throws", "A spy or a stub is never restored, so later tests get it",
	"Close the mock in teardown", "Restore it with restoreAllMocks or mockRestore, in afterEach", "leaves open", "leaves in place",
	"in teardown", "in afterEach", "Use a fake ticker", "Use fake timers",
	"static state", "module state", "Static state", "Module state", "static field", "module's variable",
)

// Rephrase puts these languages' words into a rule's text.
func (dialect) Rephrase(text string) string { return ownWords.Replace(text) }

// Construction spells it with new.
func (dialect) Construction(class string) string { return "new " + ir.SimpleName(class) + "()" }
