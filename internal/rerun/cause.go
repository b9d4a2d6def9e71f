// Package rerun turns a suspicion into evidence. It runs tests alone, then
// changes one condition at a time to find out why they fail.
package rerun

import (
	"fmt"
	"slices"
	"strings"

	"neuroflake/features"
)

// Verdict is the conclusion about one test.
type Verdict string

// The verdicts.
const (
	Stable       Verdict = "STABLE"
	Broken       Verdict = "BROKEN"
	Flake        Verdict = "FLAKE"
	Inconclusive Verdict = "INCONCLUSIVE"
)

// Cause is a reason for flakiness, and the name of the experiment that tests for it.
type Cause string

// The causes.
const (
	Ordering  Cause = "ORDERING"
	EnvLeak   Cause = "ENV_LEAK"
	DataRace  Cause = "DATA_RACE"
	Timing    Cause = "TIMING"
	Clock     Cause = "CLOCK"
	HashOrder Cause = "HASH_ORDER"
)

// Causes returns the causes in the order of their experiments. A leak is ruled out before
// orders that repeat the test, and CPU load before four at once, which causes load too.
func Causes() []Cause { return []Cause{EnvLeak, Ordering, Clock, HashOrder, Timing, DataRace} }

// ParseCause reads a cause's name, in either case.
func ParseCause(name string) (Cause, error) {
	cause := Cause(strings.ToUpper(strings.ReplaceAll(strings.TrimSpace(name), "-", "_")))
	if !slices.Contains(Causes(), cause) {
		return "", fmt.Errorf("%q is not one of %v", name, Causes())
	}
	return cause, nil
}

// causesOf returns the causes that belong to a predicted class.
func causesOf(class features.Class) []Cause {
	return map[features.Class][]Cause{
		features.OrderDependency:      {EnvLeak, Ordering},
		features.Concurrency:          {DataRace},
		features.AsyncWait:            {Timing},
		features.Time:                 {Clock},
		features.UnorderedCollections: {HashOrder},
	}[class]
}
