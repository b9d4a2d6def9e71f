package runner

import "time"

// Condition is a legal change to the world that a test runs in. The zero value changes nothing.
//
// Whatever is seeded or counted starts afresh with each test, so a test meets
// the same condition alone as it does in company.
type Condition struct {
	// HashSeed picks the order of hash tables, reflection and directory listings. On the JVM, 1 reverses them all.
	HashSeed int
	// Zone is a name like Asia/Kathmandu, and Locale one like tr_TR. A build that pins its own keeps it.
	Zone, Locale string
	Clock        Clock
	Delay        Delay
	// Sites, unless empty, limits HashSeed, Clock and Delay to the places with these keys.
	Sites []string
	// BusyPorts are taken by another program, as far as the test can tell.
	BusyPorts []int
	// CPUs is the number of processors that the tests see.
	CPUs int
	// Races turns on the runner's own detector of data races.
	Races bool
}

// Clock sets the wall clock. It never runs backwards within a test, and sleeps and waits always move it on.
type Clock struct {
	// At is the time when each test starts, or zero for the real time.
	At time.Time
	// Hold is the number of reads during which the clock stands still, or -1 for all.
	Hold int
	// Step is added by each later read, on top of the time that really passes.
	Step time.Duration
}

// Delay holds threads up as a busy machine does, for at most MaxDelay in one test.
type Delay struct {
	Where DelayPoint
	// Each is the length of one pause, or with a Seed the longest.
	Each time.Duration
	// Seed, unless 0, picks which points pause and for how long.
	Seed int
}

// MaxDelay is what a busy CI machine may cost a test. Any test fails under enough delay.
const MaxDelay = time.Second

// DelayPoint says where a Delay pauses.
type DelayPoint string

// The points.
const (
	// InBackground pauses other threads as they start a task, and after they wake another thread.
	InBackground DelayPoint = "background"
	// InTest pauses the test's own thread after it starts work, sleeps or reads a clock.
	InTest DelayPoint = "test"
	// AtSharedAccess pauses a thread between its accesses to data that another thread uses too.
	AtSharedAccess DelayPoint = "shared"
)

// Env returns the variables that set the zone and the locale of a program that follows the C library's conventions.
func (c Condition) Env() []string {
	var env []string
	if c.Zone != "" {
		env = append(env, "TZ="+c.Zone)
	}
	if c.Locale != "" {
		env = append(env, "LANG="+c.Locale+".UTF-8", "LC_ALL="+c.Locale+".UTF-8")
	}
	return env
}
