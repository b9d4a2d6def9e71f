package runner

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/track/testreport"
)

// Entry is one attempt at a test or at one of its cases.
type Entry struct {
	// ID has nothing after its # for the set-up or teardown of a class.
	ID, Case string
	// Round is the index of the step that asked for it.
	Round    int
	Status   core.Outcome
	Duration time.Duration
	// Failure is set for Failed and Aborted, and may give the reason for Skipped and Missing.
	Failure *testreport.Failure
	// Unloaded marks the failed set-up of a container that could not even be compiled or imported.
	Unloaded bool
	// Exposure is set in a traced run.
	Exposure *Exposure
	// Delayed is the sum of the pauses that a Delay added.
	Delayed time.Duration
}

// Result is what a fresh report says about one run.
type Result struct {
	// Entries are in the order of running, as far as the runner tells it.
	Entries []Entry
	// Problem explains why tests may be missing.
	Problem string
	// Stuck is the test, or "Class#", at which the process hung or died.
	Stuck string
	// Stopped is true when a limit ended the process.
	Stopped bool
	Elapsed time.Duration
}

// Summary sums up a test's entries.
type Summary struct {
	Status core.Outcome
	// Reason explains any status but Passed and Failed.
	Reason string
	// Failure is set for Failed and Aborted.
	Failure *testreport.Failure
	// Recovered marks a failure that passed when the runner itself retried it.
	Recovered bool
	Duration  time.Duration
}

// NewResult starts the result of a process.
func NewResult(exit *proc.Exit) *Result {
	result := &Result{Problem: exit.Stopped, Stopped: exit.Stopped != "", Elapsed: exit.Elapsed}
	if exit.Stopped == "" && exit.Code != 0 {
		result.Problem = fmt.Sprintf("not found in a fresh report; the runner exited with %d: %s", exit.Code, Complaint(exit))
	}
	return result
}

var complaintLine = regexp.MustCompile(`(?im)^.*(?:\berror\b|exception|went wrong:\n|\.go:\d+:\d+: ).*(?:\n.+){0,2}`)

// Complaint returns the lines of a program's output that best explain its failure.
func Complaint(exit *proc.Exit) string {
	output := testreport.StripColours(exit.Tail(64 << 10))
	text := cmp.Or(exit.Stopped, complaintLine.FindString(output), output[max(0, len(output)-280):], "it printed nothing")
	return (&testreport.Failure{Message: strings.ToValidUTF8(text, "")}).Headline()
}

// Compiled turns the end of a compiler's process into the error of Build.
func Compiled(exit *proc.Exit, err error) error {
	if err != nil || exit.OK() {
		return err
	}
	return Unavailable("not compiled: " + Complaint(exit))
}

// Unfinished records that a test was running when its process ended.
func (r *Result) Unfinished(entry Entry, exit *proc.Exit) {
	if exit.Stopped != "" && !exit.Hung {
		return // The time ran out, through no fault of this test.
	}
	reason := cmp.Or(exit.Stopped, fmt.Sprintf("the process exited with %d inside the test", exit.Code))
	entry.Status, entry.Failure = core.Aborted, &testreport.Failure{Message: reason}
	r.Entries, r.Stuck = append(r.Entries, entry), entry.ID
}

// Retract removes the passes of an unfinished test, so that its finished cases do not stand in for it.
func (r *Result) Retract(unfinished Entry) {
	r.Entries = slices.DeleteFunc(r.Entries, func(e Entry) bool {
		return e.ID == unfinished.ID && e.Round == unfinished.Round && e.Status == core.Passed
	})
}

// AddReport adds the attempts of a report.
func (r *Result) AddReport(report *testreport.Report) {
	for _, test := range report.Tests {
		for _, attempt := range test.Attempts {
			entry := Entry{ID: test.ID, Case: test.Case, Status: core.Failed, Duration: attempt.Duration, Failure: attempt.Failure}
			switch {
			case test.Cached:
				entry.Status, entry.Failure = core.Missing, &testreport.Failure{Message: "served from the runner's cache"}
			case attempt.Outcome == core.Passed:
				entry.Status = core.Passed
			case attempt.Outcome == core.Skipped:
				entry.Status = core.Skipped
			}
			if test.Setup {
				entry.ID, entry.Case = core.SetupID(core.ContainerOf(test.ID)), ""
			}
			r.Entries = append(r.Entries, entry)
		}
	}
	for _, problem := range report.Problems {
		switch {
		case r.Stopped:
		case problem.Kind == testreport.BuildFailed:
			r.Problem = "not compiled: " + problem.Headline()
		case problem.Kind == testreport.SetupFailed:
			r.Entries = append(r.Entries, Entry{ID: core.SetupID(core.ContainerOf(problem.Scope)), Status: core.Failed, Failure: &problem.Failure})
		default:
			r.Problem = problem.Headline()
		}
	}
}

