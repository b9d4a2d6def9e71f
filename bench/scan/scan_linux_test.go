package benchmark

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/kotlin"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"neuroflake/internal/predict/scan"
	"neuroflake/internal/project/sourcetree"
)

const example = "../../examples/shop"

// BenchmarkTrees measures each folder in the variable TREES, which is a list like PATH. Folders joined by + are scanned together.
func BenchmarkTrees(b *testing.B) {
	trees := filepath.SplitList(os.Getenv("TREES"))
	if len(trees) == 0 {
		b.Skip("set TREES to some checkouts")
	}
	program := command(b)
	for _, tree := range trees {
		b.Run(filepath.Base(tree), func(b *testing.B) { compareWithParse(b, program, strings.Split(tree, "+")...) })
	}
}

// BenchmarkGrowth scans ever more copies of the example project, with 50 tests in each test class.
func BenchmarkGrowth(b *testing.B) {
	program := command(b)
	for _, tests := range []int{12_500, 25_000, 50_000, 100_000} {
		b.Run(fmt.Sprint(tests), func(b *testing.B) { compareWithParse(b, program, copies(b, tests, 25)) })
	}
}

// BenchmarkSmallFiles has 100,000 tests in as many files, half of them tests and half the code under test.
func BenchmarkSmallFiles(b *testing.B) { compareWithParse(b, command(b), copies(b, 100_000, 1)) }

// BenchmarkOneFile times whole processes on the file in the variable FILE, or on one of the example's.
func BenchmarkOneFile(b *testing.B) {
	program, file := command(b), os.Getenv("FILE")
	if file == "" {
		file = example + "/src/test/java/com/example/shop/StockTest.java"
	}
	var times []time.Duration
	for b.Loop() {
		times = append(times, scanCost(b, program, file).wall)
	}
	b.ReportMetric(quantile(times, 0.5), "median-ms")
	b.ReportMetric(quantile(times, 0.95), "p95-ms")
}

func compareWithParse(b *testing.B, program string, trees ...string) {
	input, err := scan.Find(b.Context(), trees, nil, sourcetree.Options{})
	check(b, err)
	var scanCPU, parseCPU time.Duration
	var peakMB float64
	var lines int
	for b.Loop() {
		whole := scanCost(b, program, trees...)
		bare, counted := bareParse(b, input.Sources)
		scanCPU, parseCPU, peakMB, lines = scanCPU+whole.cpu, parseCPU+bare, max(peakMB, whole.peakMB), counted
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(lines), "lines")
	b.ReportMetric(scanCPU.Seconds()/float64(b.N), "scan-cpu-s")
	b.ReportMetric(parseCPU.Seconds()/float64(b.N), "parse-cpu-s")
	b.ReportMetric(scanCPU.Seconds()/parseCPU.Seconds(), "times-parse")
	b.ReportMetric(peakMB, "peak-MB")
}

func grammarOf(path string) *sitter.Language {
	switch filepath.Ext(path) {
	case ".java":
		return java.GetLanguage()
	case ".kt", ".kts":
		return kotlin.GetLanguage()
	case ".py":
		return python.GetLanguage()
	case ".go":
		return golang.GetLanguage()
	case ".ts", ".mts", ".cts":
		return typescript.GetLanguage()
	case ".tsx":
		return tsx.GetLanguage()
	}
	return javascript.GetLanguage()
}

// bareParse reads and parses each file on one thread, and never looks at a tree.
func bareParse(b *testing.B, sources []scan.Source) (cpu time.Duration, lines int) {
	parser := sitter.NewParser()
	defer parser.Close()
	start := ownCPU(b)
	for _, source := range sources {
		text, err := os.ReadFile(source.Path)
		check(b, err)
		parser.SetLanguage(grammarOf(source.Path))
		tree, err := parser.ParseCtx(context.Background(), nil, text)
		check(b, err)
		tree.Close()
		lines += bytes.Count(text, []byte("\n"))
	}
	return ownCPU(b) - start, lines
}

// copies writes the example, with each test repeated, into as many packages as it takes to reach a number of tests.
func copies(b *testing.B, tests, repeats int) string {
	const testsInExample = 10
	input, err := scan.Find(b.Context(), []string{example}, nil, sourcetree.Options{})
	check(b, err)
	root := b.TempDir()
	for _, source := range input.Sources {
		text, err := os.ReadFile(source.Path)
		check(b, err)
		text = repeatTests(text, repeats)
		for i := range tests / repeats / testsInExample {
			name := fmt.Sprint("shop", i)
			path := filepath.Join(root, strings.ReplaceAll(strings.TrimPrefix(source.Path, example), "shop", name))
			check(b, os.MkdirAll(filepath.Dir(path), 0o755))
			check(b, os.WriteFile(path, bytes.ReplaceAll(text, []byte("example.shop"), []byte("example."+name)), 0o644))
		}
	}
	return root
}

func repeatTests(class []byte, repeats int) []byte {
	first, end := bytes.Index(class, []byte("    @Test")), bytes.LastIndexByte(class, '}')
	if first < 0 {
		return class
	}
	repeated := bytes.Clone(class[:first])
	for i := range repeats {
		repeated = append(repeated, bytes.ReplaceAll(class[first:end], []byte("void "), fmt.Appendf(nil, "void case%d", i))...)
	}
	return append(repeated, class[end:]...)
}
