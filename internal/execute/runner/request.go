package runner

import "neuroflake/internal/execute/proc"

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
