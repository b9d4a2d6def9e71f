package app

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/fix"
	"neuroflake/internal/execute/hunt"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/execute/runner/detect"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/quarantine"
)

const (
	// maxHuntReportBytes is a judgement: room for 10,000 flakes, each with long stack traces.
	maxHuntReportBytes = 256 << 20
	// huntShareOfFix is the part of the budget that proving the flakes may take.
	huntShareOfFix = 3
)

// FixOptions say which flakes to repair.
type FixOptions struct {
	// Tests are ids, or their ends. Without any, every flake is repaired.
	Tests []string
	// From is a hunt's JSON report. Without one, a hunt comes first.
	From              string
	Write, Production bool
	// Quarantine names the file whose entries may become needless, if that is not the project's own.
	Quarantine string
	// Hunt shapes that hunt. Its project, budget, limits and callbacks hold for the repairs too.
	Hunt HuntOptions
}

// Fix searches for verified patches. When only some modules can be built or run, the error comes with a report on the others.
func Fix(ctx context.Context, options FixOptions) (*fix.Report, error) {
	started := time.Now()
	project, quarantined, err := openQuarantine(ctx, options.Quarantine)
	if err != nil {
		return nil, err
	}
	budget, stop := context.WithTimeout(ctx, options.Hunt.Budget)
	defer stop()
	proven, huntErr := options.prove(ctx)
	if proven == nil {
		return nil, huntErr
	}
	flakes, unproven, err := options.pick(proven)
	if err != nil {
		return nil, BadInput(err)
	}
	report, runErr := options.repair(budget, flakes, proven.Seed+1)
	if report == nil {
		return nil, errors.Join(huntErr, runErr)
	}
	report.Unfixed, report.Stopped = append(report.Unfixed, unproven...), cmp.Or(report.Stopped, options.stopOf(proven))
	markNeedless(report, project, quarantined)
	var writeErr error
	if options.Write && ctx.Err() == nil {
		if writeErr = report.Write(); errors.Is(writeErr, fix.ErrChanged) {
			writeErr = BadInput(writeErr)
		}
	}
	report.Seconds = time.Since(started).Seconds()
	return report, errors.Join(huntErr, runErr, writeErr)
}

func (o FixOptions) stopOf(proven *hunt.Report) hunt.Stop {
	if o.From != "" {
		return ""
	}
	return proven.Stopped
}

func (o FixOptions) isWanted(id string) bool {
	return len(o.Tests) == 0 || slices.ContainsFunc(o.Tests, func(name string) bool { return namesTest(name, id) })
}

// namesTest reports whether a name is the end of a test's id, or of its class.
func namesTest(name, id string) bool {
	fits := core.IDMatcher(name)
	return fits(id) || fits(core.ContainerOf(id))
}

func (o FixOptions) prove(ctx context.Context) (*hunt.Report, error) {
	if o.From != "" {
		report, err := readHuntReport(o.From)
		return report, BadInput(err)
	}
	first := o.Hunt
	if first.Budget /= huntShareOfFix; len(o.Tests) > 0 {
		first.Only = o.isWanted
	}
	return Hunt(ctx, first)
}

func readHuntReport(path string) (*hunt.Report, error) {
	text, err := textfile.Read(path, maxHuntReportBytes)
	if err != nil {
		return nil, err
	}
	var report hunt.Report
	switch err := json.Unmarshal(text, &report); {
	case !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) || err == nil && (report.RootCauses == nil || report.Results == nil):
		return nil, fmt.Errorf("%s is not a hunt's JSON report; `neuroflake hunt -o hunt.json` writes one", path)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, textfile.DiagnoseJSON(text, err))
	case report.Schema != hunt.NewReport().Schema:
		return nil, fmt.Errorf("%s has schema %d, and this release reads schema %d", path, report.Schema, hunt.NewReport().Schema)
	}
	return &report, nil
}

