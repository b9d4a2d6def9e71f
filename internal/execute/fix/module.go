package fix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/lang"
)

const (
	// mostRounds is how often the slow verifications may send one root cause back into the search. It is a judgement.
	mostRounds = 3
	// searchShare is the part of the time that the search may take, so that the slow verifications still fit.
	searchShare = 0.7
)

// module is the work on one suite's flakes.
type module struct {
	Options
	*tree
	// start holds the patches for earlier modules.
	start   version
	repairs []*repair
	series  []*patch
	// otherFlakes are those that the last hunt proved, and that the first had missed.
	otherFlakes []Unfixed
	// problem says why the work ended early.
	problem string

	suite    runner.Suite
	compiler runner.Recompiler
	clean    *snapshot
	// study starts each process from clean.
	study *experiment.Study
	// all lists the suite's tests in the build's order, and passing those that passed before any patch.
	all, passing []string
	// sourceNames lists the files that a Repairer reads.
	sourceNames []string
}

// repair is the work on one root cause.
type repair struct {
	Flake
	// reproductions are the processes that failed tests here, and reproduced lists those tests.
	reproductions []reproduction
	reproduced    []string
	// failures says how each failed, and lost why a test could not be made to.
	failures experiment.Summaries
	lost     map[string]string

	advice lang.Advice
	tried  []Attempt
	// withheld describes a candidate in production code that was not allowed.
	withheld string
	// refuted holds the diffs that the slow verifications refused.
	refuted []string
	// isHopeless is true once a search has found nothing.
	isHopeless bool
}

// mend leaves in the series only patches that have passed every verification.
func (m *module) mend(ctx context.Context, flakes []Flake) (err error) {
	for _, flake := range flakes {
		m.repairs = append(m.repairs, &repair{Flake: flake, failures: experiment.Summaries{}, lost: map[string]string{}})
	}
	search, cancel := shareOf(ctx, searchShare)
	defer cancel()
	defer func() {
		if err != nil || ctx.Err() != nil {
			m.series, m.problem = nil, cmp.Or(stopReasons[stopOf(ctx)], "its tests could not be run in a copy of the tree")
		}
	}()
	if err := m.prepare(ctx); err != nil {
		return err
	}
	for isVerified := false; !isVerified && ctx.Err() == nil; {
		for i, r := range m.repairs {
			m.extend(search, r, func(activity string) { m.progress(activity, i, len(m.repairs)) })
		}
		if search.Err() != nil {
			m.problem = stopReasons[stopOf(search)]
		}
		if err := m.study.Err(); err != nil {
			return err
		}
		if isVerified, err = m.verifySeries(ctx); err != nil {
			return err
		}
	}
	return nil
}

// shareOf returns a context that has a part of the time which is left.
func shareOf(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	if deadline, isBound := ctx.Deadline(); isBound {
		return context.WithTimeout(ctx, time.Duration(float64(time.Until(deadline))*share))
	}
	return context.WithCancel(ctx)
}

// prepare learns how the tests behave before any patch.
func (m *module) prepare(ctx context.Context) (err error) {
	m.progress("building the copy", 0, 1)
	if err := m.build(ctx, m.start); err != nil {
		return err
	}
	if m.all, err = m.suite.List(ctx); err != nil {
		return err
	}
	results := m.study.Outcomes(ctx, "running the tests", m.all)
	m.passing = slices.DeleteFunc(slices.Sorted(maps.Keys(results)), func(id string) bool { return results[id].Status != core.Passed })
	for i, r := range m.repairs {
		m.progress("reproducing", i, len(m.repairs))
		r.reproduce(ctx, m.study)
	}
	return cmp.Or(m.study.Err(), ctx.Err())
}

