package rerun

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/base/distinct"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/execute/runner/detect"
	"neuroflake/internal/predict/scan"
)

// Candidate is a test to rerun, with what is known about it beforehand.
type Candidate struct {
	// Target has no Runner when the test was not found, and NotFound then says why.
	runner.Target
	NotFound string
	// Named is true for a test that the user asked for by id.
	Named bool
	Risk  float64
	Cause features.Class
	// Suspects are tests that may pollute this one, likeliest first.
	Suspects []string
	Earlier  *Earlier
}

func (c *Candidate) subject() Subject {
	s := Subject{ID: c.ID, File: runner.Relative(c.File), Risk: c.Risk, PredictedCause: c.Cause, Earlier: c.Earlier}
	if c.Runner != nil {
		s.Module, s.Runner = runner.Relative(c.Runner.Module()), c.Runner.Name()
	}
	return s
}

// expected returns the causes whose experiments must pass before the test is called stable.
func (c *Candidate) expected() []core.Cause {
	causes := causesOf(c.Cause)
	if c.Earlier != nil {
		causes = slices.Concat(causes, c.Earlier.Causes)
	}
	return slices.DeleteFunc(core.Causes(), func(cause core.Cause) bool { return !slices.Contains(causes, cause) })
}

// predict takes over a scan's static risk, cause and polluter suspects.
func (c *Candidate) predict(test *scan.Test) {
	c.Risk, c.Cause = staticRisk(test), test.Cause
	if test.Observed != nil {
		c.Risk = test.Risk
		c.Earlier = &Earlier{StaticRisk: staticRisk(test), Runs: test.Observed.Runs, Failures: test.Observed.Failures, Flakes: test.Observed.Flakes}
	}
	for _, evidence := range test.Evidence {
		for _, id := range evidence.Polluters {
			if id != c.ID && !slices.Contains(c.Suspects, id) && detect.CheckID(id) == nil && core.IsID(id) {
				c.Suspects = append(c.Suspects, id)
			}
		}
	}
}

func staticRisk(test *scan.Test) float64 {
	if test.Observed != nil {
		return test.Observed.StaticRisk
	}
	return test.Risk
}

// Predict gives each candidate the prediction of a scan, which may be nil.
func Predict(candidates []Candidate, doc *scan.Document) {
	if doc == nil {
		return
	}
	positions := map[string][]int{}
	for i, c := range candidates {
		positions[c.ID] = append(positions[c.ID], i)
	}
	for i := range doc.Tests {
		test := &doc.Tests[i]
		for _, position := range positions[test.ID] {
			c := &candidates[position]
			sameFile := strings.HasSuffix(filepath.ToSlash(c.File), "/"+strings.TrimLeft(test.File, "./"))
			if sameFile || c.Cause == "" {
				c.Suspects = nil
				c.predict(test)
			}
		}
	}
}

// Named returns the candidates for tests that the user named.
func Named(ctx context.Context, project *detect.Project, ids []string) ([]Candidate, error) {
	var candidates []Candidate
	for _, id := range ids {
		found, err := find(ctx, project, id, "")
		if err != nil {
			return nil, err
		}
		for _, c := range found {
			c.Named = true
			candidates = append(candidates, c)
		}
	}
	return distinct.By(candidates, Candidate.target), nil
}

// Scanned returns the candidates for a scan's enabled tests, or for the top riskiest if that is not 0.
func Scanned(ctx context.Context, project *detect.Project, doc *scan.Document, top int) ([]Candidate, error) {
	tests := slices.DeleteFunc(slices.Clone(doc.Tests), func(test scan.Test) bool { return test.Disabled })
	slices.SortStableFunc(tests, func(a, b scan.Test) int { return cmp.Compare(b.Risk, a.Risk) })
	var candidates []Candidate
	for _, test := range tests[:min(len(tests), cmp.Or(top, len(tests)))] {
		found, err := find(ctx, project, test.ID, test.File)
		if err != nil {
			return nil, err
		}
		for _, c := range found {
			c.predict(&test)
			candidates = append(candidates, c)
		}
	}
	return distinct.By(candidates, Candidate.target), nil
}

// find returns a candidate for each test with an id, or one that says why there is none.
func find(ctx context.Context, project *detect.Project, id, file string) ([]Candidate, error) {
	targets, err := project.Find(ctx, id, file)
	if reason, ok := errors.AsType[runner.Unavailable](err); ok {
		return []Candidate{{Target: runner.Target{ID: id, File: file}, NotFound: string(reason)}}, nil
	}
	candidates := make([]Candidate, len(targets))
	for i, target := range targets {
		candidates[i].Target = target
	}
	return candidates, err
}

// Shard deals tests to shards like cards, riskiest first, so that each gets a like share of the risk.
// Call it before history changes any risk: every shard must see the same ones.
func Shard(candidates []Candidate, shard *scan.Shard) []Candidate {
	if shard == nil {
		return candidates
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int {
		return cmp.Or(cmp.Compare(b.Risk, a.Risk), cmp.Compare(a.ID, b.ID), cmp.Compare(a.File, b.File))
	})
	var own []Candidate
	for i := shard.Index - 1; i < len(candidates); i += shard.Count {
		own = append(own, candidates[i])
	}
	return own
}

func (c Candidate) target() runner.Target { return c.Target }
