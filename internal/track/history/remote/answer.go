package remote

import (
	"context"

	"neuroflake/internal/track/history"
)

// Answer is the service's side of a query.
func (q *Query) Answer(ctx context.Context, store history.JobStore) (a *Answer, err error) {
	a = &Answer{Schema: 1}
	if q.Names {
		_, err = store.Load(ctx, history.Filter{Keep: func(key history.Key) bool {
			a.Names = append(a.Names, key)
			return false
		}})
	}
	if err == nil && len(q.IDs) > 0 {
		var records []*history.Record
		records, err = store.Load(ctx, history.Filter{IDs: q.IDs, Branch: q.Branch, Environment: q.Environment, Since: q.Since, Brief: q.Brief})
		a.setRecords(records)
	}
	if err == nil && q.Latest {
		a.Latest, err = store.LatestReported(ctx)
	}
	if err == nil && q.Job != "" {
		a.Builds, err = store.RecentBuilds(ctx, q.Job, q.Branch)
	}
	return a, err
}
