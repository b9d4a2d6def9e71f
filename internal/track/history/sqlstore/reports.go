package sqlstore

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"neuroflake/internal/track/history"
)

// Reports yields all that is stored, in the order of recording.
func (s *Store) Reports(ctx context.Context) history.Reports {
	return history.Walk(func(visit func(*history.Report) error) error {
		return s.Read(ctx, func(t *Tx) error { return t.eachReport(visit) })
	})
}

func (t *Tx) eachReport(visit func(*history.Report) error) error {
	days, err := t.days(history.Filter{})
	if err == nil && days != nil {
		err = visit(&history.Report{Days: days})
	}
	if err != nil {
		return err
	}
	names, err := t.names(history.Filter{})
	if err != nil {
		return err
	}
	var batches []int64
	var batch int64
	err = t.EachRow(`SELECT id FROM nf_batches ORDER BY id`, []any{&batch}, func() error {
		batches = append(batches, batch)
		return nil
	})
	for i := 0; i < len(batches) && err == nil; i++ {
		b := batchReader{Tx: t, batch: batches[i], names: names, byID: map[int64]*history.Report{}}
		err = b.read()
		for j := 0; j < len(b.reports) && err == nil; j++ {
			err = visit(b.reports[j])
		}
	}
	return err
}

// batchReader rebuilds the reports of one batch.
type batchReader struct {
	*Tx
	batch   int64
	names   map[int64]*name
	reports []*history.Report
	byID    map[int64]*history.Report
}

func (b *batchReader) read() error {
	if err := b.readHeads(); err != nil {
		return err
	}
	if err := b.readAttempts(); err != nil {
		return err
	}
	var r verdictRow
	return b.EachRow(`SELECT `+verdictColumns+` FROM nf_verdicts x WHERE batch = $1 ORDER BY test`, r.columns(), func() error {
		return b.add(r.report, r.test, history.Result{Verdict: new(r.value())})
	}, b.batch)
}

func (b *batchReader) readHeads() error {
	var head history.Report
	var row revisionRow
	var job, tests string
	err := b.EachRow(`SELECT `+revisionColumns+`, b.branch, b.run, b.run_url, b.source, b.job, b.job_tests`+batchesWithRevisions+`WHERE b.id = $1`,
		row.columns(&row.revision.Branch, &head.Run, &head.RunURL, &head.Source, &job, &tests), func() error {
			if head.Revision = row.value(); job == "" {
				return nil
			}
			head.Build = &history.Build{Job: job}
			return json.Unmarshal([]byte(tests), &head.Build.Tests)
		}, b.batch)
	if err != nil {
		return err
	}
	var id, recorded int64
	return b.EachRow(`SELECT id, identity, stamp, recorded FROM nf_reports WHERE batch = $1 ORDER BY id`, []any{&id, &head.Identity, &head.Stamp, &recorded}, func() error {
		head.Recorded = timeOf(recorded)
		b.byID[id] = new(head)
		b.reports = append(b.reports, b.byID[id])
		return nil
	}, b.batch)
}

func (b *batchReader) readAttempts() error {
	var block int64
	var packed []byte
	var ids []*string
	err := b.EachRow(`SELECT block, packed FROM nf_results WHERE batch = $1 ORDER BY block`, []any{&block, &packed}, func() (unknown error) {
		err := eachResult(packed, everyPlace, func(report int64, place int, attempts []history.Attempt) {
			if attempts[0].Outcome == impliedPass || unknown != nil {
				return
			}
			attempts = slices.Clone(attempts)
			for i := range attempts {
				if a := &attempts[i]; a.Outcome.Unsuccessful() {
					ids = append(ids, &a.Signature, &a.Trace)
				}
			}
			unknown = b.add(report, block*blockSize+int64(place), history.Result{Attempts: attempts})
		})
		return errors.Join(err, unknown)
	}, b.batch)
	if err != nil {
		return err
	}
	return b.resolve(texts{}, ids)
}

func (b *batchReader) add(report, test int64, result history.Result) error {
	owner, name := b.byID[report], b.names[test]
	if owner == nil || name == nil {
		return ErrDamaged
	}
	result.Key, result.File = name.key, name.file
	owner.Results = append(owner.Results, result)
	return nil
}
