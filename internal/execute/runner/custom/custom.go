// Package custom runs tests with a command that the user gives.
package custom

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/kballard/go-shellquote"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

var (
	namePlaceholder = regexp.MustCompile(`\{(?:id|test|class|name|method|file)\}`)
	shellName       = regexp.MustCompile(`(?i)^(?:(?:ba|da|z|k|a|fi|c|tc)?sh|cmd|powershell|pwsh)(?:\.exe)?$`)
	scriptFlag      = regexp.MustCompile(`(?i)^(?:-[a-z]*c|/c|/k|-command)$`)
)

// Command is the Finder, the Runner and the Suite of a custom command.
type Command struct {
	runner.Setup
	words []string
	// reports is a pattern for the report files, when the command has no {report}.
	reports    string
	files      map[string]string
	hasLocales bool
}

// New splits a command line as a shell would, but no shell ever runs it.
func New(setup runner.Setup, line, reports string) (*Command, error) {
	words, err := shellquote.Split(line)
	if err != nil || len(words) == 0 {
		return nil, fmt.Errorf("cannot split the command %q into words: check its quotes", line)
	}
	if reports != "" && !doublestar.ValidatePathPattern(reports) {
		return nil, fmt.Errorf("%q is not a valid pattern for reports", reports)
	}
	if slices.ContainsFunc(words, func(word string) bool { return slices.Contains([]string{"&&", "||", "|", ";", ">", "2>&1"}, word) }) {
		return nil, errors.New("the command is not run by a shell, so it cannot chain or redirect: put that in a script")
	}
	if namesReachShell(words) {
		return nil, errors.New(`a test's name must not be part of a shell's script: use "$NEUROFLAKE_TEST_ID" there, or pass {id} as an argument after it`)
	}
	return &Command{Setup: setup, words: append(words, setup.Args...), reports: reports, files: map[string]string{}}, nil
}

func namesReachShell(words []string) bool {
	shell := slices.IndexFunc(words, func(word string) bool { return shellName.MatchString(filepath.Base(word)) })
	if shell < 0 {
		return false
	}
	flag := slices.IndexFunc(words[shell:], scriptFlag.MatchString)
	if flag < 0 {
		return false
	}
	script := words[shell+flag+1:]
	if name := strings.ToLower(filepath.Base(words[shell])); !strings.HasPrefix(name, "cmd") && !strings.HasPrefix(name, "p") {
		// A POSIX shell takes one word as its script; those of Windows take all.
		start := max(0, slices.IndexFunc(script, func(word string) bool { return !strings.HasPrefix(word, "-") }))
		script = script[:min(start+1, len(script))]
	}
	return slices.ContainsFunc(script, namePlaceholder.MatchString)
}

// Find implements runner.Finder. Only a run can tell whether the test exists.
func (c *Command) Find(_ context.Context, id, file string) ([]runner.Target, error) {
	c.files[id] = file
	return []runner.Target{{ID: id, File: file, Runner: c}}, nil
}

// Name implements runner.Runner.
func (c *Command) Name() string { return "command" }

// Module implements runner.Runner.
func (c *Command) Module() string { return c.Dir }

// Selector implements runner.Runner.
func (c *Command) Selector(id string) string { return id }

// File implements runner.Suite.
func (c *Command) File(id string) string { return c.files[id] }

// List implements runner.Suite. A command runs the one test that it is given, and knows no others.
func (c *Command) List(context.Context) ([]string, error) { return nil, nil }

// Abilities implements runner.Suite. Runs at once need a report each.
func (c *Command) Abilities() runner.Ability {
	abilities := runner.Zones
	if c.reports == "" {
		abilities |= runner.Concurrent
	}
	if c.hasLocales {
		abilities |= runner.Locales
	}
	return abilities
}

// Build implements runner.Runner.
func (c *Command) Build(ctx context.Context) (runner.Suite, error) {
	c.hasLocales = runner.HasLocales(ctx, c.Host)
	return c, nil
}

func (c *Command) expand(id string, condition runner.Condition, report string) (args, env []string) {
	class, name := "", core.NameOf(id)
	if core.IsID(id) {
		class = core.ContainerOf(id)
	}
	// One pass, so that a name which looks like a placeholder stays as it is.
	replacer := strings.NewReplacer("{id}", id, "{test}", id, "{class}", class, "{name}", name, "{method}", name, "{file}", c.files[id], "{report}", report)
	for _, word := range c.words {
		args = append(args, replacer.Replace(word))
	}
	return args, append(condition.Env(), "NEUROFLAKE_TEST_ID="+id, "NEUROFLAKE_TEST_REPORT="+report)
}

