package http

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"neuroflake/internal/app"
)

// stall holds every scan until release is called.
type stall struct {
	entered chan struct{}
	release func()
}

func stalled(t *testing.T, adjust func(*Limits)) (*fixture, *stall) {
	gate := make(chan struct{})
	s := &stall{make(chan struct{}, 100), sync.OnceFunc(func() { close(gate) })}
	f := start(t, func(c *Config) { adjust(&c.Limits) })
	f.lanes[app.SymbolicModel].run = func(ctx context.Context, options app.ScanOptions) (*app.ScanResult, error) {
		s.entered <- struct{}{}
		<-gate
		return app.Scan(ctx, options)
	}
	t.Cleanup(s.release)
	return f, s
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// send posts oneMethod in the background. The channel gets the status, or 0.
func send(ctx context.Context, url string) <-chan int {
	status := make(chan int, 1)
	go func() {
		defer close(status)
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, url+scanPath, strings.NewReader(oneMethod))
		if response, err := http.DefaultClient.Do(request); err == nil {
			response.Body.Close()
			status <- response.StatusCode
		}
	}()
	return status
}

func TestOverloadIsRefusedAndAbandonedPlacesAreFreed(t *testing.T) {
	t.Parallel()
	f, stall := stalled(t, func(l *Limits) { l.Concurrency, l.Queue = 1, 1 })
	running := send(t.Context(), f.server.URL)
	<-stall.entered
	ctx, abandon := context.WithCancel(t.Context())
	defer abandon()
	send(ctx, f.server.URL)
	eventually(t, "a full queue", func() bool { return f.admission.bytes.Load() == 2*int64(len(oneMethod)) })
	f.post(http.StatusTooManyRequests, oneMethod)
	f.expect(http.StatusOK, http.MethodGet, "/healthz", nil)
	abandon()
	eventually(t, "a free place", func() bool { return f.admission.requests.Load() == 1 })
	stall.release()
	if status := <-running; status != http.StatusOK {
		t.Errorf("the running request got %d", status)
	}
	f.post(http.StatusOK, oneMethod)
}

func TestBytesInFlightAreBounded(t *testing.T) {
	t.Parallel()
	a := newAdmission(Limits{BodyBytes: 10, Concurrency: 100})
	for i := range bodiesInMemory + 1 {
		if _, err := a.enter().readAll(strings.NewReader("ten bytes.")); errors.Is(err, errOverloaded) != (i == bodiesInMemory) {
			t.Errorf("body %d gave %v", i, err)
		}
	}
}

func TestInheritanceCannotMultiplyTheAnswer(t *testing.T) {
	t.Parallel()
	var tests, heirs strings.Builder
	for i := range 225 {
		fmt.Fprintf(&tests, "@Test public void t%d() {} ", i)
		fmt.Fprintf(&heirs, "class C%d extends Base {} ", i)
	}
	start(t, nil).post(http.StatusRequestEntityTooLarge, fmt.Sprintf(`{"files": [{"path": "a", "content": "abstract class Base { %s } %s"}]}`, &tests, &heirs))
}

func TestASlowScanTimesOut(t *testing.T) {
	t.Parallel()
	f, _ := stalled(t, func(l *Limits) { l.Timeout = 20 * time.Millisecond })
	f.post(http.StatusServiceUnavailable, oneMethod)
}

func serve(t *testing.T, f *fixture) (address string, stop func(), stopped <-chan error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- f.Serve(ctx, listener) }()
	return listener.Addr().String(), stop, done
}

func TestASlowUploadIsCutOff(t *testing.T) {
	t.Parallel()
	f := start(t, func(c *Config) { c.Limits.Timeout = 100 * time.Millisecond })
	address, stop, _ := serve(t, f)
	defer stop()
	// On a loaded machine even the header can be late, which closes the connection without an answer.
	eventually(t, "a 408", func() bool {
		connection, err := net.Dial("tcp", address)
		check(t, err)
		defer connection.Close()
		fmt.Fprint(connection, "POST /v1/scan HTTP/1.1\r\nHost: test\r\nContent-Length: 100\r\n\r\n{")
		check(t, connection.SetReadDeadline(time.Now().Add(time.Minute)))
		answer, _ := io.ReadAll(connection)
		return strings.HasPrefix(string(answer), "HTTP/1.1 408")
	})
}

func TestShutdownFinishesWhatWasBegun(t *testing.T) {
	t.Parallel()
	f, stall := stalled(t, func(*Limits) {})
	address, stop, stopped := serve(t, f)
	running := send(t.Context(), "http://"+address)
	<-stall.entered
	stop()
	eventually(t, "the stop", f.draining.Load)
	f.expect(http.StatusServiceUnavailable, http.MethodGet, "/readyz", nil)
	stall.release()
	if status := <-running; status != http.StatusOK {
		t.Errorf("the running request got %d", status)
	}
	check(t, <-stopped)
}
