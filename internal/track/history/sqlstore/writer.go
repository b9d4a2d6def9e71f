package sqlstore

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"neuroflake/internal/track/history"
)

// writer adds reports in one transaction.
type writer struct {
	*Tx
	numbers               *numbering
	lastBatch, lastReport int64
	// prunedAt says when each day was last pruned, in Unix nanoseconds.
	prunedAt map[string]int64
	// parts holds the parts so far of a large report.
	parts  *draft
	merged history.Merged
}

func (t *Tx) newWriter() (*writer, error) {
	w := &writer{Tx: t}
	var err error
	if w.numbers, err = t.newNumbering(); err != nil {
		return nil, err
	}
	if w.lastBatch, err = t.lastID("nf_batches"); err != nil {
		return nil, err
	}
	if w.lastReport, err = t.lastID("nf_reports"); err != nil {
		return nil, err
	}
	w.prunedAt, err = t.prunedAt()
	return w, err
}

func (w *writer) write(reports []*history.Report) error {
	reports, err := w.withoutDuplicates(reports)
	if err != nil {
		return err
	}
	if err := w.numbers.expect(w.Tx, reports); err != nil {
		return err
	}
	fresh := texts{}
	drafts, err := w.pack(reports, fresh)
	if err != nil {
		return err
	}
	// Numbered last, new set-ups do not break up the stretches of an outline.
	for _, d := range drafts {
		d.implySetups(w.numbers)
	}
	if err := w.numbers.flush(w.Tx); err != nil {
		return err
	}
	if err := w.storeTexts(fresh); err != nil {
		return err
	}
	return w.store(drafts)
}

// withoutDuplicates replaces each report that is stored already by a void one.
func (w *writer) withoutDuplicates(reports []*history.Report) ([]*history.Report, error) {
	var identities, stamps []string
	for _, report := range reports {
		if report.IsWhole() {
			identities = append(identities, string(report.Identity))
		}
		if report.MatchStamp {
			stamps = append(stamps, string(report.Stamp))
		}
	}
	hasIdentity, err := w.stored("identity", identities)
	if err != nil {
		return nil, err
	}
	hasStamp, err := w.stored("stamp", stamps)
	for i, r := range reports {
		switch {
		case !r.IsWhole():
		case hasIdentity[string(r.Identity)], r.MatchStamp && hasStamp[string(r.Stamp)], w.wasPruned(r):
			w.merged.Duplicates++
			reports[i] = &history.Report{Void: true}
		default:
			w.merged.Recorded++
			hasIdentity[string(r.Identity)], hasStamp[string(r.Stamp)] = true, true
		}
	}
	return reports, err
}

func (w *writer) stored(column string, hashes []string) (map[string]bool, error) {
	found := map[string]bool{}
	var hash []byte
	return found, w.eachMatch(`SELECT `+column+` FROM nf_reports WHERE `+column+` IN`, hashes, []any{&hash}, func() error {
		found[string(hash)] = true
		return nil
	})
}

// wasPruned keeps an old copy of the history from adding to daily totals that have its reports.
func (w *writer) wasPruned(report *history.Report) bool {
	at, found := w.prunedAt[history.DateOf(report.Revision.Time)]
	return found && report.Recorded.UnixNano() <= at
}

// pack returns the drafts of the reports that are whole by now.
func (w *writer) pack(reports []*history.Report, fresh texts) ([]*draft, error) {
	var drafts []*draft
	for _, report := range reports {
		if err := w.adoptDays(report.Days); err != nil {
			return nil, err
		}
		if report.Void || report.Days != nil {
			w.parts = nil
			continue
		}
		if w.parts == nil {
			w.parts = newDraft()
		}
		if err := w.parts.add(report.Results, w.numbers, fresh); err != nil {
			return nil, err
		}
		if !report.Partial {
			w.parts.whole = report
			drafts, w.parts = append(drafts, w.parts), nil
		}
	}
	return drafts, nil
}

// batchKey is equal for the reports that can share a batch.
type batchKey struct {
	commit, edits, environment, branch, run, url, source string
	build                                                *history.Build
}

