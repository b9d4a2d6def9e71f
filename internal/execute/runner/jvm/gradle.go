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

//go:embed rerun.init.gradle
var initScript string

type gradle struct {
	runner.Setup
	root, module, task string
	forksEachClass     bool
}

// gradlePlan tells the init script what to do.
type gradlePlan struct {
	Module           string   `json:"module"`
	Task             string   `json:"task"`
	Events           string   `json:"events"`
	BuildOnly        bool     `json:"buildOnly"`
	Separately       bool     `json:"separately"`
	Without          []string `json:"without"`
	Agent            string   `json:"agent"`
	UnpinnedLanguage string   `json:"unpinnedLanguage"`
	Fetch            []string `json:"fetch"`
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

// call runs the task under the init script, and fills in the plan's file of events.
func (g *gradle) call(ctx context.Context, plan *gradlePlan, r runner.Request) (*proc.Exit, error) {
	plan.Module, plan.Task, plan.Events = g.module, g.task, g.Host.Path("events")
	flags, err := scriptFlags(g.Host, initScript, plan)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(plan.Events + ".binary")
	args := g.line(append(g.selection(r), flags...)...)
	r.Announce()
	return g.Host.Run(ctx, proc.Command{Args: args, Dir: g.root, Env: r.Env(), Limits: r.Limits, Progress: plan.Events})
}

func (g *gradle) Build(ctx context.Context) error {
	plan := &gradlePlan{BuildOnly: true}
	exit, err := g.call(ctx, plan, runner.Request{Company: runner.InSuite})
	if err == nil && !exit.OK() {
		return buildFailure(g.line(), g.root, exit, gradleStarted, gradleComplaint(exit))
	}
	g.forksEachClass = runner.Exists(plan.Events+".forks", "")
	return err
}

func (g *gradle) Selector(id string) string {
	class, method := core.SplitID(id)
	return strings.TrimSuffix(class+"."+method, ".")
}

func (g *gradle) selection(r runner.Request) []string {
	var flags []string
	switch r.Company {
	case runner.InSuite:
	case runner.InClass:
		flags = []string{"--tests", topClass(r.ID)}
		if topClass(r.ID) != core.ContainerOf(r.ID) {
			flags = append(flags, "--tests", core.ContainerOf(r.ID))
		}
	default:
		for _, id := range append([]string{r.ID}, r.Batch...) {
			flags = append(flags, "--tests", g.Selector(id))
		}
	}
	return flags
}

func (g *gradle) Command(r runner.Request) string {
	if len(r.Without) > 0 {
		return ""
	}
	return runner.ShellLine(g.root, r.Env(), g.line(append([]string{"--rerun"}, g.selection(r)...)...)...)
}

func (g *gradle) Run(ctx context.Context, r runner.Request) (*runner.Result, error) {
	plan := &gradlePlan{Separately: len(r.Batch) > 0}
	for _, id := range r.Without {
		plan.Without = append(plan.Without, g.Selector(id))
	}
	exit, err := g.call(ctx, plan, r)
	if err != nil {
		return nil, err
	}
	skipped := strings.Contains(exit.Tail(1<<20), ":"+g.task+" SKIPPED")
	result := runner.ReadEvents(plan.Events, exit)
	if skipped && len(result.Entries) == 0 {
		result.Problem = "skipped: the build skips the task " + g.task
	}
	return result, nil
}

func (g *gradle) runTests(ctx context.Context, ids []string, limits proc.Limits) (*runner.Result, error) {
	return g.Run(ctx, runner.Request{ID: ids[0], Batch: ids[1:], Limits: limits})
}
