// Package fix turns the root causes of a hunt into verified patches.
//
// A language's Repairer proposes candidates, and runs in a copy of the tree decide. The patches form a series, in which each
// is verified on top of the last. The quick verifications choose among a root cause's candidates. The slow ones, which are
// the real build and a fresh hunt, run once for the whole series, and what they refute goes back into the search.
package fix

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"
	"unicode/utf8"

	"neuroflake/internal/execute/hunt"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/lang"
)

// Options shape the work. The callbacks that report may be nil.
type Options struct {
	// Top is the outermost folder of the build, and Scratch a folder for the copy, which the caller removes.
	Top, Scratch string
	// Build builds the suites that have tests in or under some paths of the copy.
	Build func(ctx context.Context, paths []string) ([]runner.Suite, error)
	// RepairerFor returns that of a source's language, or nil.
	RepairerFor func(path string) lang.Repairer
	// Production allows patches outside the tests' own code.
	Production bool
	// Seed picks the seeds of the last hunt, and should differ from that of the first.
	Jobs, Seed int
	// Silence is how long a test may go without a result.
	Silence time.Duration

	OnProgress func(activity string, done, total int)
}

// Run searches for patches until all is done or ctx ends, and changes none of the user's files.
// The report is whole either way; the error names the modules that could not be built or run.
func Run(ctx context.Context, flakes []Flake, options Options) (*Report, error) {
	report := NewReport()
	var bySuite [][]Flake
	for _, flake := range flakes {
		at := slices.IndexFunc(bySuite, func(group []Flake) bool { return group[0].Module == flake.Module && group[0].Runner == flake.Runner })
		switch reason := options.whyNot(flake); {
		case reason != "":
			report.Unfixed = append(report.Unfixed, flake.unfixed(reason)...)
		case at < 0:
			bySuite = append(bySuite, []Flake{flake})
		default:
			bySuite[at] = append(bySuite[at], flake)
		}
	}
	if len(bySuite) == 0 {
		return report, nil
	}
	options.progress("copying the tree", 0, 1)
	files, err := copyTree(ctx, options.Top, options.Scratch)
	if report.Stopped = stopOf(ctx); report.Stopped != "" {
		for _, flake := range slices.Concat(bySuite...) {
			report.Unfixed = append(report.Unfixed, flake.unfixed(stopReasons[report.Stopped])...)
		}
		return report, nil
	} else if err != nil {
		return nil, err
	}
	var failures []error
	var kept version
	for _, group := range bySuite {
		m := &module{Options: options, tree: files, start: kept}
		if err := m.mend(ctx, group); err != nil && ctx.Err() == nil {
			failures = append(failures, fmt.Errorf("%s in %s: %s", group[0].Runner, group[0].Module, files.scrub(err.Error())))
		}
		if report.add(m); m.problem == stopReasons[hunt.ByBudget] {
			report.Stopped = hunt.ByBudget // The search has only a part of the time, so ctx may not have ended.
		}
		kept = m.patched()
	}
	if report.Stopped = cmp.Or(stopOf(ctx), report.Stopped); files.edited != "" {
		failures = append(failures, fmt.Errorf("%s was changed during the work, so no patch could use it", files.edited))
	}
	report.files = files.changes(nil, kept)
	return report, errors.Join(failures...)
}

// whyNot says what rules out any patch for a flake, if anything does.
func (o Options) whyNot(flake Flake) string {
	file := cmp.Or(flake.Proofs[0].File, flake.File)
	module, _ := filepath.Abs(flake.Module) // Without a working folder, it lies in no build.
	switch {
	case file == "":
		return "its source was not found"
	case o.RepairerFor(file) == nil:
		return "there are no repairs for " + filepath.Ext(file) + " files"
	case !runner.Holds(o.Top, module):
		return "its module is no part of the build in the working folder"
	}
	return ""
}

func (o Options) progress(activity string, done, total int) {
	if o.OnProgress != nil {
		o.OnProgress(activity, done, total)
	}
}

var stopReasons = map[hunt.Stop]string{hunt.ByBudget: "the budget ran out", hunt.ByInterrupt: "the work was interrupted"}

func stopOf(ctx context.Context) hunt.Stop {
	switch {
	case ctx.Err() == nil:
		return ""
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return hunt.ByBudget
	}
	return hunt.ByInterrupt
}

// add takes a module's patches, and accounts for the tests that they leave.
func (r *Report) add(m *module) {
	for _, p := range m.series {
		patch := Patch{Root: p.repair.root(), Module: p.repair.Module, Tests: p.tests(), Repairs: p.kinds(), Description: p.description(), Production: p.inProduction(),
			Diff: m.diff(p.base, p.files), BuildsOn: []int{}, Checks: p.checks(), NeedlessQuarantine: []string{},
			Sources: p.sources(), Changes: m.changes(p.base, p.files)}
		if patch.ApplicationBug = p.repair.advice.ApplicationBug; !utf8.ValidString(patch.Diff) {
			patch.DiffBase64 = base64.StdEncoding.EncodeToString([]byte(patch.Diff))
		}
		r.Patches = append(r.Patches, r.stacked(patch))
	}
	for _, repair := range m.repairs {
		r.Unfixed = append(r.Unfixed, m.account(repair)...)
	}
	r.Unfixed = append(r.Unfixed, m.otherFlakes...)
}

// stacked ties a patch to the earlier ones that change its files, and makes its Changes start from the user's files.
func (r *Report) stacked(patch Patch) Patch {
	for i, earlier := range slices.Backward(r.Patches) {
		own := func(c Change) int {
			return slices.IndexFunc(patch.Changes, func(other Change) bool { return other.Name == c.Name })
		}
		if !slices.ContainsFunc(earlier.Changes, func(c Change) bool { return own(c) >= 0 }) {
			continue
		}
		patch.BuildsOn = slices.Insert(patch.BuildsOn, 0, i+1)
		for _, change := range earlier.Changes {
			if at := own(change); at >= 0 {
				patch.Changes[at].Before = change.Before
			} else {
				patch.Changes = append(patch.Changes, change)
			}
		}
	}
	return patch
}
