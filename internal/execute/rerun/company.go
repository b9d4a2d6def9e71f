package rerun

import (
	"neuroflake/internal/execute/runner"

	"neuroflake/internal/core"
)

// companyRun is a run of a whole class or suite. It serves every test in it.
type companyRun struct {
	condition
	result *runner.Result
	// counted holds what it said about each test that has been told, so that none counts it twice.
	counted map[*subject]core.Outcome
}

func (m *module) remember(key string, c condition, result *runner.Result) *companyRun {
	run := &companyRun{c, result, map[*subject]core.Outcome{}}
	m.company[key] = run
	for _, entry := range result.Entries {
		if entry.Status != core.Failed {
			continue
		}
		for _, id := range []string{entry.ID, entry.ID + entry.Case} {
			if t := m.subjects[id]; t != nil && t.failedIn == nil {
				t.failedIn, m.sighted = run, append(m.sighted, t)
			}
		}
	}
	return run
}

func (r *companyRun) conditionFor(t *subject) condition {
	c := r.condition
	c.request.ID = t.ID
	return c
}

func (l *lab) countOnce(run *companyRun) core.Outcome {
	if run.counted[l.t] == "" {
		run.counted[l.t] = l.count(run.conditionFor(l.t), run.result, 0)
	}
	return run.counted[l.t]
}

// countSighting counts a failure that was seen in a run made for another test. A test that we saw fail is never STABLE.
func (s *session) countSighting(t *subject) {
	if t.failedIn != nil && t.isolated.passes > 0 {
		(&lab{session: s, t: t}).countOnce(t.failedIn)
	}
}
