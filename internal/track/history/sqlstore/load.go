package sqlstore

import (
	"context"
	"maps"
	"slices"

	"neuroflake/internal/track/history"
)

// Load returns the records of the selected tests that have results, ordered by key.
func (s *Store) Load(ctx context.Context, filter history.Filter) (records []*history.Record, err error) {
	detail := full
	if filter.Brief {
		detail = brief
	}
	err = s.Read(ctx, func(t *Tx) error {
		names, err := t.names(filter)
		if err != nil || len(names) == 0 {
			return err
		}
		c, err := t.catalog(scopeOf(filter))
		if err != nil {
			return err
		}
		return t.eachRecord(c, names, detail, func(_ int64, record *history.Record) { records = append(records, record) })
	})
	slices.SortFunc(records, func(a, b *history.Record) int { return a.Compare(b.Key) })
	return records, err
}

func (t *Tx) eachRecord(c *catalog, names map[int64]*name, detail detail, visit func(int64, *history.Record)) error {
	return t.sweep(c, selectionOf(maps.Keys(names)), detail, func(b *block) {
		for test, record := range b.each() {
			visit(test, &history.Record{Key: names[test].key, File: names[test].file, Tallies: record.Tallies, Verdicts: record.Verdicts})
		}
	})
}

// Failures returns the latest failures of one test, newest first.
func (s *Store) Failures(ctx context.Context, filter history.Filter, test history.Key, limit int) (failures []history.Failure, err error) {
	filter.IDs, filter.Keep = []string{test.ID}, func(key history.Key) bool { return key == test }
	err = s.Read(ctx, func(t *Tx) error {
		names, err := t.names(filter)
		if err != nil || len(names) == 0 {
			return err
		}
		c, err := t.catalog(scopeOf(filter))
		if err == nil {
			failures, err = t.failures(c, names, limit)
		}
		return err
	})
	return failures, err
}

// failures takes the name of one test.
func (t *Tx) failures(c *catalog, names map[int64]*name, limit int) ([]history.Failure, error) {
	var test int64
	flaked := map[*history.Revision]bool{}
	err := t.eachRecord(c, names, brief, func(id int64, record *history.Record) {
		test = id
		for _, tally := range record.Tallies {
			flaked[tally.Revision] = tally.Flaked()
		}
	})
	if err != nil {
		return nil, err
	}
	rows, err := t.rows(c, "nf_results", []int64{test / blockSize})
	if err != nil {
		return nil, err
	}
	var failures []history.Failure
	wanted := selectionOf(maps.Keys(names))[test/blockSize]
	for _, r := range slices.Backward(rows[test/blockSize]) {
		if len(failures) >= limit {
			break
		}
		found, err := t.failuresIn(r, wanted, flaked[r.batch.revision])
		if err != nil {
			return nil, err
		}
		failures = append(failures, found...)
	}
	failures = failures[:min(len(failures), limit)]
	var ids []*string
	for i := range failures {
		ids = append(ids, &failures[i].Signature, &failures[i].Trace)
	}
	return failures, t.resolve(texts{}, ids)
}

func (t *Tx) failuresIn(r row, wanted *places, flaked bool) (failures []history.Failure, err error) {
	err = eachResult(r.packed, wanted, func(_ int64, _ int, attempts []history.Attempt) {
		for _, a := range attempts {
			if a.Outcome.Unsuccessful() {
				failures = append(failures, history.Failure{Revision: r.batch.revision, Flake: flaked, Signature: a.Signature, Trace: a.Trace})
			}
		}
	})
	if err != nil || failures == nil {
		return nil, err
	}
	var run, url string
	var recorded int64
	return failures, t.EachRow(`SELECT run, run_url, recorded FROM nf_batches WHERE id = $1`, []any{&run, &url, &recorded}, func() error {
		for i := range failures {
			failures[i].Run, failures[i].RunURL, failures[i].Recorded = run, url, timeOf(recorded)
		}
		return nil
	}, r.batch.id)
}
