//go:build unix

package encoder

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"neuroflake/datasets"
	"neuroflake/features"
	"neuroflake/internal/base/parallel"
	"neuroflake/internal/predict/encoder"
	"neuroflake/internal/predict/encoder/bpe"
	"neuroflake/internal/testutil/encodertest"
	"neuroflake/internal/testutil/shareddata"
)

var benchmarkCache = flag.String("cache-dir", "", "a cache folder whose embeddings BenchmarkInt8Cosine may reuse")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func open(b *testing.B, settings encoder.Settings, spec encoder.Spec) *encoder.Encoder {
	b.Helper()
	e := must(encoder.Open(settings, spec))
	b.Cleanup(func() { check(b, e.Close()) })
	return e
}

func openReal(b *testing.B, precision encoder.Precision, dataFlow bool) *encoder.Encoder {
	b.Helper()
	return open(b, encoder.Settings{CacheDir: encodertest.CacheDir(b)}, encoder.Spec{Model: encoder.RoBERTa, Precision: precision, DataFlow: dataFlow})
}

func rowsOf(b *testing.B, set string) []datasets.Row {
	b.Helper()
	return must(datasets.Load(shareddata.Path(b, "data", set), datasets.Options{})).Rows
}

// testsOf leaves out rows with no method in them.
func testsOf(rows []datasets.Row) (tests []*features.Test) {
	for _, row := range rows {
		if test, err := features.Method(row.Path, row.Source, row.Method, features.Options{}); err == nil {
			tests = append(tests, test)
		}
	}
	return tests
}

// flakeBenchSample draws from the cleaned rows, and takes no body twice, so that the cache cannot help.
func flakeBenchSample(b *testing.B, count int) []*features.Test {
	b.Helper()
	rows := slices.DeleteFunc(rowsOf(b, "flakebench"), func(row datasets.Row) bool { return row.Excluded != "" })
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	seen := map[string]bool{}
	return slices.DeleteFunc(testsOf(rows[:2*count]), func(test *features.Test) bool {
		repeat := seen[test.Digest()]
		seen[test.Digest()] = true
		return repeat
	})[:count]
}

func embedAll(b *testing.B, e *encoder.Encoder, tests []*features.Test) [][]float32 {
	b.Helper()
	vectors := make([][]float32, len(tests))
	check(b, parallel.Try(b.Context(), len(tests), func(i int) (err error) {
		vectors[i], err = e.Embed(b.Context(), tests[i])
		return err
	}))
	return vectors
}

// BenchmarkTokenParity compares ids on every row of FlakeBench, as written and in canonical form.
func BenchmarkTokenParity(b *testing.B) {
	tokenizer, rows := must(bpe.Load(encodertest.TokenizerDir(b))), rowsOf(b, "flakebench")
	texts := map[string]bool{}
	for _, row := range rows {
		texts[string(row.Source)] = true
	}
	sources := len(texts)
	for _, test := range testsOf(rows) {
		for i, token := range test.Tokens {
			texts[strings.Repeat(" ", min(i, 1))+token.Text] = true
		}
	}
	var cases []string
	for text := range texts {
		cases = append(cases, text)
	}
	var want [][]int
	encodertest.AskTransformers(b, "ids", cases, &want)
	for i, text := range cases {
		if !slices.Equal(tokenizer.Append(nil, text), want[i]) {
			b.Errorf("the ids of %q differ", text)
		}
	}
	b.ReportMetric(float64(len(rows)), "rows")
	b.ReportMetric(float64(sources), "distinct-sources")
	b.ReportMetric(float64(len(cases)-sources), "distinct-tokens")
}

// BenchmarkVectorParity compares whole fp32 vectors with those of transformers.
func BenchmarkVectorParity(b *testing.B) {
	for name, dataFlow := range map[string]bool{"tokens": false, "flow": true} {
		b.Run(name, func(b *testing.B) {
			e := openReal(b, encoder.FP32, dataFlow)
			var tests []*features.Test
			var cases [][]encodertest.Window
			edges := 0
			for _, test := range flakeBenchSample(b, 50) {
				split, _, err := e.Windows(test)
				check(b, err)
				if windows, ok := encodertest.Windows(test, dataFlow, split); ok {
					tests, cases = append(tests, test), append(cases, windows)
					for _, window := range windows {
						edges += len(window.Flow)
					}
				}
			}
			var want [][]float32
			encodertest.AskTransformers(b, "vectors", cases, &want)
			b.ReportMetric(encodertest.LargestDifference(slices.Concat(embedAll(b, e, tests)...), slices.Concat(want...))*1e6, "millionths-apart")
			b.ReportMetric(float64(len(tests)), "tests")
			b.ReportMetric(float64(edges), "edges")
		})
	}
}

