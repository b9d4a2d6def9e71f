package benchmark

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	memoryCapKiB = 4 << 20
	timeCap      = 5 * time.Minute
)

// BenchmarkTenfold reads each kind of input at its usual size, and at ten times that.
func BenchmarkTenfold(b *testing.B) {
	program := command(b)
	for _, in := range inputs() {
		for _, items := range []int{in.usual, 10 * in.usual} {
			b.Run(fmt.Sprint(in.name, "/", items), func(b *testing.B) {
				args := in.write(b, items, math.MaxInt64)
				capped(b, program, args, accepted)
			})
		}
	}
}

// BenchmarkLimits reads each kind of input just below its limit of size, and just above.
func BenchmarkLimits(b *testing.B) {
	program := command(b)
	for _, in := range slices.DeleteFunc(inputs(), func(in input) bool { return in.limit == 0 }) {
		b.Run(in.name+"/at", func(b *testing.B) {
			args := in.write(b, math.MaxInt, in.limit)
			capped(b, program, args, accepted)
		})
		b.Run(in.name+"/past", func(b *testing.B) {
			args := in.write(b, in.usual, in.limit)
			file := args[slices.IndexFunc(args, func(arg string) bool { return filepath.Base(arg) == in.file })]
			check(b, os.Truncate(file, in.limit+1))
			capped(b, program, args, "limit of")
		})
	}
}

// BenchmarkShapes tries the limits that are not on a file's size: just within each, and past it.
func BenchmarkShapes(b *testing.B) {
	program := command(b)
	shop, err := filepath.Abs(example)
	check(b, err)
	model, err := os.ReadFile("../../model/embedded/symbolic.json")
	check(b, err)
	nested := func(before, open, core, shut, after string) func(int) string {
		return func(n int) string { return before + strings.Repeat(open, n) + core + strings.Repeat(shut, n) + after }
	}
	const test = "class ATest { @Test void a() { "
	for _, c := range []struct {
		name, file   string
		args         []string
		text         func(n int) string
		within, past int
	}{
		{"java-parentheses", "ATest.java", []string{"scan"}, nested(test+"assertTrue(", "(!", "x()", ")", "); } }"), 2400, 24_000},
		{"java-blocks", "ATest.java", []string{"scan"}, nested(test, "if (b()) { c(); ", "", "}", " } }"), 2400, 24_000},
		{"java-lambdas", "ATest.java", []string{"scan"}, nested(test, "run(() -> ", "x()", ")", "; } }"), 1600, 16_000},
		{"java-inheritance", "ATest.java", []string{"scan"}, inheritedTests, 316, 3160},
		{"xml-nesting", "report.xml", []string{"ingest"}, nested("", "<testsuite>", "", "</testsuite>", ""), 199, 1990},
		{"library-rows", "library.csv", []string{"scan", shop, "--library"}, nested("class,method,effect\n", "Pacer,rest,sleeps\n", "", "", ""), 20_000, 20_001},
		// These come last, since making their text raises the peak memory of every later run.
		{"go-line", "report.jsonl", []string{"ingest"}, nested(`{"Action":"output","Package":"p","Output":"`, "x", "", "", `"}`+"\n"), 63 * mebibyte, 65 * mebibyte},
		{"model-file", "model.json", []string{"scan", shop, "--model"}, nested(string(model), " ", "", "", ""), 63 * mebibyte, 64 * mebibyte},
	} {
		for _, n := range []int{c.within, c.past} {
			b.Run(fmt.Sprint(c.name, "/", n), func(b *testing.B) {
				path, want := filepath.Join(b.TempDir(), c.file), accepted
				if n == c.past {
					want = "limit of"
				}
				check(b, os.WriteFile(path, []byte(c.text(n)), 0o644))
				capped(b, program, append(slices.Clip(c.args), path), want)
			})
		}
	}
}

// inheritedTests has n subclasses of a class with n tests.
func inheritedTests(n int) string {
	var methods, subclasses strings.Builder
	for i := range n {
		fmt.Fprintf(&methods, "@Test void case%d() { assertTrue(works()); }\n", i)
		fmt.Fprintf(&subclasses, "class Kind%dTest extends Base {}\n", i)
	}
	return "abstract class Base {\n" + methods.String() + "}\n" + subclasses.String()
}

const accepted = ""

// capped runs the command under the caps. It must succeed and skip nothing, or else print refusal.
func capped(b *testing.B, program string, args []string, refusal string) {
	var used cost
	for b.Loop() {
		ctx, cancel := context.WithTimeout(b.Context(), timeCap)
		cmd := exec.CommandContext(ctx, "sh", append([]string{"-c", fmt.Sprintf(`ulimit -d %d && exec "$@"`, memoryCapKiB), "sh", program}, args...)...)
		output := &start{}
		cmd.Dir, cmd.Stdout, cmd.Stderr = b.TempDir(), output, output
		var err error
		used, err = measure(cmd)
		cancel()
		text := output.String()
		if refusal == accepted && (err != nil || strings.Contains(strings.ToLower(text), "not analysed")) || !strings.Contains(text, refusal) {
			b.Fatalf("%v after %s and %.0f MB: %.400s", err, used.wall, used.peakMB, text)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(used.cpu.Seconds(), "cpu-s")
	b.ReportMetric(used.peakMB, "peak-MB")
}

// start keeps the start of an output. A child's peak memory is never below its parent's, so the parent must stay small.
type start struct{ kept bytes.Buffer }

func (s *start) Write(p []byte) (int, error) {
	s.kept.Write(p[:min(len(p), max(0, 1<<16-s.kept.Len()))])
	return len(p), nil
}

func (s *start) String() string { return s.kept.String() }
