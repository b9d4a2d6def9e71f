package sqlstore

import (
	"time"

	"neuroflake/internal/track/history"
)

const dayColumns = "day, branch, environment, pruned_at, passes, failures, flakes, lost_seconds"

// days returns the totals of pruned results.
func (t *Tx) days(filter history.Filter) (days []history.Day, err error) {
	var d history.Day
	var pruned int64
	err = t.EachRow(`SELECT `+dayColumns+` FROM nf_days WHERE ($1 = '' OR branch = $1) AND ($2 = '' OR environment = $2) AND day >= $3 ORDER BY day, branch, environment`,
		[]any{&d.Date, &d.Branch, &d.Environment, &pruned, &d.Passes, &d.Failures, &d.Flakes, &d.LostSeconds}, func() error {
			d.PrunedAt = timeOf(pruned)
			days = append(days, d)
			return nil
		}, storable(filter.Branch), storable(filter.Environment), history.DateOf(filter.Since))
	return days, err
}

func (t *Tx) prunedAt() (map[string]int64, error) {
	found := map[string]int64{}
	var day string
	var at int64
	return found, t.EachRow(`SELECT day, max(pruned_at) FROM nf_days GROUP BY day`, []any{&day, &at}, func() error {
		found[day] = at
		return nil
	})
}

func (t *Tx) addDay(d history.Day) error {
	return t.Exec(`INSERT INTO nf_days (`+dayColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
		d.Date, storable(d.Branch), storable(d.Environment), d.PrunedAt.UnixNano(), d.Passes, d.Failures, d.Flakes, d.LostSeconds)
}

// adoptDays takes another history's totals, unless this one may have counted the same results.
func (w *writer) adoptDays(days []history.Day) error {
	for _, d := range days {
		start, err := time.Parse(time.DateOnly, d.Date)
		if err != nil {
			return err
		}
		_, known := w.prunedAt[d.Date]
		err = w.EachRow(`SELECT 1`+batchesWithRevisions+`WHERE r.time >= $1 AND r.time < $2 AND r.environment = $3 AND b.branch = $4 AND b.recorded <= $5 LIMIT 1`,
			[]any{new(int)}, func() error {
				known = true
				return nil
			}, start.Unix(), start.AddDate(0, 0, 1).Unix(), storable(d.Environment), storable(d.Branch), d.PrunedAt.UnixNano())
		if err == nil && !known {
			err = w.addDay(d)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
