package http

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"neuroflake/internal/predict/scan"
)

type metrics struct {
	handler  http.Handler
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
	tests    *prometheus.CounterVec
	skipped  prometheus.Counter
}

func newMetrics(s *Service) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "neuroflake_scans_in_flight", Help: "Scan requests that are uploading, waiting or running."},
		func() float64 { return float64(s.admission.requests.Load()) })
	models := with.NewGaugeVec(prometheus.GaugeOpts{Name: "neuroflake_model_info", Help: "The models that are served."}, []string{"model", "name", "checksum"})
	for _, m := range s.config.Models {
		info := m.Scanner.Model()
		models.WithLabelValues(m.Name, info.Name, info.Checksum).Set(1)
	}
	return &metrics{
		handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: with.NewCounterVec(prometheus.CounterOpts{Name: "neuroflake_http_requests_total", Help: "Requests by route and status."},
			[]string{"route", "status"}),
		seconds: with.NewHistogramVec(prometheus.HistogramOpts{Name: "neuroflake_http_request_duration_seconds", Help: "Time to answer, by route.",
			Buckets: prometheus.ExponentialBuckets(0.0005, 2, 17)}, []string{"route"}),
		tests: with.NewCounterVec(prometheus.CounterOpts{Name: "neuroflake_tests_total", Help: "Tests scored, by model and class."},
			[]string{"model", "class"}),
		skipped: with.NewCounter(prometheus.CounterOpts{Name: "neuroflake_skipped_files_total", Help: "Files that could not be analysed."}),
	}
}

func (m *metrics) serve(x *exchange) *problem {
	m.handler.ServeHTTP(x.w, x.r)
	return nil
}

func (m *metrics) observe(route string, status int, elapsed time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.seconds.WithLabelValues(route).Observe(elapsed.Seconds())
}

func (m *metrics) count(model string, document *scan.Document) {
	m.skipped.Add(float64(len(document.Skipped)))
	for i := range document.Tests {
		m.tests.WithLabelValues(model, string(document.Tests[i].Class)).Inc()
	}
}
