package core

import (
	"fmt"
	"slices"
	"strings"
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
