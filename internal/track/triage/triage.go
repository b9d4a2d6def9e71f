// Package triage says whether a failure is a fault of the code, of the test or
// of the environment. It is a fixed decision tree (decide.go) over evidence from
// the report, from git and from the history.
package triage

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/testreport"
)

// Label says what to fix.
type Label string

// The labels.
const (
	RealBug     Label = "real_bug"
	TestBug     Label = "test_bug"
	Environment Label = "environment"
	Uncertain   Label = "uncertain"
)

// Labels returns the labels.
func Labels() []Label { return []Label{RealBug, TestBug, Environment, Uncertain} }

// Failure is one triaged failure.
type Failure struct {
	// ID is a test's. For a failure outside any test it is the file, package or report concerned.
	ID     string `json:"id"`
	Case   string `json:"case,omitempty"`
	Module string `json:"module,omitempty"`
	Label  Label  `json:"label"`
	// Leaning is the label that fell below the threshold.
	Leaning    Label   `json:"leaning,omitempty"`
	Confidence float64 `json:"confidence"`
	// Flaky is true when the test is known to pass and fail on the same code.
	Flaky    bool     `json:"flaky"`
	Reasons  []string `json:"reasons"`
	Category Category `json:"category"`
	// File and Line are the innermost place in the project that the failure names.
	File      string `json:"file,omitempty"`
	Line      int    `json:"line,omitempty"`
	Message   string `json:"message"`
	Signature string `json:"signature"`
	Raw       string `json:"raw,omitempty"`
}

// Document is the result of a triage.
type Document struct {
	Schema   int           `json:"schema"`
	Summary  map[Label]int `json:"summary"`
	Failures []Failure     `json:"failures"`
}

// RerunFunc runs a test alone once. It returns nil for a pass, and an error if there was no result.
type RerunFunc func(ctx context.Context, id, file string) (*testreport.Failure, error)

// Triage collects the failures of one run.
type Triage struct {
	Project *checkout.Checkout
	// Origin is the code that was tested.
	Origin checkout.Origin
	Module string
	// ExitCode is the runner's, or 0 if it is unknown.
	ExitCode int
	// Rerun, if set, gets the doubtful failures, up to MaxReruns of them.
	Rerun     RerunFunc
	MaxReruns int
	// Raw keeps the runner's text in the result.
	Raw bool

	subjects []*subject
	byKey    map[subjectKey]*subject
	passed   map[history.Key]bool
}

// subject is a failure before its triage.
type subject struct {
	key     history.Key
	file    string
	failure *testreport.Failure
	// problem is empty for the failure of a test that ran.
	problem testreport.ProblemKind
	// diagnostic is set for a compiler's error.
	diagnostic *testreport.Diagnostic
	// passedToo is true when the test also passed in this run.
	passedToo bool
}

type subjectKey struct {
	history.Key
	signature string
}

// AddReport takes the failures of a report.
func (t *Triage) AddReport(ctx context.Context, report *testreport.Report) {
	locator := report.Locator(t.Project, t.Module)
	explained := false
	for _, test := range report.Tests {
		place := locator.Place(ctx, test)
		explained = t.AddTest(test, place) || explained
	}
	for _, problem := range report.Problems {
		// The test that crashed stands for the crash.
		if problem.Kind != testreport.Aborted || !explained {
			t.addProblem(cmp.Or(problem.Scope, report.Path), problem)
		}
	}
}

// AddTest takes a test whose place is known, and reports whether it has a failure to triage.
func (t *Triage) AddTest(test *testreport.Test, place checkout.Place) bool {
	key := history.KeyOf(test, place)
	if outcome := test.Outcome(); (outcome == core.Passed || outcome == core.Flaky) && !test.Cached {
		if t.passed == nil {
			t.passed = map[history.Key]bool{}
		}
		t.passed[key] = true
	}
	failures := slices.DeleteFunc(test.Failures(), func(f *testreport.Failure) bool { return f.Cut })
	if len(failures) > 0 && test.Setup {
		// Jest tells of one such failure twice.
		if !t.addDiagnostics(failures[0].Text) {
			t.add(&subject{key: key, file: place.File, failure: failures[0], problem: testreport.SetupFailed})
		}
		return true
	}
	for _, failure := range failures {
		t.add(&subject{key: key, file: place.File, failure: failure})
	}
	return len(failures) > 0
}

func (t *Triage) addProblem(scope string, problem testreport.Problem) {
	if problem.Kind != testreport.BuildFailed || !t.addDiagnostics(problem.Text) {
		t.add(&subject{key: history.Key{ID: scope}, failure: &problem.Failure, problem: problem.Kind})
	}
}

