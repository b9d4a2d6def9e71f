//go:build linux

// Command benchmark writes a million test results as JUnit XML, and times the
// neuroflake on PATH as it ingests and shows them. It needs Linux.
//
//	benchmark FOLDER TESTS TESTS_PER_REPORT
package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const results = 1_000_000

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	var tests, perReport int
	if len(args) == 3 {
		tests, _ = strconv.Atoi(args[1])
		perReport, _ = strconv.Atoi(args[2])
	}
	if tests < 1 || perReport < 1 || results%tests != 0 || tests%perReport != 0 {
		return errors.New("usage: benchmark FOLDER TESTS TESTS_PER_REPORT, each number dividing the one before and a million")
	}
	folder, err := os.MkdirTemp(args[0], "history")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	ingest, random := usage{folder: folder}, rand.New(rand.NewPCG(1, 2))
	for commit := range results / tests {
		for first := 0; first < tests; first += perReport {
			if err := writeReport(filepath.Join(folder, fmt.Sprintf("TEST-%d.xml", first)), first, perReport, random); err != nil {
				return err
			}
		}
		if err := ingest.run("ingest", ".", "--commit", strconv.Itoa(commit)); err != nil {
			return err
		}
	}
	info, err := os.Stat(filepath.Join(folder, ".neuroflake", "history.db"))
	if err != nil {
		return err
	}
	fmt.Printf("ingest: %s; database %.0f MB\n", ingest, float64(info.Size())/1e6)
	for _, format := range []string{"text", "json", "html"} {
		show := usage{folder: folder}
		if err := show.run("history", "--format", format); err != nil {
			return err
		}
		fmt.Printf("history as %s: %s\n", format, show)
	}
	return nil
}

// writeReport fails 1% of the attempts, with a stack trace; half of those pass on a retry.
func writeReport(path string, first, count int, random *rand.Rand) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	trace := strings.Repeat("\n\tat com.example.shop.checkout.Basket.total(Basket.java:120)", 20)
	fmt.Fprintln(out, "<testsuite>")
	for test := first; test < first+count; test++ {
		body := ""
		if draw := random.IntN(200); draw < 2 {
			body = fmt.Sprintf(`<%s type="java.lang.AssertionError" message="expected:&lt;%d&gt; but was:&lt;0&gt;">%s</%[1]s>`, []string{"failure", "flakyFailure"}[draw], test, trace)
		}
		fmt.Fprintf(out, `<testcase classname="com.example.shop.checkout.Basket%dTest" name="keepsTheTotalOfCase%d" time="%.3f">%s</testcase>`+"\n", test/20, test, random.Float64(), body)
	}
	fmt.Fprintln(out, "</testsuite>")
	return errors.Join(out.Flush(), file.Close())
}

// usage sums the times of commands, and keeps their peak memory.
type usage struct {
	folder    string
	wall, cpu time.Duration
	peakKiB   int64
}

func (u *usage) run(args ...string) error {
	cmd := exec.Command("neuroflake", args...)
	cmd.Dir, cmd.Stderr = u.folder, os.Stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return err
	}
	u.wall += time.Since(start)
	u.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	u.peakKiB = max(u.peakKiB, int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)) //nolint:unconvert // It is narrower on 32 bits.
	return nil
}

func (u usage) String() string {
	return fmt.Sprintf("%.2f s (%.2f s of CPU), %.0f MB", u.wall.Seconds(), u.cpu.Seconds(), float64(u.peakKiB)*1024/1e6)
}
