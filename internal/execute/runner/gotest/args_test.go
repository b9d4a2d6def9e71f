package gotest

import (
	"fmt"
	"strings"
	"testing"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

func TestArgumentsAreSorted(t *testing.T) {
	t.Parallel()
	got := sortArguments(strings.Fields("-race -short -tags short -cpu 4 --timeout=1m -v -count 3 -run A -test.skip=B -args -update"))
	if fmt.Sprint(got) != "{[-race -tags short] [-test.short -test.cpu=4 -test.timeout=1m -update] A B}" {
		t.Error(got)
	}
}

func FuzzTranscript(f *testing.F) {
	f.Add("\x16=== RUN   TestA\n\x16=== RUN   TestA/b\nboom\x16--- FAIL: TestA/b (0.00s)\n\x16--- FAIL: TestA (0.01s)\npanic: x\n", 2)
	f.Fuzz(func(t *testing.T, output string, code int) {
		transcript := newTranscript("p", runner.Only("p#TestA/b"), false)
		for line := range strings.SplitSeq(output, "\n") {
			transcript.read([]byte(line))
		}
		summary := transcript.result(&proc.Exit{Code: code}).Outcome("p#TestA", 0)
		if summary.Status == core.Passed && !strings.Contains(output, "--- PASS: TestA ") || summary.Status == core.Failed && summary.Failure == nil {
			t.Errorf("%+v", summary)
		}
	})
}
