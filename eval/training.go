package eval

import (
	"context"
	"errors"
	"slices"

	"neuroflake/datasets"
	"neuroflake/features"
	"neuroflake/model"
)

// heldOut describes the rows that a training side must know nothing about.
type heldOut struct {
	scheme                    Scheme
	set                       *datasets.Set
	rows                      map[*Sample]bool
	families, groups, digests map[string]bool
}

func hold(samples []*Sample, scheme Scheme) heldOut {
	held := heldOut{scheme: scheme, rows: map[*Sample]bool{}, families: map[string]bool{}, groups: map[string]bool{}, digests: map[string]bool{}}
	for _, s := range samples {
		held.set, held.rows[s], held.families[s.Family], held.groups[scheme.group(s)] = s.set, true, true, true
		if s.failure == nil {
			held.digests[s.digest] = true
		}
	}
	return held
}

// related reports whether s is kin to a held-out row. Folds by class let the set's own
// other classes train, but not another set's rows of that family, which may be the same tests.
func (h heldOut) related(s *Sample) bool {
	if s.set == h.set {
		return h.groups[h.scheme.group(s)]
	}
	return h.families[s.Family]
}

// trainingSide is what one model learns from.
type trainingSide struct {
	examples []model.Example
	sources  []model.Source
	// related and duplicates count the rows that were dropped to keep the sides apart.
	related, duplicates int
}

func (c *Corpus) trainingSide(held heldOut) *trainingSide {
	type repeat struct {
		digest  string
		label   features.Class
		context features.Context
	}
	side, firstSet := &trainingSide{}, map[repeat]*datasets.Set{}
	var used []*Sample
	for _, s := range slices.Concat(c.data, c.extra) {
		key := repeat{s.digest, s.Label, s.Test.Context}
		switch {
		case !s.trains() || held.rows[s]:
		case held.related(s):
			side.related++
		case held.digests[s.digest]:
			side.duplicates++
		case firstSet[key] != nil && firstSet[key] != s.set:
			// Public sets borrow from each other, and a borrowed row should not count twice.
		default:
			firstSet[key] = s.set
			used = append(used, s)
			side.examples = append(side.examples, s.example())
			if perturbed := c.copies[s]; perturbed != nil && !held.digests[perturbed.digest] {
				example := s.example()
				example.Test, example.Copy = perturbed.Test, true
				side.examples = append(side.examples, example)
			}
		}
	}
	side.sources = describeSources(used)
	return side
}

func (s *Sample) example() model.Example {
	example := model.Example{Test: s.Test, Label: s.Label, Family: s.Family, Set: s.set.Name, Origin: s.Origin, Weight: s.Weight}
	if s.onlyFamily {
		// Validation and mining need several groups, and one project's are its classes.
		example.Family = ByClass.group(s)
	}
	return example
}

// describeSources expects each set's samples to be adjacent.
func describeSources(samples []*Sample) []model.Source {
	var sources []model.Source
	var families map[string]bool
	for i, s := range samples {
		if i == 0 || s.set != samples[i-1].set {
			sources, families = append(sources, model.Source{Name: s.set.Name, SHA256: s.set.SHA256}), map[string]bool{}
		}
		source := &sources[len(sources)-1]
		families[s.Family] = true
		source.Tests, source.Families = source.Tests+1, len(families)
		if s.Flaky() {
			source.Flaky++
		}
	}
	return sources
}

func (side *trainingSide) train(ctx context.Context, name string, config model.Config, encoder model.Encoder) (*model.Model, error) {
	if len(side.examples) == 0 {
		return nil, errors.New("no test is left to train on")
	}
	return model.Train(ctx, side.examples, model.Training{Name: name, Config: config, Encoder: encoder, Sources: side.sources})
}

// Train fits one model to all the sets of the corpus, by the rules that a fold's model follows.
func (c *Corpus) Train(ctx context.Context, name string) (*model.Model, error) {
	return c.trainingSide(heldOut{}).train(ctx, name, c.options.Config, c.rememberingEncoder(c.options))
}
