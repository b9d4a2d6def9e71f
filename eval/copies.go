package eval

import (
	"context"
	"slices"

	"neuroflake/augment"
	"neuroflake/datasets"
	"neuroflake/internal/base/parallel"
)

// augmented returns the corpus with, or without, perturbed copies of its training rows.
func (c *Corpus) augmented(ctx context.Context, wanted bool) (*Corpus, error) {
	result := *c
	result.options.Augment, result.copies = wanted, nil
	if !wanted {
		return &result, nil
	}
	// A test of a checkout cannot be analysed again without the rest of its tree.
	samples := slices.DeleteFunc(slices.Concat(c.data, c.extra), func(s *Sample) bool { return !s.trains() || s.set.Kind == datasets.Checkouts })
	copies := make([]*Sample, len(samples))
	done := c.options.counter("augmenting", len(samples))
	err := parallel.Try(ctx, len(samples), func(i int) error {
		copies[i] = c.perturbedCopy(samples[i])
		done()
		return nil
	})
	result.copies = map[*Sample]*Sample{}
	for i, s := range samples {
		if copies[i] != nil {
			result.copies[s] = copies[i]
		}
	}
	return &result, err
}

// perturbedCopy returns nil when the row drew no copy, or when the canonical form undoes the change.
func (c *Corpus) perturbedCopy(s *Sample) *Sample {
	row, drawn := s.Row, false
	row.Source, drawn = augment.ForTraining(s.Source, augment.Options{Seed: c.options.Config.Seed, Label: s.Label, Method: s.Method})
	if !drawn {
		return nil
	}
	perturbed := c.open(row.Path, row.Source, false).analyse(row)
	if perturbed.failure != nil || perturbed.Test.Digest() == s.Test.Digest() {
		return nil
	}
	perturbed.Source = nil
	return perturbed
}
