//go:build linux

// Command history times the neuroflake on PATH as it records and ranks made-up results. It needs Linux.
// It uses the history that NEUROFLAKE_HISTORY names, or else a file in FOLDER.
//
//	history ingest FOLDER TESTS TESTS_PER_REPORT   a million results, as JUnit XML
//	history fill FOLDER                            20 million results of 100,000 tests
//	history rank FOLDER                            questions about what the history holds
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "history:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 4 && args[0] == "ingest":
		return ingest(args[1], args[2], args[3])
	case len(args) == 2 && args[0] == "fill":
		return fill(args[1])
	case len(args) == 2 && args[0] == "rank":
		return rank(args[1])
	}
	return errors.New("usage: history ingest FOLDER TESTS TESTS_PER_REPORT | fill FOLDER | rank FOLDER")
}

// rank gives the median of three runs of each question.
func rank(folder string) error {
	for _, question := range []string{"history --sort rate --top 50", "history", "history --branch main --since 30d", "history --format html",
		"history " + classOf(54_321)} {
		runs := make([]usage, 3)
		for i := range runs {
			if err := runs[i].run(folder, strings.Fields(question)...); err != nil {
				return err
			}
		}
		slices.SortFunc(runs, func(a, b usage) int { return int(a.wall - b.wall) })
		fmt.Printf("%s: %s\n", question, runs[1])
	}
	return nil
}

// usage sums the times of commands, and keeps their peak memory.
type usage struct {
	wall, cpu time.Duration
	peakKiB   int64
}

func (u *usage) run(folder string, args ...string) error {
	cmd := exec.Command("neuroflake", args...)
	cmd.Dir, cmd.Stderr = folder, os.Stderr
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
