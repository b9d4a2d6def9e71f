package sqlstore

import (
	"cmp"
	"context"

	"neuroflake/internal/track/history"
)

// Import stores the reports that are not stored yet, in one transaction.
// They must not be read from the same SQLite file, whose readers the commit waits for.
func (s *Store) Import(ctx context.Context, reports history.Reports) (history.Merged, error) {
	source := readAhead(ctx, reports)
	defer source.stop()
	// Most runs fit in one window, so that no other writer waits while they are read.
	first := <-source.windows
	if first.err != nil {
		return history.Merged{}, first.err
	}
	var merged history.Merged
	err := s.Write(ctx, func(t *Tx) (err error) {
		merged, err = source.writeTo(t, first)
		return err
	})
	if err != nil {
		// A fault of the source must not be laid at this database's door.
		return history.Merged{}, cmp.Or(source.err, err)
	}
	return merged, nil
}

// Import is Store.Import within a transaction of Store.Write.
func (t *Tx) Import(reports history.Reports) error {
	source := readAhead(t.ctx, reports)
	defer source.stop()
	_, err := source.writeTo(t, <-source.windows)
	return err
}

// window is as many reports as are stored at once. The one after the last is empty.
type window struct {
	reports []*history.Report
	err     error
}

// source reads reports while earlier ones are being stored.
type source struct {
	windows chan window
	cancel  func()
	// err is the error that writeTo met in the reports.
	err error
}

func readAhead(ctx context.Context, reports history.Reports) *source {
	ctx, cancel := context.WithCancel(ctx)
	s := &source{windows: make(chan window), cancel: cancel}
	go func() {
		defer close(s.windows)
		var next window
		size := 0
		for report, err := range reports {
			if next.err = cmp.Or(err, ctx.Err()); next.err != nil {
				break
			}
			next.reports = append(next.reports, report)
			if size += weightOf(report); size >= history.TestsPerPart {
				s.windows <- next
				next, size = window{}, 0
			}
		}
		s.windows <- next
	}()
	return s
}

// weightOf counts a report's size in ordinary results.
func weightOf(report *history.Report) int {
	const bytesPerResult = 1 << 10
	bytes := 0
	for i := range report.Results {
		result := &report.Results[i]
		bytes += len(result.Key.ID) + len(result.Key.Case)
		for _, attempt := range result.Attempts {
			bytes += 1 + len(attempt.Signature) + len(attempt.Trace)
		}
	}
	return 1 + max(len(report.Results), bytes/bytesPerResult)
}

// stop returns when the reports are no longer being read.
func (s *source) stop() {
	s.cancel()
	for range s.windows {
		continue
	}
}

func (s *source) writeTo(t *Tx, first window) (history.Merged, error) {
	w, err := t.newWriter()
	if err != nil {
		return history.Merged{}, err
	}
	for next := first; next.reports != nil || next.err != nil; next = <-s.windows {
		if s.err = next.err; s.err != nil {
			return history.Merged{}, s.err
		}
		if err := w.write(next.reports); err != nil {
			return history.Merged{}, err
		}
	}
	return w.merged, nil
}
