// Package encoder holds the benchmarks behind docs/benchmarks/encoder.md.
package encoder
