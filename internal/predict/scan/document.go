// Package scan finds the tests in a source tree, scores them with a model and
// ranks them in a Document.
package scan

import (
	"cmp"
	"slices"

	"neuroflake/features"
)

// Schema is the version of the Document format.
const Schema = 1

// Document is the result of a scan, and the JSON that stands for it.
type Document struct {
	Schema int   `json:"schema"`
	Model  Model `json:"model"`
	// Others is the built-in model for the languages other than Java, if it scored any test.
	Others *Model `json:"other_languages,omitempty"`
	// Fused is set when a time budget let the fused model rescore only the riskiest tests. Model is then the fused one.
	Fused   *Budgeted `json:"fused,omitempty"`
	Shard   *Shard    `json:"shard,omitempty"`
	Changed *Changed  `json:"changed,omitempty"`
	Summary Summary   `json:"summary"`
	// Skipped lists what was not analysed, and Warnings what was analysed with a doubt.
	Skipped      []Skipped     `json:"skipped"`
	Warnings     []Warning     `json:"warnings"`
	Suppressions []Suppression `json:"suppressions"`
	// Findings holds the root causes that nothing excuses, riskiest first.
	Findings []Finding `json:"findings,omitzero"`
	// Tests holds every test, riskiest first.
	Tests []Test `json:"tests"`
}

// Model identifies the model behind a scan.
type Model struct {
	Name string `json:"name"`
	// Encoder is empty for a symbolic model.
	Encoder  string `json:"encoder"`
	Checksum string `json:"checksum"`
	// BaseRate is the share of flaky tests in the data that calibrated the risks.
	BaseRate  float64 `json:"base_rate"`
	Threshold float64 `json:"threshold"`
}

// Budgeted says how far the encoder got within its time budget.
type Budgeted struct {
	// Fallback is the symbolic model that scored the other tests.
	Fallback Model `json:"fallback"`
}

// Changed says which change a scan was limited to.
type Changed struct {
	Ref string `json:"ref"`
	// Base is the commit at which the work left Ref.
	Base string `json:"base"`
}

// Summary counts a Document's content.
type Summary struct {
	// Files counts the source files that were analysed, tests or not.
	Files int `json:"files"`
	// Found counts the tests in those files, before a shard or a change narrowed them to Tests.
	Found int `json:"found"`
	Tests int `json:"tests"`
	// AtRisk counts the tests whose class is a cause. Findings counts those of them that are
	// not disabled, suppressed or baselined: tests, and not the Document's root causes.
	AtRisk     int `json:"at_risk"`
	Findings   int `json:"findings"`
	Disabled   int `json:"disabled"`
	Suppressed int `json:"suppressed"`
	Baselined  int `json:"baselined"`
}

// Skipped is a file or folder that was not analysed.
type Skipped struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
	// Excluded is true when a rule left it out, and false when it could not be used.
	Excluded bool `json:"excluded,omitempty"`
}

// Warning is a doubt about a file that was analysed.
type Warning struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// Suppression is a comment that accepts the risk of a test, a finding, or all those of a file.
type Suppression struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
	// Stale is true when the comment covers no finding, and no test at risk.
	Stale bool `json:"stale"`
}

// Test is one scored test.
type Test struct {
	ID string `json:"id"`
	// File has forward slashes, and is reached from the scan's working folder as its paths were named.
	File string `json:"file"`
	Line int    `json:"line"`
	// Language is in lower case.
	Language string  `json:"language,omitempty"`
	Risk     float64 `json:"risk"`
	// Uncalibrated says that Risk only ranks the test, and is no measured chance.
	Uncalibrated bool `json:"uncalibrated,omitempty"`
	// Class is Cause when the test has a finding or a calibrated Risk reaches the model's threshold, and otherwise non-flaky.
	Class         features.Class `json:"class"`
	Cause         features.Class `json:"cause"`
	Probabilities Probabilities  `json:"probabilities"`
	// Evidence is ordered strongest first.
	Evidence []Evidence `json:"evidence"`
	// Findings lists the test's part in each finding, strongest first, excused or not.
	Findings []Exposure `json:"findings,omitempty"`
	// Fix is the usual repair of a test that is at risk or has a hazard.
	Fix string `json:"fix,omitempty"`
	// Hazards lists the hazard rules that matched, whatever the model made of them.
	Hazards []string `json:"hazards,omitempty"`
	// Model names the model that scored this test.
	Model         string           `json:"model"`
	Context       features.Context `json:"context"`
	Framework     string           `json:"framework,omitempty"`
	Disabled      bool             `json:"disabled,omitempty"`
	Parameterized bool             `json:"parameterized,omitempty"`
	// Change says how the change of a limited scan touches the test.
	Change Change `json:"change,omitempty"`
	// Suppressed is the reason given by the comment that covers the test.
	Suppressed string    `json:"suppressed,omitempty"`
	Baselined  bool      `json:"baselined,omitempty"`
	Observed   *Observed `json:"observed,omitempty"`
}

