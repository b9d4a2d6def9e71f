// Package runner says what every test runner can be asked, and what it answers.
// Its subfolders hold the runners, and detect picks the one for a test.
package runner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/execute/proc"
)

// Runner runs the tests of one module: a Maven module, a Go package, a Rust test binary.
type Runner interface {
	Name() string
	// Module returns the module's absolute folder.
	Module() string
	// Abilities is final only after Build.
	Abilities() Ability
	// Build compiles the module. A refusal of the compiler is an Unavailable.
	Build(ctx context.Context) error
	// Run fails only when it could not run anything; failed tests are in the Result.
	Run(ctx context.Context, request Request) (*Result, error)
	// Selector returns the runner's own name for a test.
	Selector(id string) string
	// Command returns a shell line that does what a request asks, or "" if the runner alone cannot.
	Command(request Request) string
}

// Replayer is a Runner whose build tool is slow, or cannot set the order of tests.
type Replayer interface {
	// Replay watches the tool start a test, and returns a Runner that starts such processes itself.
	Replay(ctx context.Context, id string) (Runner, error)
}

// Ability is a set of things that a Runner can do beyond running one test.
type Ability uint

// The abilities.
const (
	Batches        Ability = 1 << iota // Request.Batch.
	Classes                            // InClass and After.
	Suites                             // InSuite, when that is more than the class.
	SharedProcess                      // The classes of a suite run in one process.
	ExactOrder                         // Request.Before is run as listed, repeats included.
	SeededOrder                        // Request.Shuffle, which keeps its order in any subset.
	Repeats                            // Request.Repeat.
	Concurrent                         // Several calls of Run at once.
	Locales                            // Request.Locale.
	HashSeeds                          // Request.HashSeed.
	Traces                             // Plan.Trace.
	StepConditions                     // Step.Condition.
	Zones                              // Condition.Zone.
	Clocks                             // Condition.Clock.
	Delays                             // Condition.Delay and BusyPorts.
	CPUCounts                          // Condition.CPUs.
	RaceDetector                       // Condition.Races.
)

// Has reports whether a holds any of wanted.
func (a Ability) Has(wanted Ability) bool { return a&wanted != 0 }

// Company says which tests run in the same process as the requested one.
type Company int

// The kinds of company.
const (
	Alone Company = iota
	InClass
	InSuite
	After // The tests of Request.Before.
)

// Request asks for one run of a test.
type Request struct {
	ID string
	// Batch lists tests of other classes to run too, each alone in a process.
	Batch   []string
	Company Company
	Before  []string
	// Without lists tests to leave out of a class or suite.
	Without []string
	// Shuffle and HashSeed are seeds; 0 asks for the usual order.
	Shuffle, HashSeed int
	// Repeat is the number of rounds in one process, when above 1.
	Repeat int
	// Zone is a name like Asia/Kathmandu, and Locale one like tr_TR.
	Zone, Locale string
	// Ready is called at most once, as late as possible before the test starts, which then waits for it.
	Ready func()
	proc.Limits
}

// Announce calls Ready.
func (r Request) Announce() {
	if r.Ready != nil {
		r.Ready()
	}
}

// Env returns the variables that set the request's zone and locale.
func (r Request) Env() []string {
	var env []string
	if r.Zone != "" {
		env = append(env, "TZ="+r.Zone)
	}
	if r.Locale != "" {
		env = append(env, "LANG="+r.Locale+".UTF-8", "LC_ALL="+r.Locale+".UTF-8")
	}
	return env
}

// Target is a test with the Runner of its module.
type Target struct {
	ID string
	// File is absolute, or empty when unknown.
	File   string
	Runner Runner
}

// Setup is what all runners of a project share.
type Setup struct {
	Host *proc.Host
	// Dir is the absolute folder in which tests are looked for.
	Dir string
	// Args are the user's own arguments for the runner.
	Args []string
	// Chosen is true when the user named the runner.
	Chosen bool
}

// Finder locates tests for one kind of runner.
type Finder interface {
	// Find returns each test with this id: several modules may have one. A file that is not empty picks among them.
	Find(ctx context.Context, id, file string) ([]Target, error)
}

// Unavailable is the reason why a test or a condition cannot be run, though the runner itself works.
type Unavailable string

func (u Unavailable) Error() string { return string(u) }

// Unavailablef formats an Unavailable.
func Unavailablef(format string, args ...any) error { return Unavailable(fmt.Sprintf(format, args...)) }

// ShellLine writes a command for people to paste into a shell in the working folder.
func ShellLine(dir string, env []string, args ...string) string {
	line := plaintext.Command(args...)
	if len(env) > 0 {
		line = "env " + plaintext.Command(env...) + " " + line
	}
	if dir = Relative(dir); dir != "." {
		line = "(" + plaintext.Command("cd", dir) + " && " + line + ")"
	}
	return line
}

// Relative returns a path with forward slashes, as reached from the working folder.
func Relative(path string) string {
	if here, err := os.Getwd(); err == nil && path != "" {
		path = Within(here, path)
	}
	return filepath.ToSlash(path)
}

// Within returns path relative to dir, with forward slashes, or path itself if there is no way.
func Within(dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}
