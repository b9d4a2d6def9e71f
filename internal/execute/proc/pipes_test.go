//go:build unix

package proc

import (
	"io"
	"os"
	"strings"
	"testing"
	"time"
)

// slowReader stands for a stream whose copying falls behind, as on a busy machine.
type slowReader struct{}

func (slowReader) Write(chunk []byte) (int, error) {
	time.Sleep(50 * time.Millisecond)
	return len(chunk), nil
}

func TestTheSummaryFollowsWhatTheOtherStreamHadSaid(t *testing.T) {
	t.Parallel()
	host, err := NewHost()
	if err != nil {
		t.Fatal(err)
	}
	defer host.Close(t.Context())
	for _, r := range []Relayed{
		{Args: []string{"sh", "-c", "echo task; sleep 0.01; echo failed; echo summary >&2"}, Stdout: slowReader{}, Stderr: io.Discard, EndsOnStderr: true},
		{Args: []string{"sh", "-c", "echo failed >&2; sleep 0.05; echo task; sleep 0.05; echo summary >&2"}, Stdout: io.Discard, Stderr: io.Discard, StderrLast: true},
		{Args: []string{"sh", "-c", "echo task >&2; sleep 0.01; echo failed >&2; echo summary"}, Stdout: io.Discard, Stderr: slowReader{}},
	} {
		exit, err := host.Relay(t.Context(), r)
		if err != nil {
			t.Fatal(err)
		}
		if log, _ := os.ReadFile(exit.Output); strings.Join(strings.Fields(string(log)), " ") != "task failed summary" {
			t.Errorf("%s: the log is %q", r.Args[2], log)
		}
	}
}
