package http

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"time"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/history/bundle"
	"neuroflake/internal/track/history/remote"
	"neuroflake/internal/track/testreport"
)

const reportsPath = "/v1/reports"

// Judgements. Each request in work holds a connection to the database. Pages take their turns apart, so that readers cannot hold up jobs.
const (
	jobsAtOnce  = 8
	pagesAtOnce = 2
	// maxQueryBytes holds some 400,000 ids.
	maxQueryBytes = 32 << 20
	uploadTimeout = 4 * time.Minute
)

// desk lets a few requests use the history at once, and a bounded number wait.
type desk struct {
	admission *admission
	slots     chan struct{}
}

func newDesk(limits Limits, atOnce int) *desk {
	limits.Concurrency = atOnce
	return &desk{newAdmission(limits), make(chan struct{}, atOnce)}
}

func (d *desk) serve(ctx context.Context, work func() error) error {
	select {
	case d.slots <- struct{}{}:
		defer func() { <-d.slots }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}

func noHistory() *problem {
	return refuse(http.StatusNotFound, "no_history", "this service has no history; start it with --history")
}

// forJobs guards a route of jobs, which takes a body of up to limit bytes, and answers in JSON.
// The body is on the disk before work starts, so that a slow client holds no lock.
func (s *Service) forJobs(limit int64, work func(ctx context.Context, x *exchange, body io.Reader) (any, error)) func(*exchange) *problem {
	return func(x *exchange) *problem {
		switch {
		case s.config.History == nil:
			return noHistory()
		case s.config.Token == "":
			return refuse(http.StatusForbidden, "no_token", "this service takes no jobs, since it was started without a token")
		case !s.authorized(x.r):
			return unauthorized()
		}
		ticket := s.jobs.admission.enter()
		if ticket == nil {
			return overloaded()
		}
		defer ticket.leave()
		ctx, cancel := context.WithTimeout(x.r.Context(), uploadTimeout)
		defer cancel()
		body, refusal := stage(x, limit)
		if refusal != nil {
			return refusal
		}
		defer body.Close()
		var answer any
		if err := s.jobs.serve(ctx, func() (err error) {
			answer, err = work(ctx, x, body.Content())
			return err
		}); err != nil {
			return s.historyFailure(x, err)
		}
		x.w.Header().Set("Content-Type", jsonType)
		x.w.Header().Set("Cache-Control", "no-store")
		_ = json.NewEncoder(x.w).Encode(answer) // A client that left needs no answer.
		return nil
	}
}

func stage(x *exchange, limit int64) (*bundle.Staged, *problem) {
	tooLarge := refuse(http.StatusRequestEntityTooLarge, "too_large", "the body is larger than the limit of %d bytes", limit)
	if refusal := refuseEncoded(x.r); refusal != nil {
		return nil, refusal
	}
	if x.r.ContentLength > limit {
		return nil, tooLarge
	}
	// Without the longer deadlines, those of scans hold.
	connection := http.NewResponseController(x.w)
	_ = errors.Join(connection.SetReadDeadline(time.Now().Add(uploadTimeout)), connection.SetWriteDeadline(time.Now().Add(2*uploadTimeout)))
	body, err := bundle.Stage(func(w io.Writer) error {
		_, err := io.Copy(w, http.MaxBytesReader(x.w, x.r.Body, limit))
		return err
	})
	switch {
	case err == nil:
		x.notes = append(x.notes, slog.Int64("bytes", body.Content().Size()))
		return body, nil
	case errors.As(err, new(*http.MaxBytesError)):
		return nil, tooLarge
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refuse(http.StatusRequestTimeout, "slow_upload", "the body did not arrive within %v", uploadTimeout)
	case errors.As(err, new(*os.PathError)):
		x.notes = append(x.notes, slog.String("error", err.Error()))
		return nil, refuse(http.StatusInternalServerError, "internal", "the service cannot keep the body in a temporary file")
	}
	return nil, invalid("the body broke off: %v", err)
}

// historyFailure tells only the log what is wrong with the database: a client has no use for its address.
func (s *Service) historyFailure(x *exchange, err error) *problem {
	if refusal, isRefusal := errors.AsType[*problem](err); isRefusal {
		return refusal
	}
	switch {
	case x.r.Context().Err() != nil:
		return abandoned()
	case errors.Is(err, bundle.ErrInvalid):
		return refuse(http.StatusBadRequest, "invalid_results", "%.500s", err)
	}
	x.notes = append(x.notes, slog.String("error", err.Error()))
	if errors.Is(err, history.ErrUnreachable) || errors.Is(err, context.DeadlineExceeded) {
		return refuse(http.StatusServiceUnavailable, "history_unavailable", "the service's database did not answer in time")
	}
	return refuse(http.StatusInternalServerError, "internal", "the service cannot use its history; its log says why")
}

func (s *Service) recordBundle(ctx context.Context, _ *exchange, body io.Reader) (any, error) {
	return s.config.History.RecordBundle(ctx, body)
}

func (s *Service) answerQuery(ctx context.Context, _ *exchange, body io.Reader) (any, error) {
	var query remote.Query
	// A question that this release does not know must not get an empty answer.
	decoder := json.NewDecoder(body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&query); err != nil {
		return nil, invalid("bad JSON: %.200s", err)
	}
	return s.config.History.Answer(ctx, &query)
}

func (s *Service) recordReport(ctx context.Context, x *exchange, body io.Reader) (any, error) {
	origin, module, when := checkout.Origin{Time: time.Now()}, "", ""
	if refusal := readQuery(x.r, map[string]*string{"commit": &origin.Commit, "branch": &origin.Branch, "run": &origin.Run, "run_url": &origin.URL,
		"environment": &origin.Environment, "module": &module, "time": &when}); refusal != nil {
		return nil, refusal
	}
	if origin.Commit == "" {
		return nil, invalid("name the commit that was tested, as in %s?commit=SHA&branch=main", reportsPath)
	}
	if when != "" && origin.Time.UnmarshalText([]byte(when)) != nil {
		return nil, invalid("time must be like 2027-01-31T14:00:00Z, with %%2B for a plus")
	}
	result, err := s.config.History.RecordReport(ctx, body, origin, module)
	if err == nil && len(result.Rejected) > 0 {
		return nil, refuse(http.StatusBadRequest, "invalid_results", "the body: %.500s", strings.TrimPrefix(result.Rejected[0], testreport.StandardInput+": "))
	}
	return result, err
}
