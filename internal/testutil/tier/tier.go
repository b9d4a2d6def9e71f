// Package tier splits the tests in two. The first tier needs only Go, a C compiler and git.
// The second drives real runners, browsers and models, and runs when NEUROFLAKE_TEST_ALL is set.
package tier

import (
	"os"
	"os/exec"
	"testing"
)

// Second skips a test outside the second tier. Inside it, a missing program is a failure, never a skip.
func Second(t testing.TB, programs ...string) {
	t.Helper()
	if os.Getenv("NEUROFLAKE_TEST_ALL") == "" {
		t.Skip("second tier: run scripts/test")
	}
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Fatal(err)
		}
	}
}

// Long skips a test unless NEUROFLAKE_TEST_LONG is set. It is for the few that take minutes, and whose code shorter tests run too.
func Long(t testing.TB) {
	t.Helper()
	if os.Getenv("NEUROFLAKE_TEST_LONG") == "" {
		t.Skip("a long test: run scripts/test --long")
	}
}
