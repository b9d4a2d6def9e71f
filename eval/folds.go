package eval

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"neuroflake/datasets"
	"neuroflake/features"
	"neuroflake/model"
)

// DefaultFolds is the number of folds that are dealt unless told otherwise.
const DefaultFolds = 4

// Scheme is a way to assign rows to folds.
type Scheme string

// The schemes. The empty one picks Published if the set has folds, ByClass for a lone checkout, and otherwise RoundRobin.
const (
	Published  Scheme = "published"   // The set's own folds.
	RoundRobin Scheme = "round-robin" // Families, stratified by their highest class, shuffled and dealt.
	ByClass    Scheme = "by-class"    // Test classes, dealt likewise. It says nothing about unseen projects.
	Whole      Scheme = "whole"       // One fold of all rows, so that only the extra sets train.
)

// Split says how a set is divided into folds.
type Split struct {
	Scheme Scheme
	Count  int // Of dealt folds; zero means DefaultFolds.
	Seed   uint64
	// Inner sets each fold aside in turn, and cross-validates on the others alone.
	Inner bool
}

// Fold is a training side and the rows that are held out from it.
type Fold struct {
	Number int
	// Outer is the fold that inner validation set aside. Neither side holds any of its families or bodies.
	Outer int
	Train []model.Example
	Test  []*Sample

	side *trainingSide
}

// Folds divides the set under test. No training side holds a held-out row's family
// or canonical form, from that set or from an extra one.
func (c *Corpus) Folds(split Split) ([]Fold, error) {
	split.Scheme = c.scheme(split)
	parts, err := c.partition(split)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Sets[0].Name, err)
	}
	numbers := slices.Sorted(maps.Keys(parts))
	switch {
	case split.Scheme == Whole && len(c.extra) == 0:
		return nil, fmt.Errorf("%s: holding out the whole set leaves nothing to train on; name training sets after --extra", c.Sets[0].Name)
	case len(numbers) < 2 && split.Scheme != Whole:
		return nil, fmt.Errorf("%s: all its tests fall into one fold, so nothing is left to train on; %s", c.Sets[0].Name, remedies()[split.Scheme])
	case split.Inner && len(numbers) < 3:
		return nil, fmt.Errorf("%s: inner validation needs at least 3 folds", c.Sets[0].Name)
	case split.Inner:
		return c.innerFolds(parts, numbers, split.Scheme), nil
	}
	var folds []Fold
	for _, number := range numbers {
		side := c.trainingSide(hold(parts[number], split.Scheme))
		folds = append(folds, Fold{Number: number, Train: side.examples, Test: parts[number], side: side})
	}
	return folds, nil
}

func remedies() map[Scheme]string {
	return map[Scheme]string{
		Published:  "number at least two folds, or deal new ones with --folds round-robin",
		RoundRobin: "it needs at least two project families, named in a project column; --folds by-class splits a single project",
		ByClass:    "it needs at least two test classes",
	}
}

func (c *Corpus) innerFolds(parts map[int][]*Sample, numbers []int, scheme Scheme) []Fold {
	// Setting A aside to validate on B trains on the same rows as the reverse.
	sides := map[[2]int]*trainingSide{}
	var folds []Fold
	for _, outer := range numbers {
		aside := hold(parts[outer], scheme)
		for _, inner := range numbers {
			if inner == outer {
				continue
			}
			pair := [2]int{min(outer, inner), max(outer, inner)}
			if sides[pair] == nil {
				sides[pair] = c.trainingSide(hold(slices.Concat(parts[outer], parts[inner]), scheme))
			}
			test := slices.DeleteFunc(slices.Clone(parts[inner]), func(s *Sample) bool { return aside.related(s) || aside.digests[s.digest] })
			folds = append(folds, Fold{Number: inner, Outer: outer, Train: sides[pair].examples, Test: test, side: sides[pair]})
		}
	}
	return folds
}

func (c *Corpus) scheme(split Split) Scheme {
	switch {
	case split.Scheme != "":
		return split.Scheme
	case c.data[0].Fold != 0 && split.Count == 0:
		return Published
	case c.Sets[0].Kind == datasets.Checkouts && c.Sets[0].Projects == 1:
		return ByClass
	}
	return RoundRobin
}

// partition returns the rows of each fold, by its number.
func (c *Corpus) partition(split Split) (map[int][]*Sample, error) {
	var foldOf func(*Sample) int
	switch split.Scheme {
	case Published:
		if c.data[0].Fold == 0 {
			return nil, errors.New("it has no published folds")
		}
		if split.Count != 0 {
			return nil, errors.New("the number of its published folds cannot be changed")
		}
		foldOf = func(s *Sample) int { return s.Fold }
	case Whole:
		if split.Count != 0 {
			return nil, errors.New("a set that is held out whole is one fold")
		}
		foldOf = func(*Sample) int { return 1 }
	case RoundRobin, ByClass:
		if split.Count < 0 {
			return nil, fmt.Errorf("cannot deal %d folds", split.Count)
		}
		dealt := deal(c.data, split)
		foldOf = func(s *Sample) int { return dealt[split.Scheme.group(s)] }
	default:
		return nil, fmt.Errorf("unknown scheme of folds %q", split.Scheme)
	}
	parts := map[int][]*Sample{}
	for _, s := range c.data {
		parts[foldOf(s)] = append(parts[foldOf(s)], s)
	}
	return parts, nil
}

// group names the rows that a scheme never separates.
func (scheme Scheme) group(s *Sample) string {
	if scheme == ByClass {
		return s.Family + " " + s.class()
	}
	return s.Family
}

// deal gives each group its fold. Dealing goes on from one stratum to the next, which keeps the folds even.
func deal(samples []*Sample, split Split) map[string]int {
	order := []features.Class{features.Concurrency, features.AsyncWait, features.OrderDependency,
		features.Time, features.UnorderedCollections, features.Flaky, features.NonFlaky}
	strata := map[string]int{}
	for _, s := range samples {
		group, stratum := split.Scheme.group(s), slices.Index(order, s.Label)
		if highest, seen := strata[group]; !seen || stratum < highest {
			strata[group] = stratum
		}
	}
	groups := slices.Sorted(maps.Keys(strata))
	rand.New(rand.NewPCG(split.Seed, 0)).Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	slices.SortStableFunc(groups, func(a, b string) int { return strata[a] - strata[b] })
	folds := map[string]int{}
	for i, group := range groups {
		folds[group] = i%cmp.Or(split.Count, DefaultFolds) + 1
	}
	return folds
}
