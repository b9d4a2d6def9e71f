package app

import (
	"context"
	"errors"
	"io"
	"time"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/render/historyreport"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/history/bundle"
	"neuroflake/internal/track/history/remote"
	"neuroflake/internal/track/quarantine"
	"neuroflake/internal/track/testreport"
)

// Judgements of how much a person reads on one page.
const (
	servedTests    = 100
	servedFailures = 30
)

// ServedHistory is the history behind a service. It is opened for each request, so the service outlasts an outage.
// Nothing here starts a program, or opens a file that a client names.
type ServedHistory struct {
	source HistorySource
	root   string
	// quarantine is read for each page, so that a `git pull` shows at once.
	quarantine string
}

// OpenServedHistory refuses a history that cannot be used. One that is missing or cannot be reached may yet come.
// quarantineFile is empty for the project's own.
func OpenServedHistory(ctx context.Context, source HistorySource, quarantineFile string) (*ServedHistory, error) {
	source.Outage = nil
	h := &ServedHistory{source, checkout.RootOf("."), quarantineFile}
	if quarantineFile == "" {
		h.quarantine = quarantine.DefaultPath(h.root)
	}
	if p, err := source.place("."); err == nil && p.kind == history.InService {
		return nil, BadInput(errors.New("a service needs the history's database or file, not another service"))
	}
	err := h.read(ctx, func(history.Store) error { return nil })
	if err != nil && (source.Location == "" || errors.Is(err, history.ErrUnreachable)) {
		// Scans do not need it.
		source.Warn.Printf("%v", err)
		err = nil
	}
	return h, errors.Join(err, requireQuarantine(quarantineFile))
}

// read skips work if nothing was recorded yet.
func (h *ServedHistory) read(ctx context.Context, work func(history.Store) error) error {
	if err := h.source.read(ctx, h.root, whole(work)); !errors.Is(err, history.ErrNoHistory) {
		return err
	}
	return nil
}

// store spools nothing: the client does, when it is told of an outage.
func (h *ServedHistory) store(ctx context.Context, reports history.Reports) (history.Merged, error) {
	p, err := h.source.place(h.root)
	if err != nil {
		return history.Merged{}, err
	}
	return h.source.store(ctx, p, reports)
}

// RecordBundle stores what a job's neuroflake has uploaded.
func (h *ServedHistory) RecordBundle(ctx context.Context, content io.Reader) (*HistoryMergeResult, error) {
	merged, err := h.store(ctx, bundle.Read(content))
	return &HistoryMergeResult{Schema: 1, Merged: merged}, err
}

// RecordReport stores one runner's report. The sources are not at hand, so it cannot tell modules apart or pin failures.
func (h *ServedHistory) RecordReport(ctx context.Context, content io.Reader, origin checkout.Origin, module string) (*IngestResult, error) {
	return IngestOptions{Stdin: content, Module: module}.ingest(ctx, checkout.Without(), origin, testreport.Find([]string{"-"}),
		func(reports history.Reports) (history.Merged, error) { return h.store(ctx, reports) })
}

// Answer tells a job what it needs to know.
func (h *ServedHistory) Answer(ctx context.Context, query *remote.Query) (*remote.Answer, error) {
	answer := &remote.Answer{Schema: 1}
	err := h.read(ctx, func(store history.Store) (err error) {
		answer, err = query.Answer(ctx, store)
		return err
	})
	return answer, err
}

// Team returns what the team's page shows.
func (h *ServedHistory) Team(ctx context.Context, choice historyreport.Choice) (*historyreport.Team, error) {
	page := &historyreport.Team{Frame: h.frame(choice), Overview: &history.Overview{}}
	err := h.read(ctx, func(store history.Store) error {
		filter, err := settle(ctx, store, &page.Frame)
		if err == nil {
			page.Overview, err = store.Overview(ctx, filter, history.View{Sort: choice.Sort, Limit: servedTests, OnlyTroubled: true})
		}
		return err
	})
	return page, err
}

// Test returns what a test's page shows.
func (h *ServedHistory) Test(ctx context.Context, choice historyreport.Choice, test history.Key) (*historyreport.Test, error) {
	page := &historyreport.Test{Frame: h.frame(choice), Key: test}
	err := h.read(ctx, func(store history.Store) error {
		filter, err := settle(ctx, store, &page.Frame)
		if err != nil {
			return err
		}
		filter.IDs = []string{test.ID}
		if page.Failures, err = store.Failures(ctx, filter, test, servedFailures); err != nil {
			return err
		}
		var cases []history.Key
		filter.Keep = func(key history.Key) bool {
			if key != test && len(cases) < servedTests {
				cases = append(cases, key)
			}
			return key == test
		}
		records, err := store.Load(ctx, filter)
		page.Overview, page.OtherCases = history.NewOverview(records, history.View{}), cases
		return err
	})
	return page, err
}

func (h *ServedHistory) frame(choice historyreport.Choice) historyreport.Frame {
	frame := historyreport.Frame{Choice: choice, Now: time.Now(), CodeOwners: quarantine.ReadCodeOwners(&checkout.Checkout{Root: h.root})}
	list, err := quarantine.Load(h.quarantine)
	if err != nil {
		frame.QuarantineProblem = err.Error()
	} else {
		frame.Quarantine = list.Entries
	}
	return frame
}

// settle fills in the branches from which to choose, and returns the filter of the choice.
func settle(ctx context.Context, store history.Store, frame *historyreport.Frame) (history.Filter, error) {
	lanes, err := store.Lanes(ctx)
	frame.SetLanes(lanes)
	return frame.Filter(), err
}
