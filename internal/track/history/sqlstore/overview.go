package sqlstore

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"neuroflake/internal/track/history"
)

// Overview ranks the tests by their outlines, and reads the names and the results only of those that it lists.
func (s *Store) Overview(ctx context.Context, filter history.Filter, view history.View) (o *history.Overview, err error) {
	err = s.Read(ctx, func(t *Tx) error {
		tests, err := t.selected(filter)
		if err != nil {
			return err
		}
		c, err := t.catalog(scopeOf(filter))
		if err != nil {
			return err
		}
		var ranks []ranked
		if o, ranks, err = t.survey(c, tests, view); err != nil {
			return err
		}
		if o.Tests, err = t.leaders(c, ranks, view); err != nil {
			return err
		}
		if !filter.SelectsTests() && view.Status == "" {
			o.Pruned, err = t.days(filter)
		}
		return err
	})
	return o, err
}

func (t *Tx) selected(filter history.Filter) (selection, error) {
	if !filter.SelectsTests() {
		return t.allTests()
	}
	names, err := t.names(filter)
	return selectionOf(maps.Keys(names)), err
}

type ranked struct {
	test int64
	rank history.Rank
}

// survey returns an overview without tests, and the rank of each that it may list.
func (t *Tx) survey(c *catalog, tests selection, view history.View) (*history.Overview, []ranked, error) {
	o := &history.Overview{Summary: history.Summary{Statuses: map[history.Status]int{}}}
	totals := make([]history.RevisionTotals, len(c.revisions))
	var ranks []ranked
	err := t.sweep(c, tests, ranking, func(b *block) {
		var counted places
		for test, record := range b.each() {
			s := record.Stats()
			if !view.Selects(s) {
				continue
			}
			o.Summary.Add(s)
			counted[test%blockSize] = true
			if view.Lists(s) {
				ranks = append(ranks, ranked{test, view.Rank(s)})
			}
		}
		b.addTotals(&counted, totals)
	})
	o.Revisions = slices.DeleteFunc(totals, func(r history.RevisionTotals) bool { return r.Revision == nil })
	return o, ranks, err
}

// leaders returns the tests that a view lists, in its order.
func (t *Tx) leaders(c *catalog, ranks []ranked, view history.View) ([]*history.Stats, error) {
	slices.SortFunc(ranks, func(a, b ranked) int { return a.rank.Compare(b.rank) })
	limit := len(ranks)
	if view.Limit > 0 {
		limit = min(limit, view.Limit)
	}
	// Names settle ties, so all that tie with the last place are named.
	tests, count := selection{}, 0
	for ; count < limit || count < len(ranks) && ranks[count].rank.Compare(ranks[limit-1].rank) == 0; count++ {
		tests.add(ranks[count].test)
	}
	names := make(map[int64]*name, count)
	err := t.eachNameWith("block", tests.blocks(), func(n name) {
		if tests.has(n.id) {
			names[n.id] = new(n)
		}
	})
	if err != nil || len(names) < count {
		return nil, cmp.Or(err, ErrDamaged)
	}
	ranks = ranks[:count]
	slices.SortFunc(ranks, func(a, b ranked) int {
		if order := a.rank.Compare(b.rank); order != 0 {
			return order
		}
		return names[a.test].key.Compare(names[b.test].key)
	})
	position := make(map[int64]int, limit)
	for i, r := range ranks {
		if i < limit {
			position[r.test] = i
		} else {
			delete(names, r.test)
		}
	}
	listed := make([]*history.Stats, limit)
	err = t.eachRecord(c, names, full, func(test int64, record *history.Record) {
		listed[position[test]] = record.Stats()
		if view.WithoutRecords {
			listed[position[test]].Record = nil
		}
	})
	if err == nil && slices.Contains(listed, nil) {
		return nil, ErrDamaged
	}
	return listed, err
}
