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

// BenchmarkNesting nests Java and XML to just within their limits, and a hundred times deeper.
func BenchmarkNesting(b *testing.B) {
	program := command(b)
	for _, c := range []struct {
		name, file, command, before, open, shut, after string
		depth                                          int
	}{
		{"java-parentheses", "ATest.java", "scan", "class ATest { @Test void a() { assertTrue(", "(!", ")", "); } }", 2400},
		{"java-blocks", "ATest.java", "scan", "class ATest { @Test void a() { ", "if (b()) { c(); ", "}", " } }", 2400},
		{"java-lambdas", "ATest.java", "scan", "class ATest { @Test void a() { ", "run(() -> ", ")", "; } }", 1600},
		{"xml", "report.xml", "ingest", "", "<testsuite>", "</testsuite>", "", 199},
	} {
		for depth, want := range map[int]string{c.depth: accepted, 100 * c.depth: "limit of"} {
			b.Run(fmt.Sprint(c.name, "/", depth), func(b *testing.B) {
				path, core := filepath.Join(b.TempDir(), c.file), map[bool]string{true: "x()"}[strings.HasSuffix(c.shut, ")")]
				check(b, os.WriteFile(path, []byte(c.before+strings.Repeat(c.open, depth)+core+strings.Repeat(c.shut, depth)+c.after), 0o644))
				capped(b, program, []string{c.command, path}, want)
			})
		}
	}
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
