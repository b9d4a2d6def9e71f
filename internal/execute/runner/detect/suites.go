package detect

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"neuroflake/internal/execute/runner"
)

// Suites builds the modules that have tests in or under some paths, for every runner found there.
// Without paths it takes the project's folder. One build that fails does not stop the others:
// the suites that did build come back beside the error.
func (p *Project) Suites(ctx context.Context, paths []string) ([]runner.Suite, error) {
	if len(paths) == 0 {
		paths = []string{p.dir}
	}
	absolute := make([]string, len(paths))
	for i, path := range paths {
		var err error
		if absolute[i], err = filepath.Abs(path); err != nil {
			return nil, err
		}
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("look for tests: %w", err)
		}
	}
	var suites []runner.Suite
	var failures []error
	for _, finder := range p.finders {
		if finder, ok := finder.(runner.SuiteFinder); ok && ctx.Err() == nil {
			found, err := finder.Suites(ctx, absolute)
			suites, failures = append(suites, found...), append(failures, err)
		}
	}
	if ctx.Err() != nil {
		return suites, ctx.Err()
	}
	return suites, errors.Join(failures...)
}
