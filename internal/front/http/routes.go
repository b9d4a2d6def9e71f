package http

import (
	"bytes"
	"crypto/rand"
	_ "embed" // For the OpenAPI document.
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"go.yaml.in/yaml/v3"

	"neuroflake/internal/predict/scan"
	"neuroflake/internal/render/webpage"
	"neuroflake/internal/track/history/remote"
)

//go:embed openapi.yaml
var openAPI []byte

const (
	jsonType = "application/json"
	htmlType = "text/html; charset=utf-8"
	scanPath = "/v1/scan"
	// statusAbandoned is never sent. It is nginx's name, in logs and metrics, for a client that left.
	statusAbandoned = 499
)

type route struct {
	method string
	handle func(*exchange) *problem
}

// exchange is one request, and what its log line may say about it.
type exchange struct {
	w     http.ResponseWriter
	r     *http.Request
	notes []slog.Attr
}

// problem is a refusal. Only its code is logged, since its message may quote the request.
type problem struct {
	status  int
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (p *problem) Error() string { return p.Message }

func refuse(status int, code, format string, args ...any) *problem {
	return &problem{status, code, fmt.Sprintf(format, args...)}
}

func (s *Service) newRoutes() (map[string]route, error) {
	var page bytes.Buffer
	if err := webpage.WritePlayground(&page, map[string]any{"models": s.modelNames(), "needs_token": s.config.Token != ""}); err != nil {
		return nil, err
	}
	var tree any
	if err := yaml.Unmarshal(openAPI, &tree); err != nil {
		return nil, err
	}
	specification, err := json.MarshalIndent(tree, "", "  ")
	healthy := fixed(jsonType, []byte(`{"schema":1,"status":"ok"}`+"\n"))
	return map[string]route{
		scanPath:           {http.MethodPost, s.scan},
		"/":                {http.MethodGet, fixed(htmlType, page.Bytes())},
		"/team":            {http.MethodGet, s.forReaders(s.teamPage)},
		"/team/test":       {http.MethodGet, s.forReaders(s.testPage)},
		reportsPath:        {http.MethodPost, s.forJobs(s.config.Limits.UploadBytes, s.recordReport)},
		remote.ResultsPath: {http.MethodPost, s.forJobs(s.config.Limits.UploadBytes, s.recordBundle)},
		remote.QueryPath:   {http.MethodPost, s.forJobs(maxQueryBytes, s.answerQuery)},
		"/openapi.json":    {http.MethodGet, fixed(jsonType, specification)},
		"/metrics":         {http.MethodGet, s.metrics.serve},
		"/healthz":         {http.MethodGet, healthy},
		"/readyz": {http.MethodGet, func(x *exchange) *problem {
			if s.draining.Load() {
				return refuse(http.StatusServiceUnavailable, "stopping", "the service is stopping")
			}
			return healthy(x)
		}},
	}, err
}

func fixed(contentType string, body []byte) func(*exchange) *problem {
	return func(x *exchange) *problem {
		x.w.Header().Set("Content-Type", contentType)
		_, _ = x.w.Write(body) // A client that left needs no answer.
		return nil
	}
}

// ServeHTTP routes a request, answers a refusal in JSON, and records the outcome.
func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start, id := time.Now(), rand.Text()[:16]
	w.Header().Set("X-Request-Id", id)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("X-Frame-Options", "DENY")
	x := &exchange{w: w, r: r}
	name, refusal := s.dispatch(x)
	status, level := http.StatusOK, slog.LevelDebug
	if refusal != nil {
		status, x.notes = refusal.status, append(x.notes, slog.String("code", refusal.Code))
		refusal.write(w)
	}
	switch {
	case status >= http.StatusInternalServerError:
		level = slog.LevelWarn
	case r.Method == http.MethodPost || refusal != nil:
		level = slog.LevelInfo
	}
	elapsed := time.Since(start)
	s.metrics.observe(name, status, elapsed)
	s.config.Log.LogAttrs(r.Context(), level, "request", append([]slog.Attr{slog.String("id", id), slog.String("route", name),
		slog.Int("status", status), slog.Float64("ms", float64(elapsed.Microseconds())/1000)}, x.notes...)...)
}

// dispatch returns the route's name, which is one of a few, so that clients cannot make the metrics grow.
func (s *Service) dispatch(x *exchange) (string, *problem) {
	path, method := x.r.URL.Path, x.r.Method
	switch found, known := s.routes[path]; {
	case !known:
		return "other", refuse(http.StatusNotFound, "not_found", "no such route; see /openapi.json")
	case method == found.method, method == http.MethodHead && found.method == http.MethodGet:
		return path, found.handle(x)
	default:
		x.w.Header().Set("Allow", found.method)
		return path, refuse(http.StatusMethodNotAllowed, "method_not_allowed", "use %s", found.method)
	}
}

func (p *problem) write(w http.ResponseWriter) {
	switch p.status {
	case statusAbandoned:
		// Should the client have closed only its sending side, it must not read an empty 200.
		w.WriteHeader(http.StatusRequestTimeout)
		return
	case http.StatusUnauthorized:
		w.Header().Add("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(p.status)
	_ = json.NewEncoder(w).Encode(map[string]any{"schema": scan.Schema, "error": p})
}
