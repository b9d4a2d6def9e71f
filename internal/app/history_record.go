package app

import (
	"context"
	"errors"
	"fmt"
	"os"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/history/bundle"
	"neuroflake/internal/track/history/remote"
	"neuroflake/internal/track/testreport"
)

// RecordReports stores the reports of one run and, unless it is nil, the size of its build.
func (s HistorySource) RecordReports(ctx context.Context, project *checkout.Checkout, origin checkout.Origin, module string,
	reports []*testreport.Report, build *history.Build) error {
	if s.Off {
		return nil
	}
	ingestion := history.NewIngestion(project, origin, module)
	var converted []*history.Report
	for _, report := range reports {
		converted = append(converted, ingestion.Convert(ctx, report))
	}
	if build != nil {
		converted = append(converted, ingestion.Build(build))
	}
	_, err := s.record(ctx, project.Root, history.Stream(converted...))
	return err
}

// RecordReruns stores the runs and verdicts of tests of the project in dir, also after an interrupt.
func (s HistorySource) RecordReruns(ctx context.Context, dir string, reruns []history.Rerun) error {
	return s.recordRuns(ctx, dir, history.RerunSource, reruns)
}

// RecordHunt is RecordReruns for the results of a hunt.
func (s HistorySource) RecordHunt(ctx context.Context, dir string, results []history.Rerun) error {
	return s.recordRuns(ctx, dir, history.HuntSource, results)
}

func (s HistorySource) recordRuns(ctx context.Context, dir, source string, reruns []history.Rerun) error {
	if s.Off || len(reruns) == 0 {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	project, err := checkout.Open(ctx, dir)
	if err != nil {
		return err
	}
	origin := project.Origin(ctx, checkout.Origin{}, os.Getenv, nil)
	_, err = s.record(ctx, dir, history.Stream(history.RerunReport(ctx, source, project, origin, reruns)))
	return err
}

// record stores all of the reports or none.
func (s HistorySource) record(ctx context.Context, dir string, reports history.Reports) (history.Merged, error) {
	p, err := s.place(dir)
	if err != nil {
		return history.Merged{}, err
	}
	if p.kind != history.InFile {
		return s.recordShared(ctx, p, reports)
	}
	return s.store(ctx, p, reports)
}

func (s HistorySource) store(ctx context.Context, p *historyPlace, reports history.Reports) (merged history.Merged, err error) {
	err = s.write(ctx, p, func(store history.JobStore) (err error) {
		if merged, err = store.Import(ctx, reports); err == nil {
			s.retain(ctx, store)
		}
		return err
	})
	return merged, err
}

// recordShared spools what the history does not take. Only an outage is no error: a wrong password needs somebody's attention.
func (s HistorySource) recordShared(ctx context.Context, p *historyPlace, reports history.Reports) (merged history.Merged, err error) {
	held, err := bundle.Hold(reports)
	if err != nil {
		return merged, err
	}
	defer held.Close()
	if held.Count == 0 {
		return merged, nil
	}
	refusal := s.write(ctx, p, func(store history.JobStore) (err error) {
		if service, isService := store.(*remote.Client); isService {
			merged, err = service.Upload(ctx, held)
		} else if merged, err = store.Import(ctx, held.Reports()); err == nil {
			s.retain(ctx, store)
		}
		return err
	})
	if refusal == nil || ctx.Err() != nil {
		return merged, refusal
	}
	path, err := p.spool.Keep(held)
	if err != nil {
		return merged, errors.Join(refusal, fmt.Errorf("nor can the results wait for it: %w", err))
	}
	err = fmt.Errorf("%w; the results wait in %s for the next run", refusal, path)
	if errors.Is(err, history.ErrUnreachable) {
		s.Warn.Printf("%v", err)
		err = nil
	}
	return history.Merged{Waiting: held.Count}, err
}
