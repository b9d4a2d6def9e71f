package sqlstore

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/track/history"
)

// scope is a condition on a batch b and its revision r.
type scope struct {
	where string
	args  []any
}

func scopeOf(filter history.Filter) scope {
	s := scope{where: "TRUE"}
	if filter.Branch != "" {
		s.and("b.branch =", storable(filter.Branch))
	}
	if filter.Environment != "" {
		s.and("r.environment =", storable(filter.Environment))
	}
	if !filter.Since.IsZero() {
		s.and("r.time >=", filter.Since.Add(time.Second-1).Unix())
	}
	return s
}

func (s *scope) and(comparison string, value any) {
	s.args = append(s.args, value)
	s.where += fmt.Sprintf(" AND %s $%d", comparison, len(s.args))
}

// from joins a table, as x, to the batches in scope. SQLite keeps the order of a CROSS JOIN.
func (s scope) from(table string) string {
	if s.args == nil {
		return " FROM " + table + " x WHERE TRUE"
	}
	return " FROM " + table + " x CROSS JOIN nf_batches b CROSS JOIN nf_revisions r WHERE b.id = x.batch AND r.id = b.revision AND " + s.where
}

const batchesWithRevisions = " FROM nf_batches b JOIN nf_revisions r ON r.id = b.revision "

// revisionRow receives revisionColumns.
type revisionRow struct {
	revision history.Revision
	seconds  int64
}

const revisionColumns = "r.commit_id, r.edits, r.environment, r.time"

func (r *revisionRow) columns(more ...any) []any {
	return append([]any{&r.revision.Commit, &r.revision.Edits, &r.revision.Environment, &r.seconds}, more...)
}

func (r *revisionRow) value() history.Revision {
	r.revision.Time = time.Unix(r.seconds, 0).UTC()
	return r.revision
}

// batch is a row of nf_batches: the reports of one run and dialect that were stored together.
type batch struct {
	id       int64
	revision *history.Revision
	source   string
}

// catalog holds the batches in a scope.
type catalog struct {
	scope
	batches map[int64]*batch
	// revisions is indexed by their Order.
	revisions []*history.Revision
}

func (t *Tx) catalog(s scope) (*catalog, error) {
	c, byID := &catalog{scope: s, batches: map[int64]*batch{}}, map[int64]*history.Revision{}
	var row revisionRow
	var id, revision int64
	err := t.EachRow(`SELECT `+revisionColumns+`, r.id FROM nf_revisions r WHERE EXISTS (SELECT 1 FROM nf_batches b WHERE b.revision = r.id AND `+s.where+`)
		ORDER BY r.time, r.first_seen, r.id`, row.columns(&revision), func() error {
		row.revision.Order = len(c.revisions)
		byID[revision] = new(row.value())
		c.revisions = append(c.revisions, byID[revision])
		return nil
	}, s.args...)
	if err != nil {
		return nil, err
	}
	var branch, source string
	return c, t.EachRow(`SELECT b.id, b.revision, b.branch, b.source`+batchesWithRevisions+`WHERE `+s.where+` ORDER BY b.id`,
		[]any{&id, &revision, &branch, &source}, func() error {
			if byID[revision] == nil {
				return ErrDamaged
			}
			byID[revision].SeenOn(branch)
			c.batches[id] = &batch{id, byID[revision], source}
			return nil
		}, s.args...)
}

// LatestReported returns the newest revision that has a runner's report, or nil.
func (s *Store) LatestReported(ctx context.Context) (latest *history.Revision, err error) {
	var row revisionRow
	err = s.Read(ctx, func(t *Tx) error {
		return t.EachRow(`SELECT `+revisionColumns+` FROM nf_revisions r
			WHERE EXISTS (SELECT 1 FROM nf_batches b WHERE b.revision = r.id AND b.source NOT IN ($1, $2, $3)) ORDER BY r.time DESC, r.first_seen DESC LIMIT 1`,
			row.columns(), func() error {
				latest = new(row.value())
				return nil
			}, history.RerunSource, history.HuntSource, history.BuildSource)
	})
	return latest, err
}

// Lanes returns each pair of branch and environment that has results, the latest first.
func (s *Store) Lanes(ctx context.Context) (lanes []history.Lane, err error) {
	var lane history.Lane
	err = s.Read(ctx, func(t *Tx) error {
		return t.EachRow(`SELECT b.branch, r.environment`+batchesWithRevisions+`GROUP BY b.branch, r.environment ORDER BY max(b.recorded) DESC`,
			[]any{&lane.Branch, &lane.Environment}, func() error {
				lanes = append(lanes, lane)
				return nil
			})
	})
	return lanes, err
}

// RecentBuilds returns a job's last builds on a branch and on the main one, newest first.
func (s *Store) RecentBuilds(ctx context.Context, job, branch string) (builds []history.Build, err error) {
	var row revisionRow
	var run, tests string
	var recorded int64
	main := "b.branch <> $2 AND b.branch IN ('" + strings.Join(history.MainBranches(), "', '") + "')"
	err = s.Read(ctx, func(t *Tx) error {
		for _, onBranch := range []string{"b.branch = $2", main} {
			err := t.EachRow(`SELECT `+revisionColumns+`, b.branch, b.run, b.recorded, b.job_tests`+batchesWithRevisions+
				`WHERE b.job = $1 AND b.job <> '' AND `+onBranch+` ORDER BY b.recorded DESC LIMIT $3`, row.columns(&row.revision.Branch, &run, &recorded, &tests), func() error {
				builds = append(builds, history.Build{Job: job, Revision: row.value(), Run: run, Recorded: timeOf(recorded)})
				return json.Unmarshal([]byte(tests), &builds[len(builds)-1].Tests)
			}, storable(job), storable(branch), history.BuildsPerBranch)
			if err != nil {
				return err
			}
		}
		return nil
	})
	slices.SortStableFunc(builds, func(a, b history.Build) int { return b.Recorded.Compare(a.Recorded) })
	return builds, err
}

func timeOf(nanoseconds int64) time.Time { return time.Unix(0, nanoseconds).UTC() }

func (b *batch) compare(other *batch) int {
	return cmp.Or(b.revision.Order-other.revision.Order, cmp.Compare(b.id, other.id))
}
