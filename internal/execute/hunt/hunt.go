// Package hunt proves a whole project's flaky tests within a budget. It decides which
// suites and experiments come first, and sums up what package experiment has shown.
package hunt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/base/parallel"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

// stages orders the experiments by flakes found for each second. Every module gets the first
// stage before any gets the second, whose delays take real time.
var stages = [][]core.Cause{{core.HashOrder, core.Ordering, core.EnvLeak}, {core.Clock, core.Timing, core.DataRace}}

// untracedRepeats stands in for hash seeds and delays where a runner has none: Go and Rust shuffle their maps in every run.
const untracedRepeats = 5

// Options shape a hunt.
type Options struct {
	// Paths are the absolute files and folders whose tests run.
	Paths []string
	// Causes picks the experiments. Nil picks all.
	Causes []core.Cause
	Jobs   int
	// Judged picks the tests to give a verdict on. Nil picks all.
	Judged func(suite runner.Suite, id string) bool
	// Line spells a trial as a command.
	Line func(suite runner.Suite, trial experiment.Trial) string
	// Pin, if set, ties a failure to its source, so that it gets the signature that a report of it would.
	Pin func(failure *testreport.Failure, testFile string)
	// Study holds the options of each suite's study, but for Judged and OnFinding.
	Study     experiment.Options
	OnFinding func(experiment.Finding)
}

// module is one suite on its way through the hunt.
type module struct {
	suite runner.Suite
	study *experiment.Study
	tests []string
	risk  float64
	// problem says why none of its tests can run.
	problem error
}

// Run hunts until all is done or ctx ends. The report is whole either way; the error names the suites that could not be run.
func Run(ctx context.Context, suites []runner.Suite, options Options) (*Report, error) {
	lab := experiment.NewLab(options.Jobs)
	modules := make([]*module, len(suites))
	parallel.For(len(suites), func(i int) { modules[i] = options.open(ctx, lab, suites[i]) })
	modules = slices.DeleteFunc(modules, func(m *module) bool { return len(m.tests) == 0 && m.problem == nil })
	slices.SortStableFunc(modules, func(a, b *module) int { return cmp.Compare(b.risk, a.risk) })
	for stage, causes := range stages {
		_ = parallel.TryOn(ctx, options.Jobs, len(modules), func(i int) error { // It fails only as ctx does.
			if m := modules[i]; m.problem == nil {
				options.conduct(ctx, m, stage == 0, causes)
			}
			return nil
		})
	}
	var failures []error
	for _, m := range modules {
		if err := cmp.Or(m.problem, m.study.Err()); err != nil && !errors.Is(err, ctx.Err()) {
			failures = append(failures, fmt.Errorf("%s in %s: %w", m.suite.Name(), runner.Relative(m.suite.Module()), err))
		}
	}
	return options.report(ctx, modules), errors.Join(failures...)
}

func (o Options) open(ctx context.Context, lab *experiment.Lab, suite runner.Suite) *module {
	m, study := &module{suite: suite}, o.Study
	if o.Judged != nil {
		study.Judged = func(id string) bool { return o.Judged(suite, id) }
	}
	if !suite.Abilities().Has(runner.HashSeeds|runner.Delays) && o.Causes == nil {
		study.Repeats = max(study.Repeats, untracedRepeats)
	}
	if study.OnFinding = o.OnFinding; study.OnProgress != nil && runner.Relative(suite.Module()) != "." {
		study.OnProgress = func(activity string, done, total int) {
			o.Study.OnProgress(filepath.Base(suite.Module())+": "+activity, done, total)
		}
	}
	if study.Now.IsZero() {
		study.Now = time.Now()
	}
	m.study = lab.Study(suite, study)
	m.tests, m.problem = suite.List(ctx)
	m.tests = slices.DeleteFunc(slices.Clone(m.tests), func(id string) bool { return !o.covers(cmp.Or(suite.File(id), suite.Module())) })
	if study.Judged != nil && !slices.ContainsFunc(m.tests, study.Judged) {
		m.tests = nil
	}
	for _, id := range m.tests {
		if study.Risk != nil {
			m.risk += study.Risk(id)
		}
	}
	return m
}

func (o Options) covers(file string) bool {
	return slices.ContainsFunc(o.Paths, func(path string) bool {
		return file == path || strings.HasPrefix(file, strings.TrimSuffix(path, string(filepath.Separator))+string(filepath.Separator))
	})
}

func (o Options) conduct(ctx context.Context, m *module, isFirst bool, causes []core.Cause) {
	if isFirst {
		m.study.Survey(ctx, m.tests)
	}
	for _, cause := range causes {
		if o.wants(cause) {
			m.study.Conduct(ctx, cause)
		}
	}
	if isFirst {
		m.study.Repeat(ctx)
	}
}

func (o Options) wants(cause core.Cause) bool {
	return o.Causes == nil || slices.Contains(o.Causes, cause)
}
