package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	perturb "neuroflake/augment"
	"neuroflake/eval"
	"neuroflake/features"
	"neuroflake/model"
)

func report(predictions, baseline []eval.Prediction) {
	if *inner {
		fmt.Printf("  cause %.3f\n", causeF1(predictions))
		return
	}
	figures := eval.Score(predictions)
	for _, m := range figures.Headline() {
		fmt.Printf("  %s %.3f %.2f\n", m.Name, m.Value, m.Interval)
	}
	if baseline == nil {
		return
	}
	reportGain("cause", predictions, baseline, causeF1)
	if figures.Detection != nil {
		reportGain("detection", predictions, baseline, averagePrecision)
	}
}

func groups(predictions []eval.Prediction, key func(eval.Prediction) string) map[string][]eval.Prediction {
	grouped := map[string][]eval.Prediction{}
	for _, p := range predictions {
		grouped[key(p)] = append(grouped[key(p)], p)
	}
	return grouped
}

// reportGain gives a difference from the baseline, with an interval that draws the same projects for both.
func reportGain(name string, predictions, baseline []eval.Prediction, score func([]eval.Prediction) float64) {
	const draws = 1000
	project := func(p eval.Prediction) string { return p.Project }
	ours, theirs := groups(predictions, project), groups(baseline, project)
	projects, random, gains := slices.Sorted(maps.Keys(ours)), rand.New(rand.NewPCG(1, 1)), make([]float64, draws)
	for i := range gains {
		var a, b []eval.Prediction
		for range projects {
			drawn := projects[random.IntN(len(projects))]
			a, b = append(a, ours[drawn]...), append(b, theirs[drawn]...)
		}
		gains[i] = score(a) - score(b)
	}
	slices.Sort(gains)
	fmt.Printf("  %s against symbolic %+.3f (%+.3f to %+.3f)\n", name, score(predictions)-score(baseline),
		stat.Quantile(0.025, stat.Empirical, gains, nil), stat.Quantile(0.975, stat.Empirical, gains, nil))
}

// causeF1 and averagePrecision spare each draw the bootstrap that eval.Score would run within it.
func causeF1(predictions []eval.Prediction) (macro float64) {
	right, named := map[features.Class]float64{}, map[features.Class]float64{}
	for _, p := range predictions {
		if p.HasCause() {
			named[p.Label]++
			named[p.Cause]++
			if p.Cause == p.Label {
				right[p.Label]++
			}
		}
	}
	for cause, count := range named {
		macro += 2 * right[cause] / count / float64(len(named))
	}
	return macro
}

func averagePrecision(predictions []eval.Prediction) float64 {
	ranked := slices.DeleteFunc(slices.Clone(predictions), func(p eval.Prediction) bool { return p.Excluded != "" })
	slices.SortFunc(ranked, func(a, b eval.Prediction) int { return cmp.Compare(b.Risk, a.Risk) })
	var sum, all, flaky, tied float64
	for i, p := range ranked {
		if all += p.Weight; p.Flaky() {
			flaky, tied = flaky+1, tied+1
		}
		if i+1 == len(ranked) || ranked[i+1].Risk != p.Risk {
			sum, tied = sum+tied*flaky/all, 0
		}
	}
	return sum / flaky
}

// measureStress gives the drop of the cause's macro-F1 under each form, in points. A row that a form cannot take stays as it is.
func measureStress(ctx context.Context, folds []eval.Fold, models []*model.Model, tuner model.Encoder, before []eval.Prediction) error {
	for name := range strings.SplitSeq(*stress, ",") {
		form, err := perturb.Lookup(name)
		if err != nil {
			return err
		}
		after, err := predict(ctx, folds, models, tuner, func(s *eval.Sample) *features.Test {
			if !s.HasCause() {
				return nil
			}
			return perturbed(s, form)
		})
		if err != nil {
			return err
		}
		fmt.Printf("  drop under %s (%s) %.1f\n", form.Name, form.Group, 100*(causeF1(before)-causeF1(after)))
	}
	return nil
}

func perturbed(s *eval.Sample, form perturb.Form) *features.Test {
	source, err := perturb.Parse(s.Source)
	if err != nil {
		return s.Test
	}
	result, err := source.Apply(form.Name, perturb.Options{Seed: 1, Label: s.Label, Method: s.Method})
	if err != nil || !result.Changed {
		return s.Test
	}
	test, err := features.Method(s.Path, result.Source, s.Method, features.Options{Raw: *raw})
	if err != nil {
		return &features.Test{Context: features.MethodContext}
	}
	return test
}