// Outcome returns what a round of this run says about a test. Any failed case or attempt fails it.
func (r *Result) Outcome(id string, round int) Summary {
	own := Summary{Status: core.Missing, Reason: cmp.Or(r.Problem, "not found: no fresh report names it")}
	var around *Entry
	passed, failed := map[string]bool{}, map[string]bool{}
	for _, entry := range r.Entries {
		switch {
		case entry.Round != round:
		case entry.ID == id || entry.ID+entry.Case == id:
			own.add(entry)
			passed[entry.Case] = passed[entry.Case] || entry.Status == core.Passed && failed[entry.Case]
			failed[entry.Case] = failed[entry.Case] || entry.Status == core.Failed
		case entry.Status != core.Passed && surrounds(entry.ID, id):
			around = &entry
		}
	}
	own.Recovered = own.Status == core.Failed
	for name := range failed {
		own.Recovered = own.Recovered && passed[name] == failed[name]
	}
	return own.within(around)
}

// surrounds reports whether an entry stands for the class of a test, or for one that encloses it.
func surrounds(entryID, id string) bool {
	class, name := core.SplitID(entryID)
	return name == "" && (core.ContainerOf(id) == class || strings.HasPrefix(id, class+"$"))
}

var statusRank = []core.Outcome{core.Missing, core.Skipped, core.Passed, core.Aborted, core.Failed}

func (o *Summary) add(entry Entry) {
	o.Duration = max(o.Duration, entry.Duration)
	order := cmp.Compare(slices.Index(statusRank, entry.Status), slices.Index(statusRank, o.Status))
	if order < 0 || order == 0 && o.Failure != nil && !o.Failure.Inherited {
		return
	}
	o.Status, o.Reason, o.Failure = entry.Status, "", nil
	detail := cmp.Or(entry.Failure, &testreport.Failure{})
	switch entry.Status {
	case core.Failed:
		o.Failure = detail
	case core.Aborted:
		o.Failure, o.Reason = detail, detail.Headline()
	case core.Missing:
		o.Reason = detail.Headline()
	case core.Skipped:
		o.Reason = "skipped"
		if detail.Message != "" {
			o.Reason += ": " + detail.Headline()
		}
	}
}

// within applies what happened to the class around a test.
func (o Summary) within(class *Entry) Summary {
	if class == nil || o.Status == core.Failed || o.Status == core.Aborted {
		return o
	}
	if class.Status == core.Skipped {
		if o.Status == core.Missing {
			o.add(*class)
		}
		return o
	}
	failure := cmp.Or(class.Failure, &testreport.Failure{})
	if o.Status == core.Passed {
		// A neighbour may be to blame, so this is neither a pass nor a failure.
		return Summary{Status: core.Missing, Reason: "it passed, but the code around it failed: " + failure.Headline()}
	}
	if class.Unloaded {
		return Summary{Status: core.Aborted, Reason: "not compiled: " + failure.Headline(), Failure: failure}
	}
	return Summary{Status: core.Aborted, Reason: "its set-up failed: " + failure.Headline(), Failure: failure}
}

// FailToLoad gives the Problem of a process that ran nothing to each container of its plan, so that it is no empty pass.
func (r *Result) FailToLoad(plan Plan) {
	failure := &testreport.Failure{Message: strings.TrimPrefix(r.Problem, "not compiled: ")}
	for round, step := range plan.Steps {
		entry := Entry{ID: core.SetupID(core.ContainerOf(step.Tests[0])), Round: round, Status: core.Failed, Failure: failure, Unloaded: true}
		r.Entries = append(r.Entries, entry)
		plan.Tell(entry)
	}
}
