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

// Runner is a module as it is known before its build: a Maven module, a Go package, a Rust test binary.
type Runner interface {
	Name() string
	// Module returns the module's absolute folder.
	Module() string
	// Selector returns the runner's own name for a test.
	Selector(id string) string
	// Command returns a shell line that runs a test alone.
	Command(id string) string
	// Build compiles the module for the tests that were found in it. A refusal of the compiler is an Unavailable.
	Build(ctx context.Context) (Suite, error)
}

// Ability is a set of things that a Suite can do beyond running one test.
type Ability uint

// The abilities.
const (
	SharedProcess  Ability = 1 << iota // The build runs the containers of a suite in one process.
	ExactOrder                         // Steps and their tests run as listed.
	Repeats                            // A test may be in several steps.
	Concurrent                         // Several calls of Execute at once.
	Locales                            // Condition.Locale.
	HashSeeds                          // Condition.HashSeed.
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
