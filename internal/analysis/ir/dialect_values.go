package ir

import "time"

// ValueDialect is the part of a Dialect that says what values mean.
type ValueDialect interface {
	// UnitOf returns the length of time that a constant of this name stands for, or the unit in which a method of this name takes a bare number. It is 0 if unknown.
	UnitOf(name string) time.Duration
	// RelationOf says how a method, matcher or operator of this name compares its two sides.
	RelationOf(name string) Relation
	// WritesMembersInOrder reports whether serialisers write the members of a class in an order that the class itself fixes.
	WritesMembersInOrder(class *Class) bool
}

// Relation is what a comparison demands of its first side, given the second.
type Relation uint8

// The relations.
const (
	Unrelated Relation = iota
	Same
	Differs
	Below
	AtMost
	Above
	AtLeast
	Near // Within a tolerance.
)

// Traits that the flow of values asks for. They count down from the last bit, to leave the others room.
const (
	Container       Traits = 1 << (63 - iota) // A type whose values have elements, in an order that the type does not tell.
	Fractional                                // A type, or a step of a stream, whose sums depend on the order of the terms.
	Cyclic                                    // A time of day, or a field of a date, which begins again when it has run out.
	Salted                                    // A hash table whose order changes from run to run.
	SaltedFactory                             // A type whose own factories make such tables.
	KeepsWriteOrder                           // A document that is written in the order in which it was built.

	AddsOne       // It adds one entry to a hash table.
	GivesEntry    // It changes a table, and returns an entry of it.
	Searches      // On text, it looks for a part of it.
	Positional    // It takes the element at a position.
	Extreme       // It takes the least or the greatest element.
	Denies        // It demands that something is false, absent or fails.
	Unfinished    // It tells whether work is still going on.
	FailsOnExpiry // It throws when its time is up.
	SetsLimit     // Given a length of time, it limits a later wait.
	Excludes      // It takes a lock.
	CallsBack     // It runs a function that it was given.
	OneThread     // It makes a pool that runs one task at a time.
	OnCaller      // It makes or names a scheduler that uses no other thread.
	Periodic      // It runs its argument at intervals.
	Trails        // It runs its argument after a stream's result has been handed on.
	AwaitsSignal  // It waits for a stream's result, and for nothing that trails it.
	RunsEach      // It runs its argument for each element.
	Reduces       // It combines all elements into one.
	TakesAny      // It takes whichever element comes to hand.
	Shifts        // It adds to a time, takes from it, or replaces a field of it.
	FineClock     // It reads a clock that never gives the same value twice.
	SinceEpoch    // It turns a date into a count from the epoch.
	SetsFileTime  // It sets a file's timestamp.
	Glances       // It reads a collection without iterating over it.
	Selects       // In a fluent assertion, it names the subject.
	Subtracts     // It gives the distance between two times.
	SortsOutput   // A constant that makes a serialiser sort what it writes.
	Closes        // On a pool of threads, it waits for their tasks.
	Loops         // A loop that is spelled out uses it to go through a collection.
	Tolerates     // Its name says that it ignores order.
	Finished      // It tells how far work has got, or whether it is over.
	Sizes         // It gives, or asserts, the number of entries.
	Explains      // It gives, or asserts, the message of an error.
)
