package quarantine

import (
	"context"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/buildlog"
	"neuroflake/internal/track/testreport"
)

// Execution is what one start of a build left behind.
type Execution struct {
	Reports []*testreport.Report
	// Log is nil when the reports and the exit code tell all.
	Log *buildlog.Account
	// ExitCode and ExitedCleanly are as in Gate.
	ExitCode      int
	ExitedCleanly bool
}

// Audit returns the failures of an execution that its failed tests do not explain. It does not judge those tests.
func Audit(ctx context.Context, project *checkout.Checkout, e Execution) []Finding {
	g := &Gate{Project: project, ExitCode: e.ExitCode, ExitedCleanly: e.ExitedCleanly}
	for _, report := range e.Reports {
		g.addRun(ctx, report)
	}
	if e.Log != nil {
		g.logs = []namedLog{{"", e.Log}}
	}
	g.judgeRun()
	return g.decision.Blocking
}
