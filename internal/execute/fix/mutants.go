package fix

import (
	"context"
	"fmt"
	"path"
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/lang"
)

// mostMutants is how many that compile are run for one test. It is a judgement.
const mostMutants = 4

// victim is a test that has to fail for its mutants.
type victim struct {
	id      string
	waiting []lang.Mutant
	// ran counts the mutants that compiled, and killed those that failed it.
	ran, killed int
	survivor    *lang.Mutant
}

// cannotFail is the fourth verification. Each test must fail for one of its mutants, and for each of those in the lines that the patch wrote.
func (s search) cannotFail(ctx context.Context, p *patch, tests []string) *Check {
	edits := p.steps[0].Edits
	if len(p.steps) > 1 {
		edits = nil
		for _, change := range s.changes(p.base, p.files) {
			edits = append(edits, change.Edits()...)
		}
	}
	isInPatch := s.writtenBy(p)
	var victims []*victim
	for _, id := range tests {
		victims = append(victims, &victim{id: id, waiting: s.repairer.Mutants(s.sources(p.base), edits, id)})
	}
	s.tell("checking that the tests can still fail")
	company, failed := s.passingCompany(ctx, p.files, tests)
	if failed != nil {
		return failed
	}
	for ctx.Err() == nil {
		open := slices.DeleteFunc(slices.Clone(victims), func(v *victim) bool {
			return len(v.waiting) == 0 || v.ran >= mostMutants || v.killed > 0 && (v.waiting[0].Fallback || !isInPatch(v.waiting[0]))
		})
		if len(open) == 0 {
			break
		}
		s.mutate(ctx, p.files, company, s.compatible(p.files, open))
		if i := slices.IndexFunc(victims, func(v *victim) bool { return v.survivor != nil && !v.survivor.Fallback && isInPatch(*v.survivor) }); i >= 0 {
			return victims[i].verdict()
		}
	}
	killed := 0
	for _, v := range victims {
		if killed += v.killed; v.killed == 0 {
			return v.verdict()
		}
	}
	p.mutants += killed
	return nil
}

// passingCompany returns a process in which some tests pass without a mutant, or their failure with one would show nothing.
func (s search) passingCompany(ctx context.Context, files version, tests []string) ([]string, *Check) {
	if err := s.show(ctx, files); err != nil {
		return nil, &Check{Compiles, err.Error()}
	}
	failures := experiment.Summaries{}
	for _, company := range [][]string{tests, s.all} {
		results := s.study.Outcomes(ctx, "", company)
		clear(failures)
		for _, id := range tests {
			if result := results.Of(id); result.Status != core.Passed {
				failures[id] = result
			}
		}
		if len(failures) == 0 {
			return company, nil
		}
	}
	return nil, &Check{Mends, firstFailure(failures, "fails with nothing changed")}
}

func (v *victim) verdict() *Check {
	if m := v.survivor; m != nil {
		return &Check{CanFail, fmt.Sprintf("%s still passes after this change at %s:%d: %s", core.ShortID(v.id), path.Base(m.Place.File), m.Place.Line, m.Description)}
	}
	return &Check{CanFail, core.ShortID(v.id) + " has no expected value or result that could be changed, to show that it can fail"}
}

// writtenBy returns a function that reports whether a mutant changes text that a patch wrote.
func (s search) writtenBy(p *patch) func(lang.Mutant) bool {
	var written []core.Edit
	for _, undoing := range s.changes(p.files, p.base) {
		written = append(written, undoing.Edits()...)
	}
	return func(mutant lang.Mutant) bool {
		// Its first edit may be an import, and the patch may have added one too.
		last := mutant.Edits[len(mutant.Edits)-1]
		return slices.ContainsFunc(written, func(w core.Edit) bool { return w.File == last.File && w.Start <= last.Start && last.Start < w.End })
	}
}

// compatible returns those of some victims, the first among them, whose next mutants can be compiled together.
func (s search) compatible(files version, victims []*victim) []*victim {
	batch := victims[:1:1]
	for _, v := range victims[1:] {
		if _, err := s.with(files, nextEdits(append(slices.Clip(batch), v))); err == nil {
			batch = append(batch, v)
		}
	}
	return batch
}

// nextEdits gathers the next mutant of each victim. Tests that assert in one helper share theirs.
func nextEdits(victims []*victim) (edits []core.Edit) {
	for _, v := range victims {
		for _, edit := range v.waiting[0].Edits {
			if !slices.Contains(edits, edit) {
				edits = append(edits, edit)
			}
		}
	}
	return edits
}

// mutate runs the next mutant of each victim, with one compilation and one process unless some do not compile.
func (s search) mutate(ctx context.Context, files version, company []string, victims []*victim) {
	mutated, err := s.with(files, nextEdits(victims))
	if err == nil {
		err = s.show(ctx, mutated)
	}
	if half := len(victims) / 2; err != nil && half > 0 && ctx.Err() == nil {
		s.mutate(ctx, files, company, victims[:half])
		s.mutate(ctx, files, company, victims[half:])
		return
	}
	if err != nil {
		victims[0].waiting = victims[0].waiting[1:]
		return
	}
	results := s.study.Outcomes(ctx, "", company)
	for _, v := range victims {
		// A test that hangs, or never starts, has not shown that its assertions work.
		if !v.waiting[0].Fallback {
			v.waiting = slices.DeleteFunc(v.waiting, func(m lang.Mutant) bool { return m.Fallback })
		}
		if v.ran++; results.Of(v.id).Status == core.Failed {
			v.killed++
		} else {
			v.survivor = new(v.waiting[0])
		}
		v.waiting = v.waiting[1:]
	}
}
