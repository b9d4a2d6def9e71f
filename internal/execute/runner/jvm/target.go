package jvm

import (
	"context"
	"os"
	"slices"

	"neuroflake/internal/execute/runner"
)

// commandLine is what a build tool knows of a module without running.
type commandLine interface {
	Name() string
	Module() string
	Selector(id string) string
	Command(id string) string
	toolRunner
}

// module is the Runner of the tests that Find has found in one module, or in one of Gradle's test tasks.
type module struct {
	commandLine
	setup runner.Setup
	task  string
	// ids and files are those tests and their sources.
	ids, files []string
}

// Build returns, of the test JVMs that the build starts for the module, the one that runs most of the wanted tests.
func (m *module) Build(ctx context.Context) (runner.Suite, error) {
	suites, err := NewFinder(m.setup, m.Name(), m.task).Suites(ctx, runner.Distinct(m.files))
	if err != nil {
		return nil, err
	}
	suites = slices.DeleteFunc(suites, func(s runner.Suite) bool { return !sameFolder(s.Module(), m.Module()) })
	if len(suites) == 0 {
		// The tool may still run a test that is asked for by name, such as one of Failsafe's.
		idle := &fork{Name: m.Name(), Module: m.Module(), Problem: "the build starts no test JVM in " + runner.Relative(m.Module())}
		return &suite{project: newProject(m.setup.Host, &recording{}), fork: idle, tool: m.commandLine}, nil
	}
	best, most := suites[0], 0
	for i := 0; len(suites) > 1 && i < len(suites); i++ {
		listed, _ := suites[i].List(ctx) // One that cannot list its tests cannot run them either.
		if count := len(slices.DeleteFunc(slices.Clone(m.ids), func(id string) bool { return !slices.Contains(listed, id) })); count > most {
			best, most = suites[i], count
		}
	}
	return best, nil
}

func sameFolder(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
