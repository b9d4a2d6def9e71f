package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"neuroflake/augment"
	"neuroflake/datasets"
	"neuroflake/eval"
	"neuroflake/internal/lang/languages"
)

// StressOptions are the options of Stress. On a source tree, Model may also be a file made by train.
type StressOptions struct {
	Training
	// Forms names forms, combinations and groups. Without any, all forms are tried.
	Forms     []string
	FormSeed  uint64
	FlakyOnly bool
	// Unlabelled takes the data for a source tree, though it holds a list of flaky tests.
	Unlabelled bool
	// SetOnly names the options that the user gave and that only a labelled set has a use for.
	SetOnly []string
	// Outputs are the files to which the caller will write the result.
	Outputs []string
}

// Stress perturbs tests without changing what they do, and reports the predictions that change.
func Stress(ctx context.Context, options StressOptions) (*eval.StressReport, error) {
	forms, err := stressForms(options.Forms)
	if err != nil {
		return nil, err
	}
	if err := CheckOutputs(options.Outputs, options.inputs()); err != nil {
		return nil, err
	}
	measure := options.onSet
	if options.isTree() {
		measure = options.onTree
	}
	report, err := measure(ctx, eval.StressOptions{Forms: forms, Seed: options.FormSeed, FlakyOnly: options.FlakyOnly})
	if err != nil {
		return nil, blameData(ctx, err)
	}
	for _, problem := range report.Skipped[:min(problemsShown, len(report.Skipped))] {
		options.Warn.Printf("%s: not perturbed: %s", problem.Name, problem.Reason)
	}
	if more := len(report.Skipped) - problemsShown; more > 0 {
		options.Warn.Printf("%d more were not perturbed; --format json lists them", more)
	}
	return report, nil
}

func (o StressOptions) isTree() bool {
	if o.Unlabelled || languages.Supports(o.Data[0]) {
		return true
	}
	_, err := datasets.Load(o.Data[0], o.Loading)
	return errors.Is(err, datasets.ErrNotASet)
}

func stressForms(names []string) ([]augment.Form, error) {
	var chosen []augment.Form
	for _, name := range names {
		forms := slices.DeleteFunc(augment.Forms(), func(f augment.Form) bool { return string(f.Group) != name })
		if len(forms) == 0 {
			form, err := lookUpForm(name)
			if err != nil {
				return nil, err
			}
			forms = append(forms, form)
		}
		chosen = append(chosen, slices.DeleteFunc(forms, func(f augment.Form) bool { return slices.Contains(chosen, f) })...)
	}
	return chosen, nil
}

func (o StressOptions) onSet(ctx context.Context, stress eval.StressOptions) (*eval.StressReport, error) {
	if _, known := channelsByName[o.Model]; !known {
		return nil, fmt.Errorf("--model %s: a labelled set trains its own models, so use symbolic, fused or neural", o.Model)
	}
	training, err := o.open(ctx)
	if err != nil {
		return nil, err
	}
	defer training.close()
	if training.data.Kind == datasets.Checkouts {
		return nil, fmt.Errorf("%s: a checkout is stressed as a source tree, without its labels: add --unlabelled", o.Data[0])
	}
	return eval.Stress(ctx, training.data, training.extra, training.options, stress)
}

func (o StressOptions) onTree(ctx context.Context, stress eval.StressOptions) (*eval.StressReport, error) {
	for _, name := range o.SetOnly {
		o.Warn.Printf("%s has no effect on a source tree", name)
	}
	scanner, err := OpenScanner(ctx, ScannerOptions{Model: o.Model, Library: o.Library, Encoder: o.Encoder})
	if err != nil {
		return nil, err
	}
	defer scanner.Close()
	options := eval.Options{Progress: o.Options.Progress, Encoding: o.Options.Encoding}
	options.Features.SkipCallees, options.Features.Library = o.Options.Features.SkipCallees, scanner.settings.Library
	if scanner.settings.Encoder != nil {
		options.Encoder = blamedEncoder{scanner.settings.Encoder}
	}
	return eval.StressTree(ctx, o.Data[0], scanner.settings.Model, options, stress)
}
