package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/execute/runner/detect"
)

// ReproduceOptions name one trial.
type ReproduceOptions struct {
	Trial experiment.Trial
	// Module is the folder of the test's module.
	Module  string
	Project detect.Options
	// Silence is how long a test may go without a result.
	Silence time.Duration
}

// ReproduceResult is how the test ended.
type ReproduceResult struct {
	Schema  int          `json:"schema"`
	ID      string       `json:"id"`
	Outcome core.Outcome `json:"outcome"`
	// Message and Text are those of a failure.
	Message string `json:"message,omitempty"`
	Text    string `json:"text,omitempty"`
}

// ReproduceLine spells a trial as a call of the reproduce command, for a POSIX shell in the working folder.
func ReproduceLine(project detect.Options, suite runner.Suite, trial experiment.Trial) string {
	args := []string{"neuroflake", "reproduce", trial.Test}
	flag := func(name, value string, isNeeded bool) {
		if isNeeded {
			args = append(args, name, value)
		}
	}
	for _, id := range trial.Before {
		flag("--after", id, true)
	}
	condition, module := experiment.FormatCondition(trial.Condition), runner.Relative(suite.Module())
	flag("--under", condition, condition != "")
	flag("--repeat", strconv.Itoa(trial.Repeat), trial.Repeat > 1)
	flag("--tries", strconv.Itoa(trial.Tries), trial.Tries > 1)
	flag("--module", module, module != ".")
	flag("--runner", project.Runner, project.Runner != "")
	flag("--gradle-task", project.Task, project.Task != "")
	if len(project.Args) > 0 {
		args = slices.Concat(args, []string{"--"}, project.Args)
	}
	return plaintext.Command(args...)
}

// Reproduce runs one test as a trial says. A test that gave neither a pass nor a failure is an error.
func Reproduce(ctx context.Context, options ReproduceOptions) (*ReproduceResult, error) {
	paths, err := huntPaths([]string{options.Module})
	if err != nil {
		return nil, BadInput(err)
	}
	host, err := proc.NewHost()
	if err != nil {
		return nil, err
	}
	defer host.Close(ctx)
	options.Project.Dir = options.Module
	project, err := detect.Open(host, options.Project)
	if err != nil {
		return nil, BadInput(err)
	}
	// With its file, the modules below this one need not be built.
	if targets, err := project.Find(ctx, options.Trial.Test, ""); err == nil && len(targets) == 1 && targets[0].File != "" {
		paths = []string{targets[0].File}
	}
	suites, err := project.Suites(ctx, paths)
	if err != nil {
		return nil, err
	}
	suite, trial, err := suiteOfTrial(ctx, suites, options.Trial)
	if err != nil {
		return nil, err
	}
	if name := experiment.Unsupported(suite, trial.Condition); name != "" {
		return nil, BadInput(fmt.Errorf("%s cannot set the condition %s", suite.Name(), name))
	}
	study := experiment.NewLab(1).Study(suite, experiment.Options{Silence: options.Silence})
	summary := study.Reproduce(ctx, trial)
	result := &ReproduceResult{Schema: 1, ID: trial.Test, Outcome: core.Passed}
	switch {
	case ctx.Err() != nil || study.Err() != nil:
		return nil, cmp.Or(ctx.Err(), study.Err())
	case summary.Status == core.Passed:
	case summary.Failure == nil:
		return nil, fmt.Errorf("%s gave no result: %s", trial.Test, summary.Reason)
	default:
		result.Outcome, result.Message, result.Text = core.Failed, summary.Failure.Headline(), summary.Failure.Text
	}
	return result, nil
}

// suiteOfTrial finds the suite that lists a trial's test, and completes the trial's short names from it.
func suiteOfTrial(ctx context.Context, suites []runner.Suite, trial experiment.Trial) (runner.Suite, experiment.Trial, error) {
	for _, suite := range suites {
		ids, err := suite.List(ctx)
		if err != nil {
			return nil, trial, err
		}
		names := append([]string{trial.Test}, trial.Before...)
		for i := range names {
			if names[i], err = core.CompleteID(names[i], ids); err != nil {
				return nil, trial, BadInput(err)
			}
		}
		unknown := slices.IndexFunc(names, func(id string) bool {
			return !slices.Contains(ids, id) && !slices.Contains(ids, core.SetupID(core.ContainerOf(id)))
		})
		if unknown < 0 {
			trial.Test, trial.Before = names[0], names[1:]
			return suite, trial, nil
		} else if unknown > 0 {
			return nil, trial, BadInput(fmt.Errorf("--after: %s has no test %s", runner.Relative(suite.Module()), names[unknown]))
		}
	}
	return nil, trial, BadInput(fmt.Errorf("no test %s here; --module names its module's folder", trial.Test))
}
