package buildtool

import (
	"context"
	"fmt"

	"neuroflake/internal/execute/proc"
	"neuroflake/internal/track/buildlog"
)

// other is a command of which we know only where its reports go. It may do anything after its tests,
// so nothing but an exit code of 0, or the FailureCode, shows that it ran to its end.
type other struct{ command }

func (o other) Whole() (*Call, error) {
	var watchers []*watcher
	for _, pattern := range o.Reports {
		watchers = append(watchers, &watcher{places: func() []string { return expand([]string{pattern}) }})
	}
	watch := func() {
		for _, w := range watchers {
			w.start()
		}
	}
	return &Call{Args: o.Command, Watch: watch, Read: func(_ context.Context, exit *proc.Exit) *Results {
		r := &Results{OwnExitCode: true}
		for i, w := range watchers {
			// When a failed test stopped the command, its later reports are still to come.
			if fresh, stale := w.collect(r); fresh == 0 && (exit.Code == 0 || len(watchers) == 1) {
				r.Faults = append(r.Faults, noReport(o.Reports[i], stale))
			}
		}
		// Unless the user vouches for its exit codes, it may well hide its runner's.
		if r.readLog(exit); r.Log == nil && o.FailureCode == 0 {
			r.Log = buildlog.Read(logOf(exit))
		}
		if exit.Code != o.FailureCode {
			r.noteExit(exit)
		}
		return r
	}}, nil
}

func noReport(place string, stale int) string {
	if stale > 0 {
		return fmt.Sprintf("no report was written in %s; the files there are stale", place)
	}
	return "no report was written in " + place
}

func (other) Retry([]Test) (*Call, error) { return nil, nil }
func (other) Rest() (*Call, error)        { return nil, nil }
