package scan

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"neuroflake/features"
	"neuroflake/internal/project/sourcetree"
	"neuroflake/model"
)

// Scanner holds the settings of a scan. It needs a Model, and is safe for concurrent use.
type Scanner struct {
	Scorer
	// Budget limits the encoder's time. It needs Fallback, which ranks the tests and scores those not reached.
	Budget   time.Duration
	Fallback *model.Model
	// Library describes the behaviour of libraries; nil is the built-in table. LibraryText is its user's part.
	Library     *features.Library
	LibraryText []byte
	// Shard, Only and Base each narrow the tests that are scored. All sources are read regardless.
	Shard *Shard
	Only  func(id string) bool
	Base  *Base
	// Cache, if set, spares the work that an earlier scan did. The input must have no Alone sources.
	Cache *Cache
	// MaxTests, if set, makes an input with more tests fail with ErrTooManyTests.
	MaxTests int
	// Jobs is the number of files or tests in work at once; 0 means one for each core.
	Jobs     int
	Progress func(stage string, done, total int)
}

// ErrTooManyTests means that an input is past a Scanner's MaxTests.
var ErrTooManyTests = errors.New("too many tests")

// Paths scans files and folders.
func Paths(ctx context.Context, s Scanner, paths ...string) (*Document, error) {
	input, err := Find(ctx, paths, nil, sourcetree.Options{})
	if err != nil {
		return nil, err
	}
	return s.Scan(ctx, input)
}

// Scan scores and ranks the tests of an input. A source that cannot be used is listed in the document, and is no error.
func (s *Scanner) Scan(ctx context.Context, input *Input) (*Document, error) {
	r, err := s.execute(ctx, input)
	if err != nil {
		return nil, err
	}
	return r.document(), nil
}

// run is one scan in progress.
type run struct {
	*Scanner
	*project
	before *snapshot
	found  int
	// tests and slots are parallel. The former becomes the document's list without a copy.
	tests []Test
	slots []slot
}

type slot struct {
	position int // In the index.
	scored   bool
	failure  error
	// Directives may cover the test's body, and the roots of its definite findings.
	body  features.Span
	roots []features.Place
}

func (s *Scanner) execute(ctx context.Context, input *Input) (r *run, err error) {
	r = &run{Scanner: s}
	// The old tree comes first, so that only one index is in memory at a time.
	if s.Base != nil {
		if r.before, err = s.snapshot(ctx, input); err != nil {
			return nil, err
		}
	}
	cache := s.openCache(input)
	if cache != nil {
		cache.KeepsResults = s.scoresAll()
	}
	if r.project, err = s.load(ctx, "reading", input, cache); err != nil {
		return nil, err
	}
	if s.MaxTests > 0 && r.index.length > s.MaxTests {
		return nil, ErrTooManyTests
	}
	for _, position := range r.reported() {
		r.found++
		if s.wants(r.index.entry(position).ID) {
			r.slots = append(r.slots, slot{position: position})
		}
	}
	r.tests = make([]Test, len(r.slots))
	first := s.Scorer
	if s.isBudgeted() {
		first = Scorer{Model: s.Fallback}
	}
	if err := s.each(ctx, "scoring", len(r.slots), func(i int) error { return r.score(ctx, first, i) }); err != nil {
		return nil, err
	}
	if s.isBudgeted() {
		err = r.rescore(ctx)
	}
	if cache != nil && err == nil {
		err = r.finishCache(cache)
	}
	return r, err
}

func (s *Scanner) wants(id string) bool { return s.Shard.Holds(id) && (s.Only == nil || s.Only(id)) }

func (s *Scanner) isBudgeted() bool { return s.Encoder != nil && s.Budget > 0 }

func (r *run) score(ctx context.Context, scorer Scorer, i int) error {
	slot := &r.slots[i]
	err := guarded(func() error {
		test := r.index.test(slot.position)
		slot.body, slot.roots = test.Body, definiteRoots(test)
		exposures := r.exposures(test)
		var change Change
		if r.before != nil {
			change = r.before.compare(test, exposures)
			if change == "" {
				return nil
			}
		}
		prediction, err := scorer.predict(ctx, test)
		if err == nil {
			r.tests[i], slot.scored = newTest(test, prediction, scorer.Model), true
			r.tests[i].Change = change
			r.tests[i].expose(exposures)
		}
		return err
	})
	// A failing encoder is not one test's fault, and must stop the scan.
	if errors.As(err, new(panicError)) {
		slot.failure = err
		return nil
	}
	return err
}

func (r *run) document() *Document {
	d := &Document{Schema: Schema, Model: describe(r.Model), Summary: Summary{Files: r.files, Found: r.found},
		Skipped: r.skipped, Warnings: r.warnings, Findings: []Finding{}, Tests: r.tests[:0]}
	for i, slot := range r.slots {
		test := r.tests[i]
		file := test.File
		if !slot.scored {
			file = r.index.entry(slot.position).File
		}
		covering := r.covering(file, slot.body)
		test.suppress(covering)
		for _, root := range slot.roots {
			for _, directive := range r.coveringRoot(root) {
				directive.Stale = false
			}
		}
		for _, directive := range covering {
			// A test that was not scored may well need its suppression.
			directive.Stale = directive.Stale && slot.scored && !test.AtRisk()
		}
		if slot.scored {
			d.Tests = append(d.Tests, test)
		} else if slot.failure != nil {
			entry := r.index.entry(slot.position)
			d.Skipped = append(d.Skipped, Skipped{File: entry.File, Reason: fmt.Sprintf("%s: %v", entry.ID, slot.failure)})
		}
	}
	d.Suppressions = r.suppressions()
	r.describeSettings(d)
	d.sortNotes()
	d.Rank()
	return d
}

func (r *run) describeSettings(d *Document) {
	d.Others = describeOthers(r.Model, d.Tests)
	if r.isBudgeted() {
		d.Fused = &Budgeted{Fallback: describe(r.Fallback)}
	}
	if r.Base != nil {
		d.Changed = &r.Base.Changed
	}
	if r.Shard != nil {
		sum := sha256.Sum256(slices.Concat(r.digest, r.LibraryText))
		d.Shard = &Shard{Index: r.Shard.Index, Count: r.Shard.Count, Input: fmt.Sprintf("%x", sum[:16])}
	}
}

func (d *Document) sortNotes() {
	slices.SortFunc(d.Skipped, func(a, b Skipped) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Reason, b.Reason)) })
	d.Skipped = slices.Compact(d.Skipped)
	slices.SortStableFunc(d.Warnings, func(a, b Warning) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
}
