package sqlstore

import (
	"context"
	"maps"
	"slices"
	"time"

	"neuroflake/internal/track/history"
)

// expired selects the revisions that history.Pruning describes. Its arguments are the limit in seconds and in nanoseconds.
const expired = `SELECT old.id FROM nf_revisions old WHERE old.time < $1 AND NOT EXISTS (
	SELECT 1 FROM nf_batches late WHERE late.revision = old.id AND late.recorded >= $2 AND NOT EXISTS (
		SELECT 1 FROM nf_batches other JOIN nf_revisions newer ON newer.id = other.revision WHERE other.branch = late.branch AND newer.time > old.time))`

// Prune replaces the results of old revisions by their daily totals.
func (s *Store) Prune(ctx context.Context, how history.Pruning) (pruned history.Pruned, err error) {
	old := scope{"r.id IN (" + expired + ")", []any{how.Before.Unix(), how.Before.UnixNano()}}
	// A retention setting asks after every run, and mostly there is nothing to lock for.
	err = s.Read(ctx, func(t *Tx) (err error) {
		pruned, _, err = t.totalsOf(old)
		return err
	})
	if err == nil && pruned.Revisions > 0 && !how.DryRun {
		err = s.Write(ctx, func(t *Tx) (err error) {
			pruned, err = t.prune(old)
			return err
		})
	}
	if err == nil && how.Shrink && !how.DryRun {
		err = s.engine.Explain(s.engine.Shrink(ctx))
	}
	return pruned, err
}

// totalsOf sums up a scope by day, branch and environment.
func (t *Tx) totalsOf(old scope) (history.Pruned, map[history.Day]history.Totals, error) {
	c, err := t.catalog(old)
	if err != nil || len(c.revisions) == 0 {
		return history.Pruned{}, nil, err
	}
	tests, err := t.allTests()
	if err != nil {
		return history.Pruned{}, nil, err
	}
	o, _, err := t.survey(c, tests, history.View{OnlyTroubled: true})
	days := map[history.Day]history.Totals{}
	for _, r := range o.Revisions {
		day := history.Day{Date: history.DateOf(r.Revision.Time), Branch: r.Revision.Branch, Environment: r.Revision.Environment}
		days[day] = days[day].Plus(r.Totals)
	}
	return history.Pruned{Revisions: len(c.revisions), Runs: o.Summary.Runs, Days: len(o.Days())}, days, err
}

func (t *Tx) prune(old scope) (history.Pruned, error) {
	pruned, days, err := t.totalsOf(old)
	if err != nil {
		return pruned, err
	}
	now := time.Now()
	for day, totals := range days {
		day.Totals, day.PrunedAt = totals, now
		if err := t.addDay(day); err != nil {
			return pruned, err
		}
	}
	var revisions []int64
	var id int64
	err = t.EachRow(expired, []any{&id}, func() error {
		revisions = append(revisions, id)
		return nil
	}, old.args...)
	if err != nil {
		return pruned, err
	}
	for chunk := range slices.Chunk(revisions, numbersAtOnce) {
		ofBatches := " WHERE batch IN (SELECT id FROM nf_batches WHERE revision IN " + list(chunk) + ")"
		for _, rows := range []string{"nf_results" + ofBatches, "nf_outlines" + ofBatches, "nf_verdicts" + ofBatches, "nf_reports" + ofBatches,
			"nf_batches WHERE revision IN " + list(chunk), "nf_revisions WHERE id IN " + list(chunk)} {
			if err := t.Exec("DELETE FROM " + rows); err != nil {
				return pruned, err
			}
		}
	}
	return pruned, t.dropUnused()
}

// dropUnused deletes the tests and the texts to which no result refers.
func (t *Tx) dropUnused() error {
	used, unusedTexts := selection{}, map[string]bool{}
	var number int64
	var blob []byte
	err := t.EachRow(`SELECT id FROM nf_texts`, []any{&blob}, func() error {
		unusedTexts[string(blob)] = true
		return nil
	})
	if err != nil {
		return err
	}
	err = t.EachRow(`SELECT block, packed FROM nf_results`, []any{&number, &blob}, func() error {
		return eachResult(blob, everyPlace, func(_ int64, place int, attempts []history.Attempt) {
			used.add(number*blockSize + int64(place))
			for _, a := range attempts {
				if a.Outcome.Unsuccessful() {
					delete(unusedTexts, a.Signature)
					delete(unusedTexts, a.Trace)
				}
			}
		})
	})
	if err != nil {
		return err
	}
	if err := t.eachMatch(`DELETE FROM nf_texts WHERE id IN`, slices.Collect(maps.Keys(unusedTexts)), nil, nil); err != nil {
		return err
	}
	return t.dropTestsExcept(used)
}

// dropTestsExcept also keeps the tests that have a verdict.
func (t *Tx) dropTestsExcept(used selection) error {
	var test int64
	err := t.EachRow(`SELECT DISTINCT test FROM nf_verdicts`, []any{&test}, func() error {
		used.add(test)
		return nil
	})
	if err != nil {
		return err
	}
	unused := selection{}
	err = t.eachName(func(n name) {
		if !used.has(n.id) {
			unused.add(n.id)
		}
	})
	if err != nil {
		return err
	}
	return t.editNames(unused, func(n *name) bool { return used.has(n.id) })
}
