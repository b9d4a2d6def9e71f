package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"neuroflake/datasets"
	"neuroflake/features"
	"neuroflake/model"
)

// row is a sample with where it comes from.
type row struct {
	sample
	repository
	fold int
}

func (r *row) isFlaky() bool { return r.Class != features.NonFlaky }

const folds = 4

// loadRows deals each group's repositories to the folds in turn.
func loadRows(work string) (rows []row, err error) {
	dealt := map[string]int{}
	for _, r := range repositories() {
		var samples []sample
		if err := load(r.file(work, "samples"), &samples); err != nil {
			return nil, err
		}
		for _, s := range samples {
			rows = append(rows, row{s, r, dealt[r.group] % folds})
		}
		dealt[r.group]++
	}
	return rows, nil
}

// loadCauses returns FlakyCat's Java tests, which are all flaky and so teach only the cause. Few mined labels have one.
func loadCauses(folder string) (examples []model.Example, source model.Source, err error) {
	set, err := datasets.Load(folder, datasets.Options{})
	if err != nil {
		return nil, source, err
	}
	families := map[string]bool{}
	for _, r := range set.Rows {
		// OkHttp is among the repositories that are scored.
		if test, err := features.Method(r.Path, r.Source, r.Method, features.Options{}); err == nil && r.HasCause() && r.Family != "okhttp" {
			examples, families[r.Family] = append(examples, model.Example{Test: test, Label: r.Label, Family: r.Family, Set: set.Name}), true
		}
	}
	return examples, model.Source{Name: set.Name, Tests: len(examples), Flaky: len(examples), Families: len(families), SHA256: set.SHA256}, nil
}

// riskPenalty is a quarter of the default, since the priors that it holds on to were chosen for Java. It was chosen on the read repositories.
const riskPenalty = 5

// isMined picks the rows that the built-in model is trained on. IDoFT's, which are mostly of order, made it rank Kotlin and JavaScript worse.
func (r *row) isMined() bool { return r.group != idoft }

// fit compares tests within their snapshot, which is what a Set is to the model.
func fit(ctx context.Context, rows []row, causes []model.Example, sources ...model.Source) (*model.Model, error) {
	config, err := model.Preset("default")
	if err != nil {
		return nil, err
	}
	config.RiskPenalty = riskPenalty
	examples := slices.Clone(causes)
	for _, r := range rows {
		examples = append(examples, model.Example{Test: r.Test, Label: r.Class, Family: r.name, Set: r.Snapshot, Origin: features.Sampled})
	}
	return model.Train(ctx, examples, model.Training{Name: "languages", Config: config, Sources: sources})
}

func train(ctx context.Context, work, flakyCat, output string) error {
	rows, err := loadRows(work)
	if err != nil {
		return err
	}
	causes, source, err := loadCauses(flakyCat)
	if err != nil {
		return err
	}
	rows = keep(rows, (*row).isMined)
	var sources []model.Source
	for _, group := range groups {
		if own := keep(rows, func(r *row) bool { return r.group == group }); len(own) > 0 {
			sources = append(sources, describe("mined "+group, own))
		}
	}
	m, err := fit(ctx, rows, causes, append(sources, source)...)
	if err != nil {
		return err
	}
	return m.Save(output)
}

func describe(group string, rows []row) model.Source {
	digest, names := sha256.New(), map[string]bool{}
	for _, r := range rows {
		fmt.Fprintf(digest, "%s %q %s\n", r.Snapshot, r.Test.ID, r.Class)
		names[r.name] = true
	}
	return model.Source{Name: group, Tests: len(rows), Flaky: len(keep(rows, (*row).isFlaky)), Families: len(names), SHA256: fmt.Sprintf("%x", digest.Sum(nil))}
}

func keep(rows []row, wanted func(*row) bool) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !wanted(&r) })
}

// outOfFold scores each row with a model of the other folds' teaching rows that are alike, by some key.
func outOfFold(ctx context.Context, rows, teaching []row, causes []model.Example, kind func(*row) string) ([]float64, error) {
	type key struct {
		kind string
		fold int
	}
	models := map[key]*model.Model{}
	return risks(ctx, rows, func(r *row) (m *model.Model, err error) {
		own := key{kind(r), r.fold}
		if models[own] == nil {
			models[own], err = fit(ctx, keep(teaching, func(other *row) bool { return kind(other) == own.kind && other.fold != own.fold }), causes)
		}
		return models[own], err
	})
}

func risks(ctx context.Context, rows []row, modelOf func(*row) (*model.Model, error)) ([]float64, error) {
	scores := make([]float64, len(rows))
	for i := range rows {
		m, err := modelOf(&rows[i])
		if err != nil {
			return nil, err
		}
		prediction, err := m.Predict(ctx, rows[i].Test, nil)
		if err != nil {
			return nil, err
		}
		scores[i] = prediction.Risk
	}
	return scores, nil
}