// Command implements runner.Runner.
func (c *Command) Command(id string) string { return c.Quote(runner.Only(id)) }

// Quote implements runner.Quoter.
func (c *Command) Quote(plan runner.Plan) string {
	args, env := c.expand(plan.Tests()[0], plan.Condition, "report.xml")
	return runner.ShellLine(c.Dir, env, args...)
}

// Execute implements runner.Suite, for a plan with one test.
func (c *Command) Execute(ctx context.Context, plan runner.Plan) (result *runner.Result, err error) {
	if len(plan.Tests()) != 1 {
		return nil, runner.Unavailable("a custom command runs one test at a time")
	}
	id, own := plan.Tests()[0], c.Host.Path("report.xml")
	defer os.RemoveAll(own)
	run := func() error {
		args, env := c.expand(id, plan.Condition, own)
		// The command may be silent while it works, so only the whole time is limited.
		exit, err := c.Host.Attend(ctx, proc.Command{Args: args, Dir: c.Dir, Env: env, Limits: proc.Limits{Timeout: plan.Timeout}})
		if err == nil {
			result = read(id, exit, c.freshReports(own))
			plan.Tell(result.Entries...)
			exit.Discard()
		}
		return err
	}
	if c.reports == "" {
		err = run()
	} else {
		err = runner.WithReportsAside(ctx, c.Dir, c.matches, run)
	}
	return result, err
}

func (c *Command) matches() []string {
	if c.reports == "" {
		return nil
	}
	base, pattern := doublestar.SplitPattern(filepath.ToSlash(c.reports))
	if !filepath.IsAbs(base) {
		base = filepath.Join(c.Dir, base)
	}
	names, _ := doublestar.Glob(os.DirFS(base), pattern, doublestar.WithFilesOnly()) // New checked the pattern.
	var paths []string
	for _, name := range names {
		if !strings.HasPrefix(filepath.Base(name), ".neuroflake-") {
			paths = append(paths, filepath.Join(base, name))
		}
	}
	return paths
}

// freshReports reads and removes what the command wrote.
func (c *Command) freshReports(own string) (reports []*testreport.Report) {
	paths := c.matches()
	if info, err := os.Stat(own); err == nil && info.IsDir() {
		runner.Walk(own, func(path string) { paths = append(paths, path) })
	}
	for _, path := range append(paths, own) {
		if report, err := testreport.ReadFile(path); err == nil {
			reports = append(reports, report)
			_ = os.Remove(path) // It is set aside before the next run otherwise.
		}
	}
	return reports
}

func read(id string, exit *proc.Exit, reports []*testreport.Report) *runner.Result {
	result := runner.NewResult(exit)
	if result.Stopped {
		return result
	}
	if len(reports) == 0 {
		printed, err := testreport.ReadFile(exit.Output)
		if err != nil {
			result.Problem = fmt.Sprintf("the command exited with %d and wrote no readable report; give it {report}, or name its reports with --report: %s", exit.Code, runner.Complaint(exit))
			return result
		}
		reports = append(reports, printed)
	}
	for _, report := range reports {
		result.AddReport(report)
	}
	if !core.IsID(id) {
		adoptBareName(result, id)
	}
	if exit.Code != 0 && result.Outcome(id, 0).Status == core.Passed &&
		!slices.ContainsFunc(result.Entries, func(e runner.Entry) bool { return e.Status == core.Failed }) {
		result.Entries = nil
		result.Problem = fmt.Sprintf("it passed, but the command exited with %d: %s", exit.Code, runner.Complaint(exit))
	}
	return result
}

// adoptBareName lets an id without a class stand for the one test of that name.
func adoptBareName(result *runner.Result, name string) {
	named := ""
	for _, entry := range result.Entries {
		if core.NameOf(entry.ID) == name {
			if named != "" && named != entry.ID {
				result.Problem = fmt.Sprintf("both %s and %s have this name; use a whole id", named, entry.ID)
				return
			}
			named = entry.ID
		}
	}
	for i, entry := range result.Entries {
		if entry.ID == named {
			result.Entries[i].ID = name
		}
	}
}
