package fix

import (
	"maps"
	"path/filepath"
	"slices"

	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/execute/hunt"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/lang"
)

// This file puts the work into the terms of a lang.Repairer.

func (s search) sources(v version) *lang.Sources {
	if s.sourceNames == nil {
		s.sourceNames = slices.DeleteFunc(slices.Sorted(maps.Keys(s.stamps)), func(name string) bool { return s.RepairerFor(name) == nil })
	}
	sources := &lang.Sources{Files: s.sourceNames, Module: s.name(s.suite.Module()), Read: func(name string) ([]byte, error) { return s.read(v, name) }}
	for _, library := range s.compiler.Libraries() {
		sources.Libraries = append(sources.Libraries, filepath.ToSlash(library))
	}
	return sources
}

// aimAt describes the root cause as a patch leaves it, with the tests that still fail.
func (s search) aimAt(p *patch) *lang.Flake {
	r := s.repair
	place := func(at hunt.Place) lang.Place {
		if at.File == "" {
			return lang.Place{}
		}
		return s.follow(lang.Place{File: s.name(filepath.FromSlash(at.File)), Line: at.Line}, nil, p.files)
	}
	flake := &lang.Flake{Cause: r.Cause, Root: place(r.Place), Message: r.Message, State: r.State}
	if r.Origin != nil {
		flake.Origin = place(*r.Origin)
	}
	for _, proof := range r.Proofs {
		id := proof.Trial.Test
		if !slices.Contains(r.reproduced, id) || slices.Contains(p.own(), id) {
			continue
		}
		at := slices.IndexFunc(flake.Tests, func(test lang.FlakyTest) bool { return test.ID == id })
		if at < 0 {
			at, flake.Tests = len(flake.Tests), append(flake.Tests, flakyTest(proof, p.failures[id]))
		}
		test := &flake.Tests[at]
		test.Polluters, test.Needs = runner.Distinct(append(test.Polluters, proof.Polluters...)), runner.Distinct(append(test.Needs, proof.Needs...))
	}
	return flake
}

// aimAtRoot turns a flake to a root cause that was found in the copy.
func (s search) aimAtRoot(flake *lang.Flake, finding experiment.Finding) {
	site := finding.Root.Site
	flake.Root, flake.Origin, flake.Message = lang.Place{File: s.name(site.File), Line: site.Line}, lang.Place{}, finding.Root.Message
	if site.Origin != nil && site.Origin.File != "" {
		flake.Origin = lang.Place{File: s.name(site.Origin.File), Line: site.Origin.Line}
	}
	for i := range flake.Tests {
		if test := &flake.Tests[i]; test.ID == finding.Test {
			*test = flakyTest(Proof{Trial: finding.Trial, Delayed: finding.Margin}, runner.Summary{Failure: finding.Failure})
		}
	}
}

func flakyTest(proof Proof, failed runner.Summary) lang.FlakyTest {
	c := proof.Trial.Condition
	test := lang.FlakyTest{ID: proof.Trial.Test, Condition: lang.Condition{Zone: c.Zone, Locale: c.Locale, Time: c.Clock.At, Hold: c.Clock.Hold,
		Delay: lang.DelayPoint(c.Delay.Where), Delayed: proof.Delayed, Sites: c.Sites}}
	if len(c.BusyPorts) > 0 {
		test.Condition.BusyPort = c.BusyPorts[0]
	}
	if failure := failed.Failure; failure != nil {
		if test.Failure = failure.Message; failure.Type != "" {
			test.Failure = failure.Type + ": " + failure.Message
		}
		for _, frame := range failure.Frames() {
			test.Frames = append(test.Frames, lang.Frame{Function: frame.Function, File: frame.File, Line: frame.Line})
		}
	}
	return test
}
