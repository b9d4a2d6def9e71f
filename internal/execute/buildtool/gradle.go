package buildtool

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/execute/runner/jvm"
	"neuroflake/internal/track/testreport"
)

// gradle is not told to ignore failures: it would then take a failed task for up to date, also in other
// people's builds through a shared cache. The tasks after a failed one run in a call that excludes it.
type gradle struct {
	command
	parsed    arguments
	publishes string
	// tasks has the Test tasks that were reached, by the folder of their reports.
	tasks map[string]gradleTask
	// excluded has the tasks that failed because their tests did.
	excluded []string
	// isSelective is false once a task has stopped at its first failure.
	isSelective bool
}

// gradleTask is what our script notes of a Test task.
type gradleTask struct {
	Task, Reports string
	Outputs       []string
	FailFast      bool
}

var (
	gradleValued = among("-p --project-dir -c --settings-file -b --build-file -g --gradle-user-home -I --init-script -x --exclude-task -D --system-prop " +
		"-P --project-prop --tests --max-workers --console --warning-mode --include-build --project-cache-dir --priority -F --dependency-verification " +
		"--configuration-cache-problems")
	gradlePublishing = regexp.MustCompile(`(?:^|:)(?:publish|deploy|release|upload|jib$|bootBuildImage)|Publish|Push|Deploy`)
	gradleClean      = regexp.MustCompile(`(?:^|:)clean(?:$|[A-Z])`)
	gradleReplayed   = regexp.MustCompile(`(?m)^> Task (\S+) (?:UP-TO-DATE|FROM-CACHE)\s*$`)
)

func newGradle(c command) *gradle {
	g := &gradle{command: c, parsed: parseArguments(c.args, gradleValued), tasks: map[string]gradleTask{}, isSelective: true}
	g.publishes = g.parsed.operand(gradlePublishing.MatchString)
	return g
}

func (g *gradle) Whole() (*Call, error) {
	g.excluded = nil
	return g.call(plan{KeepGoing: g.KeepGoing}, g.parsed)
}

func (g *gradle) Rest() (*Call, error) {
	if len(g.excluded) == 0 || !g.isSelective || g.wrapped {
		return nil, nil
	}
	var flags []string
	for _, task := range g.excluded {
		flags = append(flags, "-x", task)
	}
	kept := g.parsed.without("--rerun-tasks").drop(func(a argument) bool { return a.isOperand() && gradleClean.MatchString(a.value) })
	return g.call(plan{KeepGoing: g.KeepGoing}, kept, flags...)
}

func (g *gradle) Retry(tests []Test) (*Call, error) {
	only := map[string][]string{}
	var outputs []string
	for _, test := range tests {
		task, known := g.tasks[filepath.Dir(test.Report)]
		if !known {
			return nil, nil
		}
		class, method := jvmTarget(test)
		only[task.Task], outputs = append(only[task.Task], strings.TrimSuffix(class+"."+method, ".")), append(outputs, task.Outputs...)
	}
	// The options of a task go with it.
	kept := g.parsed.drop(argument.isOperand).without("--tests --fail-fast --rerun --rerun-tasks --scan")
	call, err := g.call(plan{KeepGoing: true, Only: only}, kept, slices.Sorted(maps.Keys(only))...)
	if err == nil {
		outputs = sortedSet(outputs)
		call.Aside = slices.DeleteFunc(slices.Clone(outputs), func(path string) bool {
			return slices.ContainsFunc(outputs, func(outer string) bool { return outer != path && runner.Holds(outer, path) })
		})
	}
	return call, err
}

func (g *gradle) call(plan plan, parsed arguments, more ...string) (*Call, error) {
	s, err := g.newScratch(plan)
	if err != nil {
		return nil, err
	}
	text, err := hooks.ReadFile("hooks/build.init.gradle")
	if err != nil {
		return nil, err
	}
	script, err := jvm.InitScript(g.Host, string(text))
	flags := []string{"--init-script", script}
	if plan.KeepGoing {
		parsed = parsed.without("--fail-fast")
	}
	if plan.KeepGoing && g.publishes == "" && !parsed.has("--continue --no-continue") {
		flags = append(flags, "--continue")
	}
	w := &watcher{places: func() []string { return expand(g.Reports) }}
	return &Call{Args: slices.Concat(g.program, parsed.words(), more, flags), Env: []string{s.variable()}, StderrLast: true, Watch: w.start, Read: func(_ context.Context, exit *proc.Exit) *Results {
		r := g.read(s, exit, w)
		if plan.Only == nil {
			g.checkEnd(r, exit)
		}
		return r
	}}, err
}

// read takes all the reports of the tasks that were reached. Gradle removes stale ones, and vouches for those that it replays.
func (g *gradle) read(s scratch, exit *proc.Exit, others *watcher) *Results {
	r, replayed := &Results{}, map[string]bool{}
	for _, match := range gradleReplayed.FindAllStringSubmatch(testreport.StripColours(logOf(exit)), -1) {
		replayed[match[1]] = true
	}
	var folders []string
	for _, path := range s.results(".json") {
		var task gradleTask
		text, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(text, &task)
		}
		if err != nil {
			r.Faults = append(r.Faults, "cannot read Gradle's account of a task: "+err.Error())
		} else if folder := filepath.FromSlash(runner.Relative(task.Reports)); isFolder(folder) {
			g.tasks[folder], folders = task, append(folders, folder)
		}
	}
	r.read(testreport.Find(sortedSet(folders)))
	for _, report := range r.Reports {
		for _, test := range report.Tests {
			test.Cached = replayed[g.tasks[filepath.Dir(report.Path)].Task]
		}
	}
	others.collect(r)
	r.readLog(exit)
	return r
}

func (g *gradle) checkEnd(r *Results, exit *proc.Exit) {
	if exit.Code != 0 && r.Log != nil && len(r.Log.Steps) > 0 {
		r.Unfinished = "Gradle leaves out the tasks that depend on " + r.Log.Steps[0].Name
		for _, step := range r.Log.Steps {
			g.isSelective = g.isSelective && !slices.Contains(g.excluded, step.Name)
			g.excluded = append(g.excluded, step.Name)
		}
	}
	for _, test := range r.failed() {
		if task := g.tasks[filepath.Dir(test.Report)]; task.FailFast {
			r.Unfinished, g.isSelective = task.Task+" stops at its first failed test", false
		}
	}
}
