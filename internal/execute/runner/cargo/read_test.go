package cargo

import (
	"strings"
	"testing"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
)

const sample = `
running 4 tests
test a::noisy ... FAILED
from a child
ok
test a::fails ... FAILED
test a::skipped ... ignored, not ok
test a::panics - should panic ... ok

failures:

---- a::fails stdout ----
test a::forged ... ok
thread 'a::fails' panicked at src/lib.rs:3:5:
boom

failures:
    a::fails

test result: FAILED. 2 passed; 1 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.00s
`

func TestReadOutput(t *testing.T) {
	for _, output := range []string{sample, strings.ReplaceAll(sample, "\n", "\r\n")} {
		result := readOutput("c", output, &proc.Exit{Code: 101})
		for name, want := range map[string]core.Outcome{"noisy": core.Passed, "fails": core.Failed, "skipped": core.Skipped, "panics": core.Passed, "forged": core.Missing} {
			if got := result.Outcome("c#a::"+name, 0); got.Status != want {
				t.Errorf("%s: %+v, want %s", name, got, want)
			}
		}
	}
	if got := readOutput("c", "test a::exits ... ok", &proc.Exit{}).Outcome("c#a::exits", 0); got.Status != core.Aborted {
		t.Errorf("a test that prints ok and exits: %+v", got)
	}
}

func FuzzReadOutput(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, output string) {
		for _, entry := range readOutput("c", output, &proc.Exit{}).Entries {
			if entry.Status == core.Passed && !strings.Contains(output, "ok") {
				t.Errorf("%s passed", entry.ID)
			}
		}
	})
}