// Change is the way in which a change touches a test.
type Change string

// The ways in which a change touches a test.
const (
	Added    Change = "added"
	Modified Change = "modified" // Its own body.
	Affected Change = "affected" // A fixture, a helper or code that it calls.
)

// Probabilities has one value for each class.
type Probabilities struct {
	AsyncWait            float64 `json:"async-wait"`
	Concurrency          float64 `json:"concurrency"`
	Time                 float64 `json:"time"`
	UnorderedCollections float64 `json:"unordered-collections"`
	OrderDependency      float64 `json:"order-dependency"`
	NonFlaky             float64 `json:"non-flaky"`
}

// Values returns the probabilities in the order of features.Classes.
func (p Probabilities) Values() [6]float64 {
	return [6]float64{p.AsyncWait, p.Concurrency, p.Time, p.UnorderedCollections, p.OrderDependency, p.NonFlaky}
}

// Evidence is a place in the source that raised a test's risk.
type Evidence struct {
	Rule    string `json:"rule"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	Message string `json:"message"`
	// Weight is what it adds to the log-odds of the risk.
	Weight float64 `json:"weight"`
	// Path lists the calls from the test to a place outside its body.
	Path []Step `json:"path,omitempty"`
	// State names the shared state of an order dependency, and Polluters the ids of tests that change it.
	State     string   `json:"state,omitempty"`
	Polluters []string `json:"polluters,omitempty"`
}

// Checkable reports whether a person can check some of the test's evidence in the code. The rest, such as a keyword, is only a statistic.
func (t *Test) Checkable(e Evidence) bool {
	_, isRule := features.RuleByID(e.Rule)
	return isRule || slices.Contains(t.Hazards, e.Rule) // A saved scan may have another release's rules.
}

// Step is one call on the way from a test to its Evidence.
type Step struct {
	Call string `json:"call"`
	File string `json:"file"`
	Line int    `json:"line"`
}

// AtRisk reports whether the model calls the test flaky.
func (t *Test) AtRisk() bool { return t.Class != features.NonFlaky }

// NeedsAttention reports whether the test is at risk and nothing excuses it.
func (t *Test) NeedsAttention() bool { return t.AtRisk() && !t.Excused() }

// Excused reports whether the test is disabled, suppressed or in the baseline.
func (t *Test) Excused() bool { return t.Disabled || t.Suppressed != "" || t.Baselined }

// Rank restores the order of the tests, the findings and the counts of the summary after tests were changed.
func (d *Document) Rank() {
	slices.SortFunc(d.Tests, func(a, b Test) int { return compareTests(&a, &b) })
	d.Summary = Summary{Files: d.Summary.Files, Found: d.Summary.Found, Tests: len(d.Tests)}
	for i := range d.Tests {
		d.Summary.count(&d.Tests[i])
	}
	d.groupFindings()
}

func compareTests(a, b *Test) int {
	if a.Risk != b.Risk {
		return cmp.Compare(b.Risk, a.Risk)
	}
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.ID, b.ID))
}

func (s *Summary) count(t *Test) {
	if !t.AtRisk() {
		return
	}
	s.AtRisk++
	switch {
	case t.Disabled:
		s.Disabled++
	case t.Suppressed != "":
		s.Suppressed++
	case t.Baselined:
		s.Baselined++
	default:
		s.Findings++
	}
}