func (w *writer) store(drafts []*draft) error {
	var keys []batchKey
	batches := map[batchKey][]*draft{}
	for _, d := range drafts {
		r := d.whole
		key := batchKey{storable(r.Revision.Commit), storable(r.Revision.Edits), storable(r.Revision.Environment), storable(r.Revision.Branch),
			storable(r.Run), storable(r.RunURL), storable(r.Source), r.Build}
		if batches[key] == nil {
			keys = append(keys, key)
		}
		batches[key] = append(batches[key], d)
	}
	for _, key := range keys {
		if err := w.addBatch(key, batches[key]); err != nil {
			return err
		}
		if err := w.addReports(batches[key]); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) addBatch(key batchKey, drafts []*draft) error {
	byRecording := func(a, b *draft) int { return a.whole.Recorded.Compare(b.whole.Recorded) }
	oldest := slices.MinFunc(drafts, func(a, b *draft) int { return a.whole.Revision.Time.Compare(b.whole.Revision.Time) })
	revision, err := w.revision(key, oldest.whole.Revision.Time.Unix(), slices.MinFunc(drafts, byRecording).whole.Recorded.UnixNano())
	if err != nil {
		return err
	}
	build := cmp.Or(key.build, &history.Build{})
	tests, err := json.Marshal(build.Tests)
	if err != nil {
		return err
	}
	w.lastBatch++
	return w.Exec(`INSERT INTO nf_batches (id, revision, branch, run, run_url, source, recorded, job, job_tests) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		w.lastBatch, revision, key.branch, key.run, key.url, key.source, slices.MaxFunc(drafts, byRecording).whole.Recorded.UnixNano(), storable(build.Job), string(tests))
}

// revision returns a revision's number. It keeps the earliest times that any report gave.
func (w *writer) revision(key batchKey, time, seen int64) (int64, error) {
	var id, storedTime, storedSeen int64
	err := w.EachRow(`SELECT id, time, first_seen FROM nf_revisions WHERE commit_id = $1 AND edits = $2 AND environment = $3`,
		[]any{&id, &storedTime, &storedSeen}, func() error { return nil }, key.commit, key.edits, key.environment)
	switch {
	case err != nil, id != 0 && storedTime <= time && storedSeen <= seen:
		return id, err
	case id != 0:
		return id, w.Exec(`UPDATE nf_revisions SET time = $1, first_seen = $2 WHERE id = $3`, min(time, storedTime), min(seen, storedSeen), id)
	}
	if id, err = w.lastID("nf_revisions"); err != nil {
		return 0, err
	}
	return id + 1, w.Exec(`INSERT INTO nf_revisions (id, commit_id, edits, environment, time, first_seen) VALUES ($1, $2, $3, $4, $5, $6)`,
		id+1, key.commit, key.edits, key.environment, time, seen)
}

// addReports fills the last batch.
func (w *writer) addReports(drafts []*draft) error {
	reports := &insertion{table: "nf_reports", columns: "id batch identity stamp recorded"}
	verdicts := &insertion{table: "nf_verdicts", columns: "test batch report verdict causes signatures reproduce"}
	results := &insertion{table: "nf_results", columns: "block batch packed"}
	outlines := &insertion{table: "nf_outlines", columns: "block batch packed"}
	blocks := map[int64][]byte{}
	for _, d := range drafts {
		w.lastReport++
		reports.add(w.lastReport, w.lastBatch, d.whole.Identity, d.whole.Stamp, d.whole.Recorded.UnixNano())
		for block, section := range d.sections {
			blocks[block] = appendSection(blocks[block], w.lastReport, section)
		}
		for test, v := range d.verdicts {
			verdicts.add(test, w.lastBatch, w.lastReport, storable(string(v.Verdict)), storable(strings.Join(v.CauseNames(), "\n")),
				storable(strings.Join(v.Signatures, "\n")), storable(v.Reproduce))
		}
	}
	for _, block := range slices.Sorted(maps.Keys(blocks)) {
		packed := seal(blocks[block])
		outline, err := outlineOf(packed)
		if err != nil {
			return err
		}
		results.add(block, w.lastBatch, packed)
		outlines.add(block, w.lastBatch, outline)
	}
	return w.insert(reports, verdicts, results, outlines)
}
