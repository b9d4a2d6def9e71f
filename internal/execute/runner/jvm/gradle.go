package jvm

import (
	"cmp"
	"context"
	_ "embed" // For the init script.
	"os"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

//go:embed run.init.gradle
var runScript string

// gradle runs the tests of one task under Gradle itself.
type gradle struct {
	runner.Setup
	root, module, task string
}

func newGradle(setup runner.Setup, module, task string) *gradle {
	return &gradle{Setup: setup, root: gradleRoot(module), module: module, task: task}
}

func gradleRoot(module string) string {
	return cmp.Or(runner.Above(module, "settings.gradle", "settings.gradle.kts"), module)
}

func (g *gradle) Name() string   { return "gradle" }
func (g *gradle) Module() string { return g.module }

func (g *gradle) line(flags ...string) []string {
	args := toolCommand(g.root, "gradlew", ".bat", "gradle")
	if g.module != g.root {
		args = append(args, "-p", runner.Within(g.root, g.module))
	}
	return slices.Concat(args, []string{g.task}, flags, g.Args)
}

func (g *gradle) Selector(id string) string {
	class, method := core.SplitID(id)
	return strings.TrimSuffix(class+"."+method, ".")
}

func (g *gradle) Command(id string) string {
	return runner.ShellLine(g.root, nil, g.line("--rerun", "--tests", g.Selector(id))...)
}

func (g *gradle) runTests(ctx context.Context, ids []string, _ func(string) string, limits proc.Limits) (*runner.Result, error) {
	events := g.Host.Path("events")
	flags, err := scriptFlags(g.Host, runScript, map[string]string{"module": g.module, "task": g.task, "events": events})
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(events + ".binary")
	var filters []string
	for _, id := range ids {
		filters = append(filters, "--tests", g.Selector(id))
	}
	result, exit, err := runner.FollowEvents(ctx, g.Host, proc.Command{Args: g.line(append(filters, flags...)...), Dir: g.root, Limits: limits, Progress: events}, nil)
	if err != nil {
		return nil, err
	}
	defer exit.Discard()
	if len(result.Entries) == 0 && strings.Contains(exit.Tail(1<<20), ":"+g.task+" SKIPPED") {
		result.Problem = "skipped: the build skips the task " + g.task
	}
	return result, nil
}
