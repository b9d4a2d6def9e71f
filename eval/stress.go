package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"neuroflake/augment"
	"neuroflake/datasets"
	"neuroflake/features"
	"neuroflake/internal/base/parallel"
)

// StressOptions says what a stress test does to the tests.
type StressOptions struct {
	// Forms defaults to all of augment.Forms.
	Forms []augment.Form
	Seed  uint64
	// FlakyOnly leaves out the non-flaky rows, and so six_class. It spares an encoder most of its work.
	FlakyOnly bool
}

func (o StressOptions) forms() []augment.Form {
	if len(o.Forms) == 0 {
		return augment.Forms()
	}
	return o.Forms
}

// Stress cross-validates as Run does, and then scores perturbed copies of the held-out tests with the same models.
func Stress(ctx context.Context, data *datasets.Set, extra []*datasets.Set, options Options, stress StressOptions) (*StressReport, error) {
	if data.Kind == datasets.Checkouts {
		return nil, fmt.Errorf("%s: whole checkouts can be stressed only as unlabelled source trees", data.Name)
	}
	run, err := prepareAndValidate(ctx, data, extra, options)
	if err != nil {
		return nil, err
	}
	return run.stressWith(ctx, stress)
}

func (r *crossRun) stressWith(ctx context.Context, options StressOptions) (*StressReport, error) {
	rows := keep(r.predictions, func(p Prediction) bool { return p.HasCause() || p.ranked() && (p.Flaky() || !options.FlakyOnly) })
	if len(rows) == 0 || r.corpus.Sets[0].Kind == datasets.Checkouts {
		return nil, fmt.Errorf("%s: has no rows to perturb", r.corpus.Sets[0].Name)
	}
	// One task takes a row through all forms, so that its source is parsed once.
	trials, done := make([]rowTrial, len(rows)), r.options.counter("perturbing", len(rows))
	err := parallel.Try(ctx, len(rows), func(i int) (err error) {
		trials[i], err = r.perturbRow(ctx, rows[i], options)
		done()
		return err
	})
	if err != nil {
		return nil, err
	}
	settings := r.settings()
	report := &StressReport{Schema: 1, Data: r.corpus.Sets[0].Name, Labelled: true, Settings: &settings,
		Seed: options.Seed, Tests: len(rows), Skipped: []Problem{}}
	for i, trial := range trials {
		if trial.problem != "" {
			report.Skipped = append(report.Skipped, Problem{rows[i].Project, fmt.Sprintf("row %d", rows[i].Number), trial.problem})
		}
	}
	for f, form := range options.forms() {
		report.Perturbations = append(report.Perturbations, r.summariseForm(form, rows, func(i int) outcome { return trials[i].outcomes[f] }))
	}
	return report, nil
}

// rowTrial holds a row's outcome under each form, and why it could not be perturbed, if so.
type rowTrial struct {
	outcomes []outcome
	problem  string
}

func (r *crossRun) perturbRow(ctx context.Context, p Prediction, options StressOptions) (rowTrial, error) {
	forms := options.forms()
	trial := rowTrial{outcomes: slices.Repeat([]outcome{{verdict: p.verdict()}}, len(forms))}
	source, err := augment.Parse(p.Source)
	if err = cmp.Or(p.failure, err); err != nil {
		trial.problem = err.Error()
		return trial, nil //nolint:nilerr // One bad row does not stop a run.
	}
	for f, form := range forms {
		result, err := source.Apply(form.Name, augment.Options{Seed: options.Seed, Label: p.Label, Method: p.Method})
		if err != nil || !result.Changed {
			if err != nil {
				trial.problem = form.Name + ": " + err.Error()
			}
			continue
		}
		test, err := r.corpus.reextract(p.Sample, result.Source)
		if err != nil {
			// Keeping the old prediction would flatter the model, so the row is predicted from nothing.
			trial.problem, test = form.Name+": "+err.Error(), &features.Test{Context: features.MethodContext}
		}
		after, err := r.predict(ctx, p, test)
		if err != nil {
			return trial, err
		}
		trial.outcomes[f] = outcome{after.verdict(), true}
	}
	if trial.problem == "" && source.ErrorLine() > 0 && !slices.ContainsFunc(trial.outcomes, func(o outcome) bool { return o.perturbed }) {
		trial.problem = fmt.Sprintf("syntax error on line %d", source.ErrorLine())
	}
	return trial, nil
}

func (p Prediction) verdict() Verdict { return Verdict{p.Risk, p.Class, p.Cause} }

func (r *crossRun) summariseForm(form augment.Form, rows []Prediction, outcomeOf func(row int) outcome) Perturbation {
	summary := newPerturbation(form, r.options.Augment)
	var causes, classes []shift
	for i, p := range rows {
		after := outcomeOf(i)
		name := cmp.Or(p.Name, p.Test.ID)
		summary.add(Flip{Test: name, Row: p.Number, Project: p.Project, Label: p.Label, Before: p.verdict()}, after, p.HasCause())
		if p.HasCause() {
			causes = append(causes, shift{p, p.Cause, after.verdict.Cause})
		}
		if p.decided() && p.Label != features.Flaky {
			classes = append(classes, shift{p, p.Class, after.verdict.Class})
		}
	}
	summary.Cause = measureDrop(causes, features.Causes())
	if hasBothLabels(predictionsOf(classes)) {
		summary.SixClass = measureDrop(classes, features.Classes())
	}
	for _, drop := range []*Drop{summary.Cause, summary.SixClass} {
		if drop != nil && (summary.DropPP == nil || drop.DropPP > *summary.DropPP) {
			summary.DropPP = &drop.DropPP
		}
	}
	return summary
}
