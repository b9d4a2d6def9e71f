package hub

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestRequestedWait(t *testing.T) {
	t.Parallel()
	now := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		status                int
		rateLimit, retryAfter string
		seconds               time.Duration
	}{
		{429, `"resolvers";r=0;t=55`, "", 55},
		{429, `"api";r=12;t=200, "resolvers"; r=0; t=7`, "3", 7},
		{429, `"api";r=1;t=20`, "", 20},
		{429, "nonsense", "-4", 0},
		{503, `"resolvers";r=90;t=280`, "2", 2},
		{503, "", "Thu, 01 Jan 2026 12:00:30 GMT", 30},
	} {
		response := &http.Response{StatusCode: c.status, Header: http.Header{"Ratelimit": {c.rateLimit}, "Retry-After": {c.retryAfter}}}
		if got := requestedWait(response, now); got != c.seconds*time.Second {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestARateLimitIsWaitedOutUnlessItIsLong(t *testing.T) {
	t.Parallel()
	arrivals := make(chan time.Time, maxAttempts)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("RateLimit", `"resolvers";r=0;t=`+[]string{"1", "3600"}[min(len(arrivals), 1)])
		arrivals <- time.Now()
		w.WriteHeader(http.StatusTooManyRequests)
	}))
	defer server.Close()
	var warning string
	client := &Client{Endpoint: server.URL, Timeout: time.Minute, Warn: func(message string) { warning = message }}
	_, err := client.describe(t.Context(), Request{Model: "a/b", Revision: "main"}, "config.json")
	if err == nil || !strings.Contains(err.Error(), "asks to wait 1h0m0s") || !strings.Contains(warning, "waiting 1s") || len(arrivals) != 2 {
		t.Fatalf("error %v and warning %q, after %d requests", err, warning, len(arrivals))
	}
	if first, second := <-arrivals, <-arrivals; second.Sub(first) < time.Second {
		t.Errorf("asked again after %s", second.Sub(first))
	}
}
