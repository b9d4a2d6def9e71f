package runner

import "time"

// Exposure is what tracing saw a test do, with its fixtures. What a container's
// set-up and teardown do is in an entry with the container's set-up id.
type Exposure struct {
	// Reads is the shared state that it used, and Writes the state that it left changed.
	Reads, Writes []State
	// Orders are the places that went through two or more elements whose order is unspecified.
	Orders []Site
	// Clocks, Zones and Locales are the places that read the wall clock, the default zone and the default locale.
	Clocks, Zones, Locales []Site
	// ClockReads is how often it read the wall clock, counted as Clock.Hold counts. Past a few hundred it is a lower bound.
	ClockReads int
	// Tasks are the places that started a thread or handed work to one.
	Tasks []Site
	// Waits are the sleeps and bounded waits of the test's own thread.
	Waits []Wait
	// Shared are the places that wrote data which another thread used during the test.
	Shared []Site
	// Ports are the fixed ports that it listened on.
	Ports []Port
	// Files are the paths that it wrote or deleted, even if it left no trace, apart from those with a unique temporary name.
	// Two processes must not run it at once.
	Files []string
	// FixedOrder says that its container declares the order of its tests, or that it depends on another by name.
	FixedOrder bool
}

// Site is a place in the project's own code, nearest on the stack to what happened.
type Site struct {
	// Key is the same in every process, and free of white space and commas.
	Key string
	// File is absolute, or empty when the source was not found.
	File string
	Line int
	// What names the call or the data for people, such as HashMap.entrySet().
	What string
	// Origin is where the data was made, such as a hash table's allocation, if that is known.
	Origin *Site
}

// State is something that outlives a test.
type State struct {
	// Name is the same in every process: pkg.Class.FIELD, "property user.name", "table users" or "file target/out.txt".
	Name string
	// Site is where the test first read it, or last changed it, as far as that is known.
	Site Site
	// Filled marks a write that only gave a value to state that had none, as a cache does.
	Filled bool
	// InLibrary marks a write to a library's own field.
	InLibrary bool
}

// Wait is a sleep, or a wait that gives up after its Limit.
type Wait struct {
	Site
	Limit time.Duration
	// Sleep is true when nothing can end it early.
	Sleep bool
}

// Port is a port that a test chose by its number.
type Port struct {
	Site
	Number int
}
