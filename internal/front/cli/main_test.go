package cli

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"neuroflake/internal/testutil/tier"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"neuroflake": func() { os.Exit(Main()) }})
}

// TestScripts runs testdata/script/*.txtar. Set UPDATE=1 to refresh their golden files.
func TestScripts(t *testing.T) {
	t.Parallel()
	runScripts(t, "testdata/script")
}

func TestScriptsWithRealTools(t *testing.T) {
	t.Parallel()
	tier.Second(t, "sh", "actionlint", "shellcheck", "../../../.tools/pre-commit/bin/pre-commit")
	runScripts(t, "testdata/second-tier")
}

func TestPreCommitBuildsTheHook(t *testing.T) {
	t.Parallel()
	tier.Long(t)
	tier.Second(t, "sh", "../../../.tools/pre-commit/bin/pre-commit")
	runScripts(t, "testdata/long")
}

func TestRunWithRealRunners(t *testing.T) {
	t.Parallel()
	tier.Second(t, "sh", "go", "mvn", "gradle", "cargo", "npm", "../../../.tools/runners/venv/bin/pytest", "cargo-nextest")
	runScripts(t, "testdata/runners")
}

func runScripts(t *testing.T, dir string) {
	repository, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           dir,
		UpdateScripts: os.Getenv("UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPOSITORY", repository)
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("REAL_HOME", os.Getenv("HOME"))
			// The race detector otherwise sleeps for a second at every exit.
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits is the script command `exits CODE PROGRAM ARG...`.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARG...")
	}
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exited, ok := err.(interface{ ExitCode() int })
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exited.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit code %d, want %s", got, args[0])
	}
}