// pick returns the wanted flakes, and says why each other test that was named is none.
func (o FixOptions) pick(proven *hunt.Report) (flakes []fix.Flake, unproven []fix.Unfixed, err error) {
	if flakes, err = fix.Flakes(proven, o.isWanted); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", cmp.Or(o.From, "the hunt"), err)
	}
	if len(flakes) > 0 && len(o.Hunt.Project.Args) == 0 && len(flakes[0].Proofs[0].Args) > 0 {
		o.Hunt.Warn.Printf("the hunt's build had arguments, and this one has none; to repeat them, add: -- %s", plaintext.Command(flakes[0].Proofs[0].Args...))
	}
	reasons := whyUnproven(proven)
	for _, name := range o.Tests {
		if slices.ContainsFunc(proven.Results, func(r hunt.Result) bool { return r.Verdict == core.Flake && namesTest(name, r.ID) }) {
			continue
		}
		named := slices.DeleteFunc(slices.Clone(reasons), func(u fix.Unfixed) bool { return !namesTest(name, u.ID) })
		if len(named) == 0 {
			return nil, nil, fmt.Errorf("%s has no flake named %s", cmp.Or(o.From, "the hunt"), name)
		}
		unproven = append(unproven, named...)
	}
	return flakes, unproven, nil
}

func whyUnproven(report *hunt.Report) (reasons []fix.Unfixed) {
	add := func(test hunt.Test, reason string) {
		reasons = append(reasons, fix.Unfixed{ID: test.ID, Module: test.Module, Reason: reason, Root: fix.Root{Place: hunt.Place{File: test.File}}, Tried: []fix.Attempt{}})
	}
	for _, result := range report.Results {
		if result.Verdict == core.Broken {
			add(result.Test, "it is broken, not flaky: "+result.Reason)
		}
	}
	for _, doubt := range report.Unconfirmed {
		add(doubt.Test, "it failed once, but no proof was found: "+doubt.Message)
	}
	for _, unreached := range report.NotReached {
		add(unreached.Test, "the hunt did not reach it: "+unreached.Reason)
	}
	for _, survivor := range report.Survivors {
		add(survivor.Test, "no experiment made it fail; `neuroflake hunt --thorough` tries more")
	}
	return reasons
}

func (o FixOptions) repair(ctx context.Context, flakes []fix.Flake, seed int) (*fix.Report, error) {
	host, err := proc.NewHost()
	if err != nil {
		return nil, err
	}
	defer host.Close(ctx)
	project, err := detect.Open(host, o.Hunt.Project)
	if err != nil {
		return nil, BadInput(err)
	}
	return fix.Run(ctx, flakes, fix.Options{Top: project.Top(), Scratch: host.Path("tree"), RepairerFor: languages.RepairerFor, Production: o.Production,
		Jobs: cmp.Or(o.Hunt.Jobs, runtime.GOMAXPROCS(0)), Seed: seed, Silence: o.Hunt.Silence, OnProgress: o.Hunt.Progress,
		Build: func(ctx context.Context, paths []string) ([]runner.Suite, error) {
			inCopy := o.Hunt.Project
			inCopy.Dir = folderOf(paths[0])
			copied, err := detect.Open(host, inCopy)
			if err != nil {
				return nil, err
			}
			return copied.Patchable().Suites(ctx, paths)
		}})
}

// markNeedless names the entries for the tests that the patches cure.
func markNeedless(report *fix.Report, project *checkout.Checkout, list *quarantine.List) {
	for i := range report.Patches {
		patch := &report.Patches[i]
		cured := report.Cured(patch)
		for _, entry := range list.Entries {
			file, _ := project.Relative(patch.Sources[entry.Test])
			if slices.Contains(cured, entry.Test) && entry.Module == project.ModuleOf(file) && !slices.Contains(patch.NeedlessQuarantine, entry.Name()) {
				patch.NeedlessQuarantine = append(patch.NeedlessQuarantine, entry.Name())
			}
		}
	}
}
