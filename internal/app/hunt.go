package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/execute/hunt"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/execute/runner/detect"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/testreport"
)

// huntChangedRepeats is how often a change's tests are run again with nothing changed: ten passes rule out a failure rate above a quarter.
const huntChangedRepeats = 10

// HuntOptions say which tests to hunt among, and how hard.
type HuntOptions struct {
	// Paths are files and folders of tests. Without any, it is the working folder.
	Paths   []string
	Project detect.Options
	// Budget covers everything, the build included. Silence is how long a test may go without a result.
	Budget, Silence time.Duration
	// Causes picks the experiments. Nil picks all.
	Causes []core.Cause
	// Changed is a git ref. Only the tests that were added or affected since leaving it get a verdict.
	Changed string
	Shard   *scan.Shard
	// Only, if set, picks the tests that get a verdict.
	Only func(id string) bool
	// Jobs is the most processes at once, or 0 for one on each core.
	Jobs, Seed int
	Thorough   bool
	// Labels is a file to write training rows to, or empty.
	Labels  string
	History HistorySource

	Warn      Warn
	Progress  func(activity string, done, total int)
	OnFinding func(experiment.Finding)
}

// Hunt builds a project, proves which of its tests are flaky and why, and records that.
// When only some modules can be built or run, the error comes with a report on the others.
func Hunt(ctx context.Context, options HuntOptions) (*hunt.Report, error) {
	started := time.Now()
	paths, err := huntPaths(options.Paths)
	if err != nil {
		return nil, BadInput(err)
	}
	budget, stop := context.WithTimeout(ctx, options.Budget)
	defer stop()
	change, err := findHuntChange(budget, options.Changed, paths)
	if err != nil {
		return nil, BadInput(err)
	}
	if change != nil && len(change.files) == 0 {
		return hunt.NewReport(), nil
	}
	host, err := proc.NewHost()
	if err != nil {
		return nil, err
	}
	defer host.Close(budget)
	project, err := detect.Open(host, options.Project)
	if err != nil {
		return nil, BadInput(err)
	}
	risks := make(chan map[string]float64, 1)
	go func() { risks <- huntRisks(budget, paths) }()
	if options.Progress != nil {
		options.Progress("building", 0, 1)
	}
	suites, buildErr := project.Suites(budget, paths)
	switch {
	case ctx.Err() == nil && budget.Err() != nil:
		return nil, fmt.Errorf("the budget of %s ran out during the build, and no test ran", options.Budget)
	case len(suites) == 0 && buildErr != nil:
		return nil, buildErr
	case len(suites) == 0:
		return nil, BadInput(fmt.Errorf("no project with tests in %s: hunt knows %s", huntPlaces(paths), strings.Join(detect.Runners(), ", ")))
	}
	plan, folder, unstopped := options.plan(paths, suites, change, <-risks), folderOf(paths[0]), context.WithoutCancel(ctx)
	if sources, err := checkout.Open(unstopped, folder); err == nil {
		plan.Pin = func(failure *testreport.Failure, testFile string) {
			testFile, _ = sources.Relative(testFile)
			failure.Pin(unstopped, sources, testFile)
		}
	}
	report, runErr := hunt.Run(budget, suites, plan)
	report.Seconds = time.Since(started).Seconds()
	err = errors.Join(buildErr, runErr, options.keep(unstopped, folder, report))
	mayBeEmpty := change != nil || options.Shard != nil || options.Only != nil
	if err == nil && report.Tests == 0 && report.Stopped != hunt.ByInterrupt && (!mayBeEmpty || len(report.NotReached) > 0) {
		err = fmt.Errorf("no test ran in %s", huntPlaces(paths))
	}
	return report, err
}

func huntPaths(named []string) (paths []string, err error) {
	if len(named) == 0 {
		named = []string{"."}
	}
	for _, path := range named {
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("look for tests: %w", err)
		}
		if path, err = filepath.Abs(path); err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func folderOf(path string) string {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return filepath.Dir(path)
	}
	return path
}

func huntPlaces(paths []string) string {
	var names []string
	for _, path := range paths {
		names = append(names, runner.Relative(path))
	}
	return strings.Join(names, ", ")
}

// huntRisks scans the sources while they build. Risks only order the work, so a tree that cannot be scanned just has none.
func huntRisks(ctx context.Context, paths []string) map[string]float64 {
	risks := map[string]float64{}
	if doc, err := rerunScan(ctx, nil, paths...); err == nil {
		for i := range doc.Tests {
			risks[doc.Tests[i].ID] = doc.Tests[i].Risk
		}
	}
	return risks
}

func (o HuntOptions) plan(paths []string, suites []runner.Suite, change *huntChange, risks map[string]float64) hunt.Options {
	plan := hunt.Options{Paths: paths, Causes: o.Causes, Jobs: cmp.Or(o.Jobs, runtime.GOMAXPROCS(0)), OnFinding: o.OnFinding,
		Line: func(suite runner.Suite, trial experiment.Trial) string { return ReproduceLine(o.Project, suite, trial) },
		Study: experiment.Options{Thorough: o.Thorough, Seed: o.Seed, Silence: o.Silence, OnProgress: o.Progress,
			Risk: func(id string) float64 { return risks[id] }}}
	if change != nil {
		plan.Study.Repeats = huntChangedRepeats
	}
	if change == nil && o.Shard == nil && o.Only == nil {
		return plan
	}
	// Whole modules are dealt out if there are enough, since a shard must survey each module that it has a part of.
	modules := slices.SortedFunc(slices.Values(suites), func(a, b runner.Suite) int {
		return cmp.Or(cmp.Compare(a.Module(), b.Module()), cmp.Compare(a.Name(), b.Name()))
	})
	plan.Judged = func(suite runner.Suite, id string) bool {
		inShard := o.Shard.Holds(core.ContainerOf(id))
		if o.Shard != nil && len(modules) >= o.Shard.Count {
			inShard = slices.Index(modules, suite)%o.Shard.Count == o.Shard.Index-1
		}
		_, isScanned := risks[id]
		return inShard && (o.Only == nil || o.Only(id)) && (change == nil || change.affects(suite, id, isScanned))
	}
	return plan
}

// keep writes the labels, and adds the verdicts to the history.
func (o HuntOptions) keep(ctx context.Context, folder string, report *hunt.Report) error {
	var runs []history.Rerun
	for _, result := range report.Results {
		run := history.Rerun{ID: result.ID, File: result.File, Attempts: []testreport.Attempt{result.Attempt}}
		if result.AlwaysFailsHere { // It must not become evidence for a quarantine, which would excuse every run.
			runs = append(runs, run)
			continue
		}
		run.Verdict.Verdict, run.Verdict.Reproduce = result.Verdict, result.Reproduce
		if !result.CauseIsGuess {
			run.Verdict.Causes = result.Causes
		}
		for _, failure := range result.Failures {
			run.Verdict.Signatures = append(run.Verdict.Signatures, failure.Signature)
		}
		runs = append(runs, run)
	}
	for _, survivor := range report.Survivors {
		runs = append(runs, history.Rerun{ID: survivor.ID, File: survivor.File, Attempts: []testreport.Attempt{survivor.Attempt}})
	}
	if err := o.History.RecordHunt(ctx, folder, runs); err != nil {
		o.Warn.Printf("the results were not added to the history: %v", err)
	}
	if o.Labels == "" {
		return nil
	}
	return writeHuntLabels(o.Labels, folder, report, o.Warn)
}
