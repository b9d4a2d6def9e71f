package features

// Class is a cause of flakiness, or its absence.
type Class string

// The six classes that a prediction chooses from.
const (
	AsyncWait            Class = "async-wait"
	Concurrency          Class = "concurrency"
	Time                 Class = "time"
	UnorderedCollections Class = "unordered-collections"
	OrderDependency      Class = "order-dependency"
	NonFlaky             Class = "non-flaky"
)

// Flaky labels a flaky test whose cause is unknown or none of the five. It is never predicted.
const Flaky Class = "flaky"

// Causes returns the five causes in their fixed order.
func Causes() []Class {
	return []Class{AsyncWait, Concurrency, Time, UnorderedCollections, OrderDependency}
}

// Classes returns the five causes and then NonFlaky.
func Classes() []Class { return append(Causes(), NonFlaky) }

// Origin says how a test got its label. The zero value counts as Reported.
type Origin string

// The origins of a label.
const (
	Reported   Origin = "reported"   // By a person or a study.
	Rerun      Origin = "rerun"      // By rerunning whole suites; such tests calibrate the risk.
	Unlabelled Origin = "unlabelled" // Not on a checkout's list, so non-flaky only by assumption.
	Sampled    Origin = "sampled"    // Drawn to go with the flaky tests, whose share then says nothing.
	Repaired   Origin = "repaired"   // A flaky test after its fix.
)
