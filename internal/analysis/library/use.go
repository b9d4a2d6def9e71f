package library

// Use is what a library method does to state that may outlive a test. It is listed apart from
// the Effect, so a method can have one of each.
type Use uint8

// The uses. docs/library.md says what each means to the analysis.
const (
	Unlisted Use = iota
	Inert

	Finds
	Lists
	Holds
	Stores
	Replaces
	Adds
	Counts
	Fills
	Removes
	Empties

	Configures
	Unconfigures
	Consults

	Intercepts
	Releases
	ResetsMock

	NamesField
	GetsField
	SetsField

	OpensDatabase
	RunsSQL
	CreatesFile

	WrapsAddress
	OpensPort
	OpensConnection

	ExpectsPresence
	ExpectsAbsence
	ExpectsError

	// NumUses is one more than the last use.
	NumUses
)

var useNames = [NumUses]string{
	Unlisted: "unlisted", Inert: "inert",
	Finds: "finds", Lists: "lists", Holds: "holds", Stores: "stores", Replaces: "replaces", Adds: "adds", Counts: "counts", Fills: "fills", Removes: "removes", Empties: "empties",
	Configures: "configures", Unconfigures: "unconfigures", Consults: "consults",
	Intercepts: "intercepts", Releases: "releases", ResetsMock: "resets-mock",
	NamesField: "names-field", GetsField: "gets-field", SetsField: "sets-field",
	OpensDatabase: "opens-database", RunsSQL: "runs-sql", CreatesFile: "creates-file",
	WrapsAddress: "wraps-address", OpensPort: "opens-port", OpensConnection: "opens-connection",
	ExpectsPresence: "expects-presence", ExpectsAbsence: "expects-absence", ExpectsError: "expects-error",
}

func (u Use) String() string { return useNames[u] }

// Uses returns the table of the rows that give a Use. It is searched like the one that gives an Effect.
func (t *Table) Uses() *Table { return t.uses }
