package benchmark

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"neuroflake/internal/predict/scan"
	"neuroflake/internal/project/sourcetree"
)

// BenchmarkSecondScan times a scan after one file was edited, in the made-up suite of 20,000 tests and in each of TREES.
// It fails if that differs from a scan without the cache. The files are drawn at random, and put back afterwards.
func BenchmarkSecondScan(b *testing.B) {
	program := command(b)
	for _, tree := range append([]string{""}, filepath.SplitList(os.Getenv("TREES"))...) {
		b.Run(filepath.Base(tree), func(b *testing.B) {
			paths := strings.Split(tree, "+")
			if tree == "" {
				paths[0] = copies(b, 20_000, 25)
			}
			b.Setenv("NEUROFLAKE_CACHE_DIR", b.TempDir())
			first, _ := scanOutput(b, program, paths)
			tests, others := splitSources(b, first, paths)
			b.Run("test", func(b *testing.B) { editAndScan(b, program, paths, tests) })
			b.Run("other", func(b *testing.B) { editAndScan(b, program, paths, others) })
		})
	}
}

func scanOutput(b *testing.B, program string, args []string) ([]byte, cost) {
	file := filepath.Join(b.TempDir(), "scan.json")
	out, err := os.Create(file)
	check(b, err)
	defer out.Close()
	cmd := exec.Command(program, slices.Concat([]string{"scan", "--format", "json", "--no-history"}, args)...)
	cmd.Stdout = out
	used, err := measure(cmd)
	check(b, err)
	text, err := os.ReadFile(file)
	check(b, err)
	return text, used
}

func splitSources(b *testing.B, scanned []byte, paths []string) (tests, others []string) {
	var document scan.Document
	check(b, json.Unmarshal(scanned, &document))
	hasTests := map[string]bool{}
	for i := range document.Tests {
		hasTests[document.Tests[i].File] = true
	}
	input, err := scan.Find(b.Context(), paths, nil, sourcetree.Options{})
	check(b, err)
	for _, source := range input.Sources {
		if hasTests[source.Path] {
			tests = append(tests, source.Path)
		} else {
			others = append(others, source.Path)
		}
	}
	b.Logf("%d tests in %d files, and %d other files", len(document.Tests), len(tests), len(others))
	return tests, others
}

// edited moves every line down, and in Java adds a method too.
func edited(path string, text []byte) []byte {
	if end := bytes.LastIndexByte(text, '}'); end >= 0 && strings.HasSuffix(path, ".java") {
		text = slices.Concat(text[:end], []byte("@Test public void addedLater() throws Exception { Thread.sleep(5); assertTrue(isDone()); }\n"), text[end:])
	}
	return append([]byte("\n"), text...)
}

func editAndScan(b *testing.B, program string, paths, files []string) {
	random := rand.New(rand.NewPCG(1, 1))
	var warm, cold, cpu []time.Duration
	for b.Loop() {
		path := files[random.IntN(len(files))]
		original, err := os.ReadFile(path)
		check(b, err)
		scanOutput(b, program, paths) // The edit before may have been saved.
		check(b, os.WriteFile(path, edited(path, original), 0o644))
		got, used := scanOutput(b, program, paths)
		want, whole := scanOutput(b, program, append([]string{"--no-cache"}, paths...))
		check(b, os.WriteFile(path, original, 0o644))
		if !bytes.Equal(got, want) {
			check(b, fmt.Errorf("after an edit of %s, the cache changes the result", path))
		}
		warm, cold, cpu = append(warm, used.wall), append(cold, whole.wall), append(cpu, used.cpu)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(quantile(warm, 0.5), "median-ms")
	b.ReportMetric(quantile(warm, 1), "worst-ms")
	b.ReportMetric(quantile(cpu, 0.5), "cpu-ms")
	b.ReportMetric(quantile(cold, 0.5), "cold-ms")
}
