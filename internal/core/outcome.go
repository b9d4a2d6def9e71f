package core

// Outcome is what an attempt, a report or a run says about one test.
type Outcome string

// The outcomes. Reports give the first five; the last two come from runs that we start ourselves.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Errored Outcome = "errored"
	Skipped Outcome = "skipped"
	// Flaky sums up attempts that both passed and failed. No single attempt has it.
	Flaky Outcome = "flaky"
	// Aborted means that the test or its set-up began, and then hung or broke outside the test.
	Aborted Outcome = "aborted"
	// Missing means that no fresh report names the test.
	Missing Outcome = "missing"
)

// Unsuccessful reports whether the outcome is Failed or Errored.
func (o Outcome) Unsuccessful() bool { return o == Failed || o == Errored }

// And returns the outcome of a test that had both outcomes.
func (o Outcome) And(other Outcome) Outcome {
	switch {
	case o == Skipped || o == other:
		return other
	case other == Skipped:
		return o
	case o.Unsuccessful() && other.Unsuccessful():
		return Failed
	default:
		return Flaky
	}
}
