package benchmark

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"
)

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// command returns the program that the variable COMMAND names, or else builds it.
func command(b *testing.B) string {
	if path := os.Getenv("COMMAND"); path != "" {
		return path
	}
	path := filepath.Join(b.TempDir(), "neuroflake")
	if out, err := exec.Command("go", "build", "-o", path, "neuroflake/cmd/neuroflake").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return path
}

type cost struct {
	wall, cpu time.Duration
	peakMB    float64
}

// scanCost runs a whole scan, which writes its JSON to the null device.
func scanCost(b *testing.B, program string, paths ...string) cost {
	used, err := measure(exec.Command(program, append([]string{"scan", "--format", "json", "--no-history", "--no-cache"}, paths...)...))
	check(b, err)
	return used
}

func measure(cmd *exec.Cmd) (cost, error) {
	began := time.Now()
	err := cmd.Run()
	if cmd.ProcessState == nil {
		return cost{}, err
	}
	usage := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	return cost{time.Since(began), cpuTime(usage), float64(usage.Maxrss) * 1024 / 1e6}, err
}

func cpuTime(usage *syscall.Rusage) time.Duration {
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func ownCPU(b *testing.B) time.Duration {
	var usage syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return cpuTime(&usage)
}

// quantile returns milliseconds.
func quantile(times []time.Duration, q float64) float64 {
	slices.Sort(times)
	return times[int(q*float64(len(times)-1))].Seconds() * 1000
}
