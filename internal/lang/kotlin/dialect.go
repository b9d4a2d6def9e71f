package kotlin

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"
	"time"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/lang"
)

// dialect is Java's, with the names of Kotlin's own libraries. It implements ir.GuestDialect.
type dialect struct{ ir.Dialect }

var kotlinDialect = dialect{host.Dialect()}

// Dialect tells the analysis what Kotlin's names mean.
func (FrontEnd) Dialect() ir.Dialect { return kotlinDialect }

//go:embed library.csv
var libraryRows []byte

var ownLibrary = sync.OnceValue(func() *library.Table {
	table, err := library.Parse("library.csv", libraryRows)
	if err != nil {
		panic(err) // The table is compiled in, and every test of this package reads it.
	}
	return table
})

func (dialect) Library() *library.Table { return ownLibrary() }

func (dialect) IsInstance(member string) bool { return member == "INSTANCE" || member == "Companion" }

var (
	typeTraits   = lang.TraitsByName(map[ir.Traits]string{ir.Container: "Map Set Sequence"})
	memberTraits = lang.TraitsByName(map[ir.Traits]string{
		ir.AddsOne:            "set getOrPut",
		ir.GivesEntry:         "getOrPut",
		ir.TakesFirst:         "first firstOrNull last lastOrNull",
		ir.Positional:         "getOrNull",
		ir.Extreme:            "minOrNull maxOrNull minByOrNull maxByOrNull",
		ir.SortsInPlace:       "sortBy sortWith sortDescending sortByDescending",
		ir.Reduces:            "fold sumOf",
		ir.FailsOnExpiry:      "withTimeout",
		ir.Unfinished:         "isActive",
		ir.SinceEpoch:         "toEpochMilliseconds getEpochSeconds",
		ir.DependsOnArguments: "timeout block sleep",
		ir.Tolerates:          "containsExactlyInAnyOrder",
	})
	units     = lang.ByName(map[time.Duration]string{time.Millisecond: "delay withTimeout withTimeoutOrNull"})
	relations = lang.ByName(map[ir.Relation]string{ir.AtMost: "isLessThanOrEqual isLessOrEqualTo", ir.AtLeast: "isGreaterThanOrEqual isGreaterOrEqualTo", ir.Near: "isInRange"})
	terms     = map[string]string{"polling library": "Kotest's eventually"}

	dispatchers = []ir.Setting{{Name: "the dispatcher", Keyed: true}}
)

func (d dialect) TypeTraits(name string) ir.Traits {
	return d.Dialect.TypeTraits(name) | typeTraits[name]
}

func (d dialect) MemberTraits(name string) ir.Traits {
	return d.Dialect.MemberTraits(name) | memberTraits[name]
}

// IsNamesake lets the JDK's rows hold for Kotlin's own Random, Clock and Semaphore, which behave alike.
func (d dialect) IsNamesake(file *ir.File, name string, declared *ir.Class) bool {
	return (declared != nil || !strings.HasPrefix(cmp.Or(file.Imports.Of(name), name), "kotlin")) && d.Dialect.IsNamesake(file, name, declared)
}

// Refine passes over calls that only have the name of a wait.
func (d dialect) Refine(m *ir.Method, call *ir.Op, listed library.Effect) library.Effect {
	switch name, isBare := m.NameOf(call), call.Target == ir.None; {
	case name == "timeout" && !isBare: // Mockito's is bare. Any other sets a limit for later, often one that is meant to run out.
	case name == "block" && isBare: // What Kotlin calls a function that is passed in.
	case name == "sleep" && isBare && !strings.HasSuffix(m.Class.File.StaticImports.Of(name), "Thread"): // It may advance a fake clock. Its code is followed.
	default:
		return d.Dialect.Refine(m, call, listed)
	}
	return library.None
}

func isOfKotlinTest(file *ir.File, name string) bool {
	imported := cmp.Or(file.StaticImports.Of(name), file.Imports.Of(name))
	return strings.HasPrefix(imported+name, "kotlin.test") || imported == "" && slices.Contains(file.Wildcards, "kotlin.test")
}

// MessageArgument knows that kotlin.test puts the message last, whichever framework runs it.
func (d dialect) MessageArgument(m *ir.Method, call *ir.Op, framework string) int {
	if isOfKotlinTest(m.Class.File, m.NameOf(call)) {
		framework = "junit5"
	}
	return d.Dialect.MessageArgument(m, call, framework)
}

func (d dialect) Settings(m *ir.Method, call *ir.Op) []ir.Setting {
	if m.Link(call).Owner == "Dispatchers" {
		return dispatchers
	}
	return d.Dialect.Settings(m, call)
}

func (d dialect) Property(accessor string) string {
	if hasOwnGetterName[accessor] {
		return accessor
	}
	return d.Dialect.Property(accessor)
}

func (d dialect) UnitOf(name string) time.Duration {
	return cmp.Or(units[name], d.Dialect.UnitOf(name))
}

func (d dialect) RelationOf(name string) ir.Relation {
	return cmp.Or(relations[name], d.Dialect.RelationOf(name))
}

func (dialect) Construction(class string) string { return class + "()" }

func (d dialect) Term(placeholder string) string {
	return cmp.Or(terms[placeholder], d.Dialect.Term(placeholder))
}