func (t *Triage) addDiagnostics(text string) bool {
	diagnostics := testreport.Diagnostics(text)
	for _, d := range diagnostics {
		id := fmt.Sprintf("%s:%d", d.File, d.Line)
		failure := &testreport.Failure{Message: d.Message, Text: id + ": " + d.Message}
		t.add(&subject{key: history.Key{ID: id}, failure: failure, problem: testreport.BuildFailed, diagnostic: &d})
	}
	return len(diagnostics) > 0
}

func (t *Triage) add(s *subject) {
	if t.byKey == nil {
		t.byKey = map[subjectKey]*subject{}
	}
	if key := (subjectKey{s.key, s.failure.Signature()}); t.byKey[key] == nil {
		t.byKey[key], t.subjects = s, append(t.subjects, s)
	}
}

// AddLog takes the compiler errors of a build's log. When nothing so far
// explains the run's failure, it takes the log's own account. It reports
// whether the log shows any failure.
func (t *Triage) AddLog(name, log string) bool {
	unresolved := unresolvedFailure(log)
	if unresolved != nil {
		t.add(&subject{key: history.Key{ID: name}, failure: unresolved, problem: testreport.BuildFailed})
	}
	if t.addDiagnostics(log) || unresolved != nil {
		return true
	}
	if failed := testreport.CargoFailures(log); len(failed) > 0 && len(t.subjects) == 0 {
		for _, test := range failed {
			t.AddTest(test, checkout.Place{})
		}
		return true
	}
	failure := logFailure(log)
	if failure != nil && len(t.subjects) == 0 {
		t.add(&subject{key: history.Key{ID: name}, failure: failure, problem: testreport.BuildFailed})
	}
	return failure != nil
}

// IDs returns the ids of the tests whose records Run needs.
func (t *Triage) IDs() []string {
	ids := make([]string, len(t.subjects))
	for i, s := range t.subjects {
		ids[i] = s.key.ID
	}
	return ids
}

// Run labels every failure.
func (t *Triage) Run(ctx context.Context, records map[string][]*history.Record) (*Document, error) {
	t.addExitCode()
	doc := &Document{Schema: 1, Summary: map[Label]int{RealBug: 0, TestBug: 0, Environment: 0, Uncertain: 0}, Failures: []Failure{}}
	if len(t.subjects) == 0 {
		return doc, nil
	}
	code, err := openCode(ctx, t.Project)
	if err != nil {
		return nil, err
	}
	all := make([]*evidence, len(t.subjects))
	for i, s := range t.subjects {
		s.passedToo = t.passed[s.key]
		var record *history.Record
		if at := slices.IndexFunc(records[s.key.ID], func(r *history.Record) bool { return r.Key == s.key }); at >= 0 {
			record = records[s.key.ID][at]
		}
		all[i] = code.gather(s, record, t.Origin, t.ExitCode)
	}
	countMissingNames(all)
	reruns := rerunner{t.Rerun, t.MaxReruns, map[history.Key]rerunResult{}}
	for _, e := range all {
		failure := e.failureFor(reruns.decide(ctx, e), t.Raw)
		doc.Failures = append(doc.Failures, failure)
		doc.Summary[failure.Label]++
	}
	return doc, ctx.Err()
}

// addExitCode keeps a failed run without failed tests from looking clean.
func (t *Triage) addExitCode() {
	if t.ExitCode != 0 && len(t.subjects) == 0 {
		message := fmt.Sprintf("the runner exited with %d, and reported no failure", t.ExitCode)
		t.add(&subject{key: history.Key{ID: "run"}, failure: &testreport.Failure{Message: message, Text: message}, problem: testreport.Aborted})
	}
}

func (e *evidence) failureFor(d decision, raw bool) Failure {
	f := Failure{ID: e.key.ID, Case: e.key.Case, Module: e.key.Module, Label: d.label, Confidence: d.confidence, Flaky: d.flaky, Reasons: d.reasons,
		Category: e.category, File: e.site.File, Line: e.site.Line, Message: e.failure.Headline(), Signature: e.failure.Signature()}
	if e.diagnostic != nil && e.site.File != "" {
		f.ID = fmt.Sprintf("%s:%d", e.site.File, e.site.Line)
	}
	if d.confidence < threshold {
		f.Label, f.Leaning = Uncertain, d.label
	}
	if raw {
		f.Raw = e.failure.Text
	}
	return f
}