// BenchmarkInt8Cosine compares the precisions on FlakyCat. RoBERTa's vectors share a large
// constant part, so the cosine after removing each precision's mean says more.
func BenchmarkInt8Cosine(b *testing.B) {
	settings := encoder.Settings{CacheDir: *benchmarkCache}
	if settings.CacheDir == "" {
		settings.CacheDir = encodertest.CacheDir(b)
	}
	tests := testsOf(rowsOf(b, "flakycat"))
	exact := embedAll(b, open(b, settings, encoder.Spec{Model: encoder.RoBERTa, Precision: encoder.FP32}), tests)
	quantised := embedAll(b, open(b, settings, encoder.Spec{Model: encoder.RoBERTa, Precision: encoder.Int8}), tests)
	for _, form := range []string{"raw", "centred"} {
		for pooling, start := range map[string]int{"first": 0, "mean": 768} {
			sum, lowest := 0.0, 1.0
			for i := range tests {
				similarity := encodertest.Cosine(exact[i][start:][:768], quantised[i][start:][:768])
				sum, lowest = sum+similarity, min(lowest, similarity)
			}
			b.Logf("%s, %s: average %.4f, lowest %.4f, of %d", pooling, form, sum/float64(len(tests)), lowest, len(tests))
		}
		exact, quantised = centred(exact), centred(quantised)
	}
}

func centred(vectors [][]float32) (shifted [][]float32) {
	mean := make([]float32, len(vectors[0]))
	for _, vector := range vectors {
		for i, v := range vector {
			mean[i] += v / float32(len(vectors))
		}
	}
	for _, vector := range vectors {
		vector = slices.Clone(vector)
		for i := range vector {
			vector[i] -= mean[i]
		}
		shifted = append(shifted, vector)
	}
	return shifted
}

// BenchmarkSpeed gives the encoder and PyTorch the same tests. Loading is timed for neither;
// tokenizing and writing the cache count against the encoder only.
func BenchmarkSpeed(b *testing.B) {
	tests := flakeBenchSample(b, 50)
	for name, spec := range map[string]encoder.Spec{"int8": {Precision: encoder.Int8}, "int8-flow": {Precision: encoder.Int8, DataFlow: true}, "fp32": {Precision: encoder.FP32}} {
		b.Run(name, func(b *testing.B) {
			e := openReal(b, spec.Precision, spec.DataFlow)
			check(b, e.Load())
			b.ResetTimer()
			before := processorTime(b)
			embedAll(b, e, tests)
			b.ReportMetric(float64(len(tests))/(processorTime(b)-before).Seconds(), "tests/cpu-s")
			b.ReportMetric(float64(len(tests))/b.Elapsed().Seconds(), "tests/s")
		})
	}
	e := openReal(b, encoder.Int8, false)
	var sequences [][]int64
	for _, test := range tests {
		_, ids, err := e.Windows(test)
		check(b, err)
		sequences = append(sequences, ids...)
	}
	for name, job := range map[string]string{"pytorch": "speed", "pytorch-padded": "padded-speed"} {
		b.Run(name, func(b *testing.B) {
			var result struct {
				Seconds map[string][2]float64 // Wall and processor time, by the way of using the cores.
				PeakKiB float64               `json:"peak_kib"`
			}
			encodertest.AskTransformers(b, job, sequences, &result)
			for way, seconds := range result.Seconds {
				b.ReportMetric(float64(len(tests))/seconds[0], way+"-tests/s")
				b.ReportMetric(float64(len(tests))/seconds[1], way+"-tests/cpu-s")
			}
			b.ReportMetric(result.PeakKiB/1024, "peak-MiB")
			b.ReportMetric(float64(len(slices.Concat(sequences...)))/float64(len(tests)), "subwords/test")
		})
	}
}

func processorTime(b *testing.B) time.Duration {
	b.Helper()
	var usage syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
