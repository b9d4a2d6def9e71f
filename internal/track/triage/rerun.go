package triage

import (
	"context"

	"neuroflake/internal/track/history"
	"neuroflake/internal/track/testreport"
)

type rerunResult struct {
	failure *testreport.Failure
	err     error
}

// rerunner gives each doubtful test one isolated run.
type rerunner struct {
	run   RerunFunc
	limit int
	done  map[history.Key]rerunResult
}

func (r rerunner) decide(ctx context.Context, e *evidence) decision {
	d := decide(e)
	doubtful := d.confidence < threshold || d.flaky
	if r.run == nil || e.problem != "" || e.past.provenIntermittent || !doubtful || ctx.Err() != nil {
		return d
	}
	// All of a test's cases run together.
	key := history.Key{ID: e.key.ID, Module: e.key.Module}
	result, known := r.done[key]
	if !known && len(r.done) >= r.limit {
		return d.because("it was not rerun: the limit of %d reruns was reached", r.limit)
	} else if !known {
		result.failure, result.err = r.run(ctx, e.key.ID, e.declared.File)
		r.done[key] = result
	}
	switch {
	case result.err != nil:
		return d.because("the rerun gave no result: %v", result.err)
	case result.failure == nil:
		e.past.provenIntermittent = true
		return decide(e).because("it passed when rerun alone")
	}
	e.past.knownFlake = false
	return decide(e).because("it failed again when rerun alone")
}
