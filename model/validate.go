package model

import (
	"context"
	"math/rand/v2"
	"slices"

	"neuroflake/internal/core"
)

// validationFolds is a judgement: each fold costs one more fit, and must hold some flaky tests.
const validationFolds = 3

// heldOut is a row with its scores from a model that saw neither it nor its family.
type heldOut struct {
	*row
	scores scores
}

func crossValidate(ctx context.Context, rows []row, c *Config) ([]heldOut, error) {
	folds := validationFoldsOf(rows, c.Seed)
	var held []heldOut
	for fold := range validationFolds {
		var training []row
		for i := range rows {
			if folds[i] != fold {
				training = append(training, rows[i])
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m := fit(training, c)
		for i := range rows {
			if r := &rows[i]; folds[i] == fold && !r.Copy {
				p := m.point(r.Test, r.terms, r.pooled)
				held = append(held, heldOut{r, m.forward(&p)})
			}
		}
	}
	return held, nil
}

// validationFoldsOf deals out families. A team's own data may be one family, so
// it falls back to classes and then to single tests, which copies stay with.
func validationFoldsOf(rows []row, seed uint64) []int {
	units := []func(*row) string{
		func(r *row) string { return r.Family },
		func(r *row) string { return r.Family + " " + core.ContainerOf(r.Test.ID) },
		func(r *row) string { return r.Family + " " + r.Test.ID },
		func(r *row) string { return r.Test.Digest() },
	}
	folds := make([]int, len(rows))
	for _, unit := range units {
		if deal(rows, unit, seed, folds) >= validationFolds {
			break
		}
	}
	return folds
}

// deal spreads the units with flaky tests evenly, and then the others. It returns the number of the former.
func deal(rows []row, unit func(*row) string, seed uint64, folds []int) (flakyUnits int) {
	names, hasFlaky := make([]string, len(rows)), map[string]bool{}
	for i := range rows {
		names[i] = unit(&rows[i])
		hasFlaky[names[i]] = hasFlaky[names[i]] || rows[i].flaky()
	}
	order := slices.Compact(slices.Sorted(slices.Values(names)))
	rand.New(rand.NewPCG(seed, 3)).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	foldOf, others := map[string]int{}, 0
	for _, name := range order {
		count := &others
		if hasFlaky[name] {
			count = &flakyUnits
		}
		foldOf[name] = *count % validationFolds
		*count++
	}
	for i, name := range names {
		folds[i] = foldOf[name]
	}
	return flakyUnits
}
