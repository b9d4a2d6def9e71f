package rerun

import (
	"cmp"
	"context"
	"errors"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/execute/runner/detect"
)

// Once builds a test of the project in dir and runs it alone, once. The file may be empty. A test that
// cannot be found, compiled or finished has a Missing outcome; an error means that the runner cannot work.
func Once(ctx context.Context, dir, id, file string, timeout time.Duration) (runner.Summary, error) {
	host, err := proc.NewHost()
	if err != nil {
		return runner.Summary{}, err
	}
	defer host.Close(ctx)
	outcome, err := once(ctx, host, dir, id, file, timeout)
	if reason, ok := errors.AsType[runner.Unavailable](err); ok {
		return runner.Summary{Status: core.Missing, Reason: string(reason)}, nil
	}
	return outcome, err
}

func once(ctx context.Context, host *proc.Host, dir, id, file string, timeout time.Duration) (runner.Summary, error) {
	project, err := detect.Open(host, detect.Options{Dir: dir})
	if err != nil {
		return runner.Summary{}, err
	}
	found, err := find(ctx, project, id, file)
	switch {
	case err != nil:
		return runner.Summary{}, err
	case len(found) > 1:
		return runner.Summary{}, runner.Unavailablef("%d modules have a test with this id", len(found))
	case found[0].Runner == nil:
		return runner.Summary{}, runner.Unavailable(found[0].NotFound)
	}
	target := found[0].Target
	suite, err := target.Runner.Build(ctx)
	if err != nil {
		return runner.Summary{}, err
	}
	// One run has no second opinion, so it is the build tool's.
	if _, isLaunched := suite.(runner.Launched); isLaunched {
		suite = toolSuite{suite}
	}
	result, err := limitedSuite{suite, timeout}.Execute(ctx, runner.Only(target.ID))
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return runner.Summary{}, err
	}
	if result.Stopped {
		return runner.Summary{}, runner.Unavailable(result.Problem)
	}
	return result.Outcome(target.ID, 0), nil
}
