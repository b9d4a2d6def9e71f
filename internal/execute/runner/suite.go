package runner

import (
	"context"

	"neuroflake/internal/execute/proc"
)

// Suite runs many tests of one built module in each process, and reports them as they end.
type Suite interface {
	// Name is the runner's name, such as maven.
	Name() string
	// Module returns the module's absolute folder.
	Module() string
	// Abilities says which parts of a Plan it honours, and whether it is Concurrent.
	Abilities() Ability
	// Execute runs a plan in one fresh process. Failed tests, a hang and a crash are in the Result,
	// and so is whatever ended before ctx did; it fails only when it could not start.
	Execute(ctx context.Context, plan Plan) (*Result, error)
	// List returns the tests that the build would run, in its order, without running them.
	// A container whose tests are only known once it runs is listed by its set-up id.
	List(ctx context.Context) ([]string, error)
	// File returns the absolute path of a test's source, or "" if it is unknown.
	File(id string) string
}

// Launched is a Suite that starts its tests itself, and not through the user's build tool.
type Launched interface {
	// UnderTool runs tests through the build tool, so that a failure of our launcher's making can be told from theirs.
	UnderTool(ctx context.Context, ids []string, limits proc.Limits) (*Result, error)
}

// Restorer is a Suite that can undo what its tests wrote among the build's own output.
type Restorer interface {
	// Restore puts back those of the files that it saved before its first traced run, and ignores the others.
	Restore(files []string) error
}

// SuiteFinder locates and builds the suites of one kind of runner.
type SuiteFinder interface {
	// Suites builds, once, the modules that have tests in or under the absolute paths. A build that fails is an error.
	// A module that built but that cannot be driven is returned all the same, and its Execute gives an Unavailable.
	Suites(ctx context.Context, paths []string) ([]Suite, error)
}

// Plan is what one process does.
type Plan struct {
	// Steps run in order. Without any, every test that the build would run does, in the build's order.
	Steps []Step
	// Condition holds for the whole process, from before the first class loads.
	Condition Condition
	// Trace asks for each entry's Exposure.
	Trace bool
	// OnEntry, if set, hears of each entry as it ends, from one goroutine at a time.
	OnEntry func(Entry)
	proc.Limits
}

// Step is some tests of one container, which share its set-up as they would in a build.
// Their entries have the step's index as their Round.
type Step struct {
	// Tests are distinct ids. With ExactOrder they run as listed, unless their container declares an order.
	// A container's set-up id stands for all its tests.
	Tests []string
	// Condition, if set, replaces the plan's during this step. Only a suite with StepConditions honours it.
	Condition *Condition
}
