package rerun

import (
	"cmp"
	"context"
	"slices"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

const (
	// maxSuspects is a judgement: each costs a process, and a scan's later suspects are rarely guilty.
	maxSuspects = 8
	// quickCompany is the longest class or suite that is run again in other orders just to probe. It is a judgement too.
	quickCompany = 30 * time.Second
)

// reorder tries the cheapest company first: the suspects, then the class, then the suite.
func (q *inquiry) reorder(ctx context.Context) {
	if !q.can("with other tests", runner.ExactOrder|runner.SharedProcess) {
		return
	}
	q.trySuspects(ctx)
	container := core.ContainerOf(q.t.ID)
	q.tryCompany(ctx, container)
	wanted := q.explaining || q.sought == core.Passed || slices.Contains(q.t.expected(), core.Ordering)
	if wanted && !q.NoSuite && q.t.module.suite.Abilities().Has(runner.SharedProcess) {
		q.tryCompany(ctx, "")
	}
}

// trySuspects runs the test after each suspect by itself, since one may undo what another did.
func (q *inquiry) trySuspects(ctx context.Context) {
	abilities := q.t.module.suite.Abilities()
	suspects := slices.DeleteFunc(slices.Clone(q.t.Suspects), func(id string) bool {
		return id == q.t.ID || !abilities.Has(runner.SharedProcess) && core.ContainerOf(id) != core.ContainerOf(q.t.ID)
	})
	for _, suspect := range suspects[:min(len(suspects), maxSuspects)] {
		if q.finished() || q.sought == core.Passed || !abilities.Has(runner.ExactOrder) {
			return
		}
		trial := experiment.Trial{Before: []string{suspect}}
		if q.try(ctx, q.condition("after its suspects", trial)).failures > 0 {
			q.confirm(ctx, q.condition(nameOf(q.t.ID, trial), trial), q.control(), Finding{Polluters: trial.Before})
		}
	}
}

// tryCompany studies a container, or with "" the whole suite. One study serves every subject in it.
func (q *inquiry) tryCompany(ctx context.Context, container string) {
	if q.finished() {
		return
	}
	s := q.studyOf(ctx, container)
	if s == nil {
		return
	}
	s.cause = core.Ordering
	if q.sought == core.Passed && s.DeclaresOrder(q.t.ID) && q.t.overall.passes > 0 && len(q.t.findings) == 0 {
		q.t.needsDeclaredOrder = true
		return
	}
	q.recall(ctx, s)
	q.adopt(ctx, s)
	probing := s.survey < quickCompany && (!q.Search || container != "")
	if q.finished() || !q.explaining && !probing {
		return
	}
	if !s.reordered && q.Shuffles > 0 {
		s.reordered = true
		s.Conduct(ctx, core.Ordering)
		q.recall(ctx, s)
		q.adopt(ctx, s)
	}
	if !q.finished() && !q.t.hasFinding(core.EnvLeak) {
		s.Sweep(ctx, q.t.ID)
		q.adopt(ctx, s)
	}
}

// studyOf returns the module's study of a container or of its suite, or nil if there is nothing new to study.
func (q *inquiry) studyOf(ctx context.Context, container string) *study {
	m := q.t.module
	if m.studies[container] != nil {
		return m.studies[container]
	}
	tests, err := m.membersOf(ctx, container)
	isOwnContainer := func(id string) bool { return core.ContainerOf(id) == core.ContainerOf(q.t.ID) }
	if q.err = err; err != nil || container == "" && !slices.ContainsFunc(tests, func(id string) bool { return !isOwnContainer(id) }) {
		return nil
	}
	scope := "suite"
	if container != "" {
		scope = cmp.Or(map[string]string{"go": "package", "cargo": "test binary", "pytest": "class or file", "jest": "file", "vitest": "file"}[m.Name()], "class")
	} else if q.Search && !q.explaining {
		// A long suite must not take the time of the search.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, q.left(m)/4)
		defer cancel()
	}
	m.studies[container] = q.newStudy(ctx, scope, tests, func(id string) bool { return m.subjects[id] != nil })
	return m.studies[container]
}

// membersOf lists the tests of a container, or with "" of the suite. A subject that is one case of a test takes that test's place.
func (m *module) membersOf(ctx context.Context, container string) ([]string, error) {
	outside := func(id string) bool { return container != "" && core.ContainerOf(id) != container }
	listed, err := m.suite.List(ctx)
	listed = slices.DeleteFunc(slices.Clone(listed), outside)
	if container != "" && len(listed) == 0 {
		listed = []string{core.SetupID(container)} // The build leaves it out of its suite.
	}
	cases := map[string][]string{}
	for _, id := range slices.DeleteFunc(slices.Clone(m.order), outside) {
		whole, testCase := testreport.SplitID(id)
		if testCase != "" && m.subjects[whole] == nil {
			cases[whole] = append(cases[whole], id)
		}
		if !slices.Contains(listed, whole) && !slices.Contains(listed, core.SetupID(core.ContainerOf(id))) {
			listed = append(listed, whole)
		}
	}
	var tests []string
	for _, id := range listed {
		if cases[id] == nil {
			tests = append(tests, id)
		}
		tests = append(tests, cases[id]...)
	}
	return tests, err
}
