package main

import (
	"context"
	"errors"
	"path/filepath"

	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/execute/runner/detect"
)

// suiteRun times one process that runs a module's tests as hunt's launcher does, without the build.
func (m module) suiteRun(measured *measurement, trace bool) error {
	ctx := context.Background()
	host, err := proc.NewHost()
	if err != nil {
		return err
	}
	defer host.Close(ctx)
	project, err := detect.Open(host, detect.Options{Dir: m.root})
	if err != nil {
		return err
	}
	suites, err := project.Suites(ctx, []string{filepath.Join(m.root, m.folder)})
	if err != nil || len(suites) == 0 {
		return errors.Join(err, errors.New("no suite to run"))
	}
	result, err := suites[0].Execute(ctx, runner.Plan{Trace: trace})
	if err == nil {
		measured.Seconds, measured.Tests = result.Elapsed.Seconds(), len(result.Entries)
	}
	return err
}