// build has the user's build tool make a version.
func (m *module) build(ctx context.Context, v version) error {
	if err := m.clean.restore(); err != nil {
		return err
	}
	m.clean = nil // A build that fails leaves nothing to go back to.
	if _, err := m.put(v); err != nil {
		return err
	}
	first := m.repairs[0]
	folder := m.twinOf(first.Module)
	if !runner.Exists(folder, "") {
		return errors.New("it has no such folder; run fix where the hunt ran")
	}
	path := folder
	if file := first.Proofs[0].File; file != "" && runner.Exists(m.twinOf(file), "") {
		path = m.twinOf(file) // With a file, the modules below this one need not be built.
	}
	suites, err := m.Build(ctx, []string{path})
	if err != nil {
		return err
	}
	for _, suite := range suites {
		if compiler, isPatchable := suite.(runner.Recompiler); isPatchable && suite.Module() == folder && suite.Name() == first.Runner {
			m.suite, m.compiler = suite, compiler
			m.clean = &snapshot{folder: folder, backups: m.copy + "-as-built", isCode: compiler.IsCode}
			m.study = experiment.NewLab(1).Study(tidySuite{suite, m.clean}, experiment.Options{Silence: m.Silence, OnProgress: m.OnProgress})
			return m.clean.take()
		}
	}
	return errors.New("the build has no such tests; give fix the arguments that the hunt had")
}

// hunt surveys some tests and runs the experiments for some causes. As in any hunt, a process meets the files that the last one left.
func (m *module) hunt(ctx context.Context, company, judged []string, causes ...core.Cause) ([]*experiment.Subject, error) {
	if err := m.clean.restore(); err != nil {
		return nil, err
	}
	study := experiment.NewLab(m.Jobs).Study(m.suite, experiment.Options{Judged: func(id string) bool { return slices.Contains(judged, id) },
		Seed: m.Seed, Silence: m.Silence, Now: time.Now(), OnProgress: m.OnProgress})
	study.Survey(ctx, company)
	for _, cause := range causes {
		study.Conduct(ctx, cause)
	}
	return study.Subjects(), cmp.Or(study.Err(), ctx.Err())
}

// twinOf returns the copy of a path that is reached from the working folder.
func (m *module) twinOf(path string) string {
	return m.inCopy(m.path(m.name(filepath.FromSlash(path))))
}

// show makes later processes run a version. If that does not compile, they still run the last.
func (m *module) show(ctx context.Context, v version) error {
	last := m.held
	inResources := slices.ContainsFunc(m.changes(last, v), func(c Change) bool { return !m.compiler.IsCode(c.Path) })
	if inResources { // They are part of the snapshot, which has to follow.
		if err := m.clean.restore(); err != nil {
			return err
		}
	}
	changed, err := m.put(v)
	if err == nil && len(changed) > 0 {
		err = m.compiler.Recompile(ctx, changed)
	}
	if err != nil {
		_, undone := m.put(last)
		err = errors.Join(err, undone)
	}
	if inResources {
		err = errors.Join(err, m.clean.take())
	}
	return err
}

// patched returns the version with the whole series.
func (m *module) patched() version {
	if len(m.series) == 0 {
		return m.start
	}
	return m.series[len(m.series)-1].files
}

// mendedOf returns the tests of a root cause that the series mends.
func (m *module) mendedOf(r *repair) []string {
	for _, p := range m.series {
		if tests := p.mended[r]; tests != nil {
			return tests
		}
	}
	return nil
}

// account says, for each test that a root cause still fails, why that is.
func (m *module) account(r *repair) []Unfixed {
	reason := "no repair fits this code"
	switch {
	case m.problem != "" && !r.isHopeless:
		reason = m.problem
	case r.withheld != "":
		reason = "its repair changes production code, which --production allows: " + r.withheld
	case len(r.tried) == 1:
		reason = "the one candidate did not hold"
	case len(r.tried) > 1:
		reason = fmt.Sprintf("none of %d candidates held", len(r.tried))
	}
	left := slices.DeleteFunc(r.unfixed(reason), func(u Unfixed) bool { return slices.Contains(m.mendedOf(r), u.ID) })
	for i := range left {
		u := &left[i]
		u.Reason, u.Advice, u.ApplicationBug = m.scrub(cmp.Or(r.lost[u.ID], reason)), r.advice.Change, r.advice.ApplicationBug
		u.Tried = append(u.Tried, r.tried...)
	}
	return left
}

// refuse notes why a patch does not hold, unless the end of the time is to blame.
func (m *module) refuse(ctx context.Context, p *patch, failed Check) {
	failed.Detail = m.scrub(failed.Detail)
	if attempt := (Attempt{p.description(), failed}); ctx.Err() == nil && !slices.Contains(p.repair.tried, attempt) {
		p.repair.tried = append(p.repair.tried, attempt)
	}
}
