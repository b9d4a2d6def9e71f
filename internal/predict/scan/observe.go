package scan

import (
	"neuroflake/features"
	"neuroflake/internal/core"
)

// Observed is what recorded runs say about a test.
type Observed struct {
	// StaticRisk is the risk that the source alone gave.
	StaticRisk float64 `json:"static_risk"`
	Runs       int     `json:"runs"`
	Failures   int     `json:"failures"`
	// Flakes counts the failures on code that also passed.
	Flakes int `json:"flakes"`
	// Proven is true once the test has both passed and failed on the same code. Causes are those that experiments showed.
	Proven bool         `json:"proven,omitempty"`
	Causes []core.Cause `json:"causes,omitempty"`
}

// Proven reports whether runs have shown the test to be flaky.
func (t *Test) Proven() bool { return t.Observed != nil && t.Observed.Proven }

// Observe lets recorded runs update the risks, and ranks the tests again.
// For a test with runs, update returns them and the new risk; otherwise it returns nil.
// The test that it is given holds its static risk.
func (d *Document) Observe(update func(t *Test) (runs *Observed, risk float64)) {
	for i := range d.Tests {
		t := &d.Tests[i]
		if t.Observed != nil {
			continue
		}
		if runs, risk := update(t); runs != nil {
			observed := *runs
			observed.StaticRisk = t.Risk
			t.Observed = &observed
			t.setRisk(risk, d.thresholdOf(t))
		}
	}
	d.Rank()
}

func (d *Document) thresholdOf(t *Test) float64 {
	if d.Others != nil && t.Model == d.Others.Name {
		return d.Others.Threshold
	}
	if d.Fused != nil && t.Model == d.Fused.Fallback.Name {
		return d.Fused.Fallback.Threshold
	}
	return d.Model.Threshold
}

// setRisk keeps the proportions between the causes.
func (t *Test) setRisk(risk, threshold float64) {
	p := &t.Probabilities
	causes := []*float64{&p.AsyncWait, &p.Concurrency, &p.Time, &p.UnorderedCollections, &p.OrderDependency}
	total := 0.0
	for _, cause := range causes {
		total += *cause
	}
	for _, cause := range causes {
		share := 1 / float64(len(causes))
		if total > 0 {
			share = *cause / total
		}
		*cause = risk * share
	}
	t.Risk, t.Class, p.NonFlaky = risk, features.NonFlaky, 1-risk
	// Runs that pass do not remove a hazard, so a finding only sinks in the ranking.
	if risk >= threshold && (!t.Uncalibrated || t.Proven()) || t.Findings != nil {
		t.Class = t.Cause
	}
}
