package experiment

import (
	"fmt"

	"neuroflake/internal/base/distinct"
	"neuroflake/internal/execute/runner"
)

// resources returns what a process needs for itself. Without tracing, that is its whole module.
func (s *Study) resources(steps []runner.Step) map[string]bool {
	if !s.can(runner.Concurrent) || !s.can(runner.Traces) {
		return map[string]bool{"module " + s.suite.Module(): true}
	}
	resources := map[string]bool{}
	for _, exposure := range s.exposuresOf(steps) {
		for _, file := range exposure.Files {
			resources["file "+file] = true
		}
		for _, port := range exposure.Ports {
			resources[fmt.Sprint("port ", port.Number)] = true
		}
	}
	return resources
}

func (s *Study) exposuresOf(steps []runner.Step) (exposures []*runner.Exposure) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, step := range steps {
		for _, id := range step.Tests {
			if subject := s.subjects[id]; subject != nil && subject.exposure != nil {
				exposures = append(exposures, subject.exposure)
			}
		}
	}
	return exposures
}

// restore undoes what a process wrote, where the runner can, so that the next one really is fresh.
func (s *Study) restore(steps []runner.Step, result *runner.Result) error {
	exposures := s.exposuresOf(steps)
	for _, entry := range result.Entries {
		if entry.Exposure != nil {
			exposures = append(exposures, entry.Exposure)
		}
	}
	var files []string
	for _, exposure := range exposures {
		files = append(files, exposure.Files...)
	}
	if restorer, can := s.suite.(runner.Restorer); can && len(files) > 0 {
		return restorer.Restore(distinct.Of(files))
	}
	return nil
}
