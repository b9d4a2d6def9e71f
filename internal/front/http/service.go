// Package http answers scans over HTTP, and serves a team's history. It runs no code, and opens no file that a client names.
package http

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"neuroflake/internal/app"
)

// Config holds the settings of a Service.
type Config struct {
	// Models lists the choices, the default first.
	Models app.ServedModels
	// History is nil for a service that only scans.
	History *app.ServedHistory
	// Token, if set, must come with every scan. Without one, jobs cannot use the history.
	Token string
	// Private makes the history's pages ask for the token too.
	Private bool
	// PublicHosts are the names under which a proxy on this machine passes on requests for those pages.
	PublicHosts []string
	Limits      Limits
	// Drain is how long the service goes on answering after it stops being ready.
	Drain time.Duration
	Log   *slog.Logger
}

// Limits bound what clients can cost.
type Limits struct {
	BodyBytes int64
	// UploadBytes is the largest body of test results.
	UploadBytes int64
	// MemoryBytes is what the running scans may take together. With 0 they share a default amount, and one that needs more runs alone.
	MemoryBytes int64
	// Timeout covers a request's upload, its wait and its scan.
	Timeout time.Duration
	// Concurrency is the number of scans that each model runs at once, and Queue the number of further requests that may wait.
	Concurrency, Queue int
}

// DefaultLimits returns limits that suit this machine. They are judgements.
func DefaultLimits() Limits {
	return Limits{BodyBytes: 8 << 20, UploadBytes: 256 << 20, Timeout: 30 * time.Second, Concurrency: 2 * runtime.GOMAXPROCS(0), Queue: 512}
}

// Service is an http.Handler.
type Service struct {
	config      Config
	lanes       map[string]*lane
	admission   *admission
	memory      *memoryBudget
	jobs, pages *desk
	// decoding lets one large body be decoded at a time, which can take many times its size.
	decoding sync.Mutex
	metrics  *metrics
	routes   map[string]route
	draining atomic.Bool
}

// New checks the settings.
func New(config Config) (*Service, error) {
	limits := config.Limits
	if len(config.Models) == 0 || limits.BodyBytes < 1 || limits.UploadBytes < 1 || limits.MemoryBytes < 0 || limits.Timeout <= 0 || limits.Concurrency < 1 || limits.Queue < 0 {
		return nil, errors.New("the body sizes, timeout and concurrency must be above 0, and the memory and the queue at least 0")
	}
	if config.Private && config.Token == "" {
		return nil, errors.New("private pages need a token")
	}
	s := &Service{config: config, jobs: newDesk(limits, jobsAtOnce), pages: newDesk(limits, pagesAtOnce),
		lanes: map[string]*lane{}, admission: newAdmission(limits), memory: newMemoryBudget(limits.MemoryBytes)}
	for _, m := range config.Models {
		s.lanes[m.Name] = &lane{scanner: m.Scanner, slots: make(chan struct{}, limits.Concurrency), memory: s.memory, run: app.Scan}
	}
	s.metrics = newMetrics(s)
	var err error
	s.routes, err = s.newRoutes()
	return s, err
}

// Serve answers on listener until ctx ends, and then finishes the requests that it has begun.
func (s *Service) Serve(ctx context.Context, listener net.Listener) error {
	timeout := s.config.Limits.Timeout
	server := &http.Server{
		Handler:           s,
		ReadHeaderTimeout: min(timeout, 10*time.Second),
		ReadTimeout:       timeout,
		WriteTimeout:      2 * timeout,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    32 << 10,
		ErrorLog:          slog.NewLogLogger(s.config.Log.Handler(), slog.LevelError),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	s.config.Log.Info("listening", "url", "http://"+listener.Addr().String(), "models", s.modelNames(), "token", s.config.Token != "")
	if s.config.History != nil {
		s.config.Log.Info("showing the history", "url", "http://"+listener.Addr().String()+"/team")
	}
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.draining.Store(true)
	s.config.Log.Info("stopping")
	time.Sleep(s.config.Drain)
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), server.WriteTimeout)
	defer cancel()
	if err := server.Shutdown(grace); err != nil {
		return fmt.Errorf("stop serving: %w", errors.Join(err, server.Close()))
	}
	s.config.Log.Info("stopped")
	return nil
}

func (s *Service) modelNames() []string {
	var names []string
	for _, m := range s.config.Models {
		names = append(names, m.Name)
	}
	return names
}
