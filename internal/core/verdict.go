package core

// Verdict is what running a test has shown. A prediction never gives one.
type Verdict string

// The verdicts.
const (
	Stable       Verdict = "STABLE"
	Broken       Verdict = "BROKEN"
	Flake        Verdict = "FLAKE"
	Inconclusive Verdict = "INCONCLUSIVE"
)
