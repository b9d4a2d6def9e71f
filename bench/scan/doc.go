// Package benchmark measures the built command from outside: scans, the service and the limits.
// It holds only benchmarks, which run on Linux; docs/benchmarks has their commands and results.
package benchmark
