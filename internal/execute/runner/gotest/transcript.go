package gotest

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

const (
	// frameMark begins each line that package testing itself prints under -test.v=test2json.
	// We read those lines without test2json, which would wait for any child that a test leaves running.
	frameMark = "\x16"
	// maxOutputBytes is kept of the start and of the end of what one test prints. It is a judgement.
	maxOutputBytes = 32 << 10
)

var (
	frameLine = regexp.MustCompile(`^\s*(?:=== (RUN|PAUSE|CONT|NAME)\s*(\S*)|--- (PASS|FAIL|SKIP): (\S+) \((\S+)\)|(PASS|FAIL)$)`)
	outcomes  = map[string]core.Outcome{"PASS": core.Passed, "FAIL": core.Failed, "SKIP": core.Skipped}
)

// function is a test function that has begun. Its subtests are reported together with it.
type function struct {
	name   string
	round  int
	paused bool
	ended  []runner.Entry
}

// transcript turns what a test binary prints into entries.
type transcript struct {
	path string
	plan runner.Plan
	// filtered is true when the user's -run selects among subtests.
	filtered bool

	began   time.Time
	entries []runner.Entry
	steps   int
	open    []*function
	// failed has ended, but is held back: the message of a panic follows the verdict.
	failed *function
	// printed holds the output of each unreported test, and under "" the package's own. speaker is the current key.
	printed  map[string][]byte
	speaker  string
	complete bool
}

func newTranscript(path string, plan runner.Plan, filtered bool) *transcript {
	return &transcript{path: path, plan: plan, filtered: filtered, began: time.Now(), printed: map[string][]byte{}}
}

func (t *transcript) read(line []byte) {
	// Output without a line's end runs into the next frame.
	text, frame, framed := bytes.Cut(line, []byte(frameMark))
	match := frameLine.FindStringSubmatch(string(frame))
	if !framed || match == nil {
		text = line
	}
	if len(text) > 0 {
		t.print(text)
	}
	switch {
	case match == nil:
	case match[1] != "":
		t.announce(match[1], match[2])
	case match[3] != "":
		duration, _ := time.ParseDuration(match[5]) // A verdict counts without it.
		t.end(match[4], outcomes[match[3]], duration)
	default:
		t.release()
		t.complete, t.speaker = true, ""
	}
}

func (t *transcript) print(line []byte) {
	output := append(append(t.printed[t.speaker], line...), '\n')
	if len(output) > 4*maxOutputBytes {
		output = append(output[:maxOutputBytes], output[len(output)-maxOutputBytes:]...)
	}
	t.printed[t.speaker] = output
}

func (t *transcript) find(name string) int {
	top, _, _ := strings.Cut(name, "/")
	return slices.IndexFunc(t.open, func(f *function) bool { return f.name == top })
}

func (t *transcript) announce(action, name string) {
	if action == "NAME" && name == "" && t.failed != nil {
		return
	}
	if len(t.entries) == 0 {
		// What TestMain takes before the first test tells a slow start from a hang.
		t.add(runner.Entry{ID: core.SetupID(t.path), Status: core.Passed, Duration: time.Since(t.began)})
	}
	t.release()
	t.speaker = name
	switch i := t.find(name); {
	case name == stepTest && action == "RUN":
		t.steps++
	case action == "RUN" && !strings.Contains(name, "/"):
		t.open, t.complete = append(t.open, &function{name: name, round: t.roundOf(name)}), false
	case i >= 0 && t.open[i].name == name && action != "NAME":
		t.open[i].paused = action == "PAUSE"
	}
}

// roundOf returns the current step, or for an example or a fuzz target, which run after all steps, the first that asked for it.
func (t *transcript) roundOf(name string) int {
	if strings.HasPrefix(name, "Test") {
		return max(t.steps-1, 0) % max(len(t.plan.Steps), 1)
	}
	return max(0, slices.IndexFunc(t.plan.Steps, func(step runner.Step) bool {
		return slices.ContainsFunc(step.Tests, func(id string) bool { return functionOf(id) == name || core.IsSetupID(id) })
	}))
}

func (t *transcript) end(name string, status core.Outcome, duration time.Duration) {
	i := t.find(name)
	if i < 0 {
		return
	}
	t.release()
	f := t.open[i]
	f.ended = append(f.ended, runner.Entry{ID: core.JoinID(t.path, f.name), Case: name[len(f.name):], Round: f.round, Status: status, Duration: duration})
	if name != f.name {
		return
	}
	t.open = slices.Delete(t.open, i, i+1)
	if status == core.Failed {
		t.failed, t.speaker = f, name
	} else {
		t.report(f)
	}
}

func (t *transcript) release() {
	if t.failed != nil {
		t.report(t.failed)
		t.failed = nil
	}
}

func (t *transcript) failureOf(name string) *testreport.Failure {
	return testreport.NewFailure("", "", "=== RUN   "+cmp.Or(name, "TestMain")+"\n"+string(t.printed[name]))
}

