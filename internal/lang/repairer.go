package lang

import (
	"time"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/core"
)

// Repairer proposes patches for one language's proven flakes. It only reads: whether a patch holds is for a run to show.
type Repairer interface {
	// Plan returns what is worth trying against a flake, and what to tell a person if none of it holds.
	Plan(sources *Sources, flake *Flake) Plan
	// Mutants returns small changes that must each make a test fail, those at the assertions that a patch
	// rewrites first. The sources are without the patch; the mutants' edits apply to the files with it.
	Mutants(sources *Sources, patch []core.Edit, test string) []Mutant
}

// Sources is a project as a Repairer sees it. Paths have forward slashes, and a Flake spells them as Files does.
type Sources struct {
	// Files are the project's sources, tests and production code, of all modules.
	Files []string
	// Module is the folder of the flake's module. "" and "." stand for the top.
	Module string
	// Read returns a file as saved. It is also asked for the build's files, in Module and the folders above it.
	Read     func(path string) ([]byte, error)
	Encoding textfile.Encoding
	// Libraries are the paths of the libraries that the module's tests can use, as far as the runner tells them.
	Libraries []string
}

// Flake is a proven root cause.
type Flake struct {
	Cause core.Cause
	// Root is the root cause's place, and Origin where the data that it uses was made, if that is known.
	Root, Origin Place
	// Message is the root cause in words. It begins with the call or the data to blame, where one is known.
	Message string
	// State is pkg.Class.FIELD, "property NAME" or "file PATH", for a cause that lies in shared state.
	State string
	Tests []FlakyTest
}

// Place is a line of source. Line is 0 when only the file is known.
type Place struct {
	File string
	Line int
}

// FlakyTest is one test that a root cause fails.
type FlakyTest struct {
	ID string
	// Polluters make it fail when they run first, and Needs make it pass.
	Polluters, Needs []string
	Condition        Condition
	// Failure is the failure's message, and Frames its stack, innermost first.
	Failure string
	Frames  []Frame
}

// Frame is a line of a stack trace, as the runtime prints it: File may be a bare name.
type Frame struct {
	Function string
	File     string
	Line     int
}

// Condition is the change to its world under which a test fails.
type Condition struct {
	// Zone is a name like Asia/Kathmandu, and Locale one like tr_TR.
	Zone, Locale string
	// Time is when the test starts, or zero for the real time. The clock stands still for Hold reads, or with -1 for all.
	Time time.Time
	Hold int
	// Delay says which threads are held up, and Delayed for how long in all.
	Delay   DelayPoint
	Delayed time.Duration
	// BusyPort is the fixed port that another program has taken, or 0.
	BusyPort int
	// Sites are the keys of the places to which the condition is limited.
	Sites []string
}

// DelayPoint is spelled as in a condition's text.
type DelayPoint string

// The points: other threads are late; the test's own thread is; threads pause between their accesses to shared data.
const (
	InBackground   DelayPoint = "background"
	InTest         DelayPoint = "test"
	AtSharedAccess DelayPoint = "shared"
)

// Plan is a Repairer's answer to a flake.
type Plan struct {
	// Candidates has the best first. Each is meant to mend all the flake's tests.
	Candidates []Candidate
	Advice     Advice
}

// Candidate is a patch that has not been verified.
type Candidate struct {
	// Repair names the kind of repair, such as ordered-collection.
	Repair string
	// Description is one line in the imperative, fit for a commit's subject.
	Description string
	Edits       []core.Edit
	// Production is true when an edit lies outside the tests' own code.
	Production bool
}

// Advice is for the person who has to mend a flake.
type Advice struct {
	// Change says what to change, in a sentence or two.
	Change string
	// ApplicationBug is true when the cause lies in production code, where its users meet it too.
	ApplicationBug bool
}

// Mutant is a change to what a test expects, or to the result that it checks.
type Mutant struct {
	Description string
	// Place is in the patched file.
	Place Place
	Edits []core.Edit
	// Fallback marks a weaker one, which counts only if none of the others compiles. These come last.
	Fallback bool
}
