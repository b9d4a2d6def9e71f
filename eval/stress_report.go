package eval

import (
	"math"

	"neuroflake/augment"
	"neuroflake/features"
	"neuroflake/model"
)

// StressReport says how far predictions move when tests are perturbed.
type StressReport struct {
	Schema int    `json:"schema"`
	Data   string `json:"data"`
	// Labelled is true for a labelled set, which has Settings, and false for a source tree, which has Model.
	Labelled      bool           `json:"labelled"`
	Settings      *Settings      `json:"settings,omitempty"`
	Model         *model.Info    `json:"model,omitempty"`
	Seed          uint64         `json:"seed"`
	Tests         int            `json:"tests"`
	Perturbations []Perturbation `json:"perturbations"`
	// Skipped lists the rows and files that could not be perturbed. Such rows still count in F1.
	Skipped []Problem `json:"skipped"`
}

// Perturbation holds the effect of one form.
type Perturbation struct {
	Name  string        `json:"name"`
	Group augment.Group `json:"group"`
	// Unseen is true for a form that training did not use.
	Unseen bool `json:"unseen"`
	// PerturbedTests counts the tests whose source the form changed.
	PerturbedTests int `json:"perturbed_tests"`
	// ChangedPredictions counts the tests that Flipped lists.
	ChangedPredictions int `json:"changed_predictions"`
	// ChangedRisks counts the tests whose risk moved at all.
	ChangedRisks int     `json:"changed_risks"`
	MaxRiskShift float64 `json:"max_risk_shift"`
	// DropPP is the larger of the drops in Cause and SixClass, or nil when the labels support neither.
	DropPP   *float64 `json:"drop_pp"`
	Cause    *Drop    `json:"cause,omitempty"`
	SixClass *Drop    `json:"six_class,omitempty"`
	Flipped  []Flip   `json:"flipped"`
}

// Flip is a test that got another class or, if it is labelled with a cause, another cause.
type Flip struct {
	Test    string         `json:"test"`
	File    string         `json:"file,omitempty"`
	Line    int            `json:"line,omitempty"`
	Row     int            `json:"row,omitempty"`
	Project string         `json:"project,omitempty"`
	Label   features.Class `json:"label,omitempty"`
	Before  Verdict        `json:"before"`
	// After is empty when the perturbed test was no longer found.
	After Verdict `json:"after"`
}

// Verdict is the gist of a prediction.
type Verdict struct {
	Risk  float64        `json:"risk"`
	Class features.Class `json:"class"`
	Cause features.Class `json:"cause"`
}

// outcome is what a model says about a test under one form.
type outcome struct {
	verdict   Verdict
	perturbed bool
}

func newPerturbation(form augment.Form, augmented bool) Perturbation {
	return Perturbation{Name: form.Name, Group: form.Group, Unseen: !augmented || form.Group != augment.Training, Flipped: []Flip{}}
}

func (p *Perturbation) add(test Flip, after outcome, causeCounts bool) {
	test.After = after.verdict
	if after.perturbed {
		p.PerturbedTests++
	}
	if moved := math.Abs(test.After.Risk - test.Before.Risk); moved > 0 {
		p.ChangedRisks++
		p.MaxRiskShift = max(p.MaxRiskShift, moved)
	}
	if test.After.Class != test.Before.Class || causeCounts && test.After.Cause != test.Before.Cause {
		p.ChangedPredictions++
		p.Flipped = append(p.Flipped, test)
	}
}