// report adds the entries of a function that has ended. The last is its own.
func (t *transcript) report(f *function) {
	failedBelow := false
	for i := range f.ended {
		entry := &f.ended[i]
		if entry.Status != core.Passed {
			entry.Failure = t.failureOf(f.name + entry.Case)
			entry.Failure.Inherited = entry.Status == core.Failed && failedBelow && entry.Failure.Message == ""
		}
		failedBelow = failedBelow || entry.Status == core.Failed && entry.Case != ""
		delete(t.printed, f.name+entry.Case)
	}
	own, subtests := &f.ended[len(f.ended)-1], f.ended[:len(f.ended)-1]
	if reason := t.provesNothing(subtests); own.Status == core.Passed && reason != "" {
		own.Status, own.Failure = core.Skipped, &testreport.Failure{Message: reason}
	}
	if own.Status == core.Failed && !failedBelow {
		f.ended = append(t.aroundSubtests(*own, subtests), *own)
	}
	t.add(f.ended...)
}

// provesNothing says why the pass of a function with these subtests is empty, or returns "".
func (t *transcript) provesNothing(subtests []runner.Entry) string {
	switch {
	case len(subtests) == 0 && t.filtered:
		return "-run matched none of its subtests"
	case len(subtests) > 0 && !slices.ContainsFunc(subtests, func(e runner.Entry) bool { return e.Status != core.Skipped }):
		return "all its subtests were skipped"
	}
	return ""
}

// aroundSubtests gives the failure of a function's own code to the subtests that were asked for by name.
func (t *transcript) aroundSubtests(own runner.Entry, subtests []runner.Entry) []runner.Entry {
	entries := slices.Clone(subtests)
	if len(t.plan.Steps) == 0 {
		return entries
	}
	for _, id := range t.plan.Steps[own.Round].Tests {
		if !strings.HasPrefix(id, own.ID+"/") {
			continue
		}
		entry := runner.Entry{ID: own.ID, Case: id[len(own.ID):], Round: own.Round, Status: core.Aborted, Failure: own.Failure}
		if i := slices.IndexFunc(entries, func(e runner.Entry) bool { return e.Case == entry.Case }); i < 0 {
			entries = append(entries, entry)
		} else if entries[i].Status == core.Passed {
			entry.Status, entry.Failure = core.Missing, &testreport.Failure{Message: "it passed, but the code around it failed: " + own.Failure.Headline()}
			entries[i] = entry
		}
	}
	return entries
}

func (t *transcript) add(entries ...runner.Entry) {
	t.entries = append(t.entries, entries...)
	t.plan.Tell(entries...)
}

// result settles what the end of the process left open.
func (t *transcript) result(exit *proc.Exit) *runner.Result {
	result := runner.NewResult(exit)
	lastFailed := t.failed
	t.release()
	result.Entries = t.entries
	switch {
	case exit.Stopped != "" && !exit.Hung:
	case !t.complete && lastFailed != nil && !result.Stopped:
		result.Stuck = core.JoinID(t.path, lastFailed.name)
	case slices.ContainsFunc(t.open, func(f *function) bool { return !f.paused }):
		t.blame(result, exit)
	case result.Stopped:
		result.Unfinished(runner.Entry{ID: core.SetupID(t.path), Round: t.roundOf("Test")}, exit)
	case exit.Code != 0 && (!t.complete || !slices.ContainsFunc(t.entries, func(e runner.Entry) bool { return e.Status == core.Failed })):
		// TestMain failed before or after the tests, or a goroutine did between them.
		failure := t.failureOf("")
		failure.Message = cmp.Or(failure.Message, runner.Complaint(exit))
		result.Entries = append(result.Entries, runner.Entry{ID: core.SetupID(t.path), Round: t.roundOf("Test"), Status: core.Failed, Failure: failure})
	}
	t.plan.Tell(result.Entries[len(t.entries):]...)
	return result
}

// blame names the test that hung or crashed. Of several that ran side by side, only a stack trace shows one to be at fault.
func (t *transcript) blame(result *runner.Result, exit *proc.Exit) {
	running := slices.DeleteFunc(slices.Clone(t.open), func(f *function) bool { return f.paused })
	failure := t.failureOf(t.speaker)
	_, trace, _ := strings.Cut(failure.Text, "\ngoroutine ")
	trace, _, _ = strings.Cut(trace, "\n\n")
	traced := slices.IndexFunc(running, func(f *function) bool {
		return strings.Contains(trace, "."+f.name+"(") || strings.Contains(trace, "."+f.name+".func")
	})
	culprit := running[max(traced, 0)]
	entry := runner.Entry{ID: core.JoinID(t.path, culprit.name), Round: culprit.round}
	result.Stuck = entry.ID
	if len(running) > 1 && traced < 0 {
		return
	}
	// A subtest that was asked for by name shares the fate of its function.
	cases := []string{""}
	for _, id := range t.plan.Tests() {
		if strings.HasPrefix(id, entry.ID+"/") && strings.HasPrefix(core.JoinID(t.path, t.speaker)+"/", id+"/") {
			cases = append(cases, id[len(entry.ID):])
		}
	}
	for _, entry.Case = range runner.Distinct(cases) {
		if result.Stopped || trace == "" {
			result.Unfinished(entry, exit)
		} else {
			entry.Status, entry.Failure = core.Failed, failure
			result.Entries = append(result.Entries, entry)
		}
	}
}
