package http

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"neuroflake/internal/app"
	"neuroflake/internal/predict/scan"
)

func (s *Service) scan(x *exchange) *problem {
	if !s.authorized(x.r) {
		return unauthorized()
	}
	ticket := s.admission.enter()
	if ticket == nil {
		return overloaded()
	}
	defer ticket.leave()
	ctx, cancel := context.WithTimeout(x.r.Context(), s.config.Limits.Timeout)
	defer cancel()
	request, refusal := s.readRequest(x, ticket)
	if refusal != nil {
		return refusal
	}
	name := cmp.Or(request.Model, s.config.Models[0].Name)
	if s.lanes[name] == nil {
		return invalid("model %.40q is not served here; use %s", name, strings.Join(s.modelNames(), " or "))
	}
	sources, refusal := request.sources()
	if refusal != nil {
		return refusal
	}
	x.notes = append(x.notes, slog.String("model", name), slog.Int("files", len(sources)), slog.Int64("bytes", ticket.bytes))
	plan, refusal := s.memory.plan(sources)
	if refusal != nil {
		return refusal
	}
	result, err := s.lanes[name].scan(ctx, sources, plan)
	if err != nil {
		return s.failure(x, err)
	}
	document := result.Document
	x.notes = append(x.notes, slog.Int("tests", len(document.Tests)))
	s.metrics.count(name, document)
	if refusal := refuseIfCutShort(document); refusal != nil {
		return refusal
	}
	x.w.Header().Set("Content-Type", jsonType)
	x.w.Header().Set("Cache-Control", "no-store")
	_ = document.WriteJSON(x.w) // A client that left needs no answer.
	return nil
}

// refuseIfCutShort keeps a scan that has no tests, because a source was past a limit of the parser, from looking clean.
func refuseIfCutShort(document *scan.Document) *problem {
	for _, skipped := range document.Unusable() {
		if len(document.Tests) == 0 && strings.Contains(skipped.Reason, "than the limit") {
			return refuse(http.StatusRequestEntityTooLarge, "too_large", "no test was scored: %s: %s", skipped.File, skipped.Reason)
		}
	}
	return nil
}

func (s *Service) failure(x *exchange, err error) *problem {
	switch {
	case x.r.Context().Err() != nil:
		return abandoned()
	case errors.Is(err, scan.ErrTooManyTests):
		return refuse(http.StatusRequestEntityTooLarge, "too_large", "more than %d tests; send smaller batches", maxTests)
	case errors.Is(err, context.DeadlineExceeded):
		return refuse(http.StatusServiceUnavailable, "timeout", "not done within %v: retry, or send a smaller batch", s.config.Limits.Timeout)
	}
	// The outer error names the client's test, which does not belong in a log.
	x.notes = append(x.notes, slog.Any("error", cmp.Or(errors.Unwrap(err), err)))
	return refuse(http.StatusInternalServerError, "internal", "the scan failed; the service's log has the cause under this request's id")
}

// lane runs the scans of one model, so that a slow model does not hold up a fast one.
type lane struct {
	scanner *app.Scanner
	slots   chan struct{}
	memory  *memoryBudget
	// run is app.Scan, which tests hold up.
	run func(context.Context, app.ScanOptions) (*app.ScanResult, error)
}

// scan returns as soon as ctx ends. A file's parse cannot be interrupted, so the slot and the memory stay taken until the work really stops.
func (l *lane) scan(ctx context.Context, sources []scan.Source, plan scanPlan) (*app.ScanResult, error) {
	// Memory comes first, so that large scans which wait for it leave the slots to small ones.
	release, err := l.memory.reserve(ctx, plan)
	if err != nil {
		return nil, err
	}
	select {
	case l.slots <- struct{}{}:
	case <-ctx.Done():
		release()
		return nil, ctx.Err()
	}
	var result *app.ScanResult
	done := make(chan error, 1)
	go func() {
		defer func() { <-l.slots }()
		defer release()
		var err error
		result, err = l.run(ctx, app.ScanOptions{Scanner: l.scanner, Sources: app.Sources{InMemory: sources}, MaxTests: maxTests, MaxJobs: plan.jobs})
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
