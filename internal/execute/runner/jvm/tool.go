package jvm

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

// noWrapperVariable, when set, chooses the installed mvn or gradle over a project's wrapper.
const noWrapperVariable = "NEUROFLAKE_NO_WRAPPER"

// These match any output of the tool itself, as against that of a wrapper which could not start it.
var (
	mavenStarted  = regexp.MustCompile(`(?m)^\S*\[(?:\S*INFO|\S*ERROR|\S*WARNING)\S*\] `)
	gradleStarted = regexp.MustCompile(`(?m)^(?:FAILURE: |BUILD |> Task )`)
)

// buildFailure explains a call that failed. A broken wrapper is no fault of the project's code, so it is no Unavailable.
func buildFailure(args []string, dir string, exit *proc.Exit, started *regexp.Regexp, complaint string) error {
	wrapper := slices.IndexFunc(args[:2], func(arg string) bool {
		return strings.HasPrefix(filepath.Base(arg), "mvnw") || strings.HasPrefix(filepath.Base(arg), "gradlew")
	})
	if wrapper >= 0 && exit.Stopped == "" && !started.MatchString(exit.Tail(256<<10)) {
		return fmt.Errorf("the wrapper %s does not start: %s; repair it, or set %s=1 to use the installed tool",
			runner.Relative(filepath.Join(dir, args[wrapper])), strings.TrimSuffix(complaint, "."), noWrapperVariable)
	}
	return runner.Unavailable("not compiled: " + complaint)
}

// toolCommand prefers a project's wrapper to the installed tool.
func toolCommand(dir, wrapper, windowsEnding, installed string) []string {
	if runtime.GOOS == "windows" {
		wrapper += windowsEnding
	}
	home := runner.Above(dir, wrapper)
	if home == "" || os.Getenv(noWrapperVariable) != "" {
		return []string{installed}
	}
	path := runner.Within(dir, filepath.Join(home, wrapper))
	if runtime.GOOS == "windows" {
		return []string{filepath.Join(dir, path)}
	}
	if !strings.Contains(path, "/") {
		path = "./" + path
	}
	if info, err := os.Stat(filepath.Join(home, wrapper)); err == nil && info.Mode()&0o111 == 0 {
		// Archives lose the execute bit. The arguments remain arguments, and are not parsed.
		return []string{"sh", path}
	}
	return []string{path}
}
