// Package detect picks the runner for a test, from its id and the project's files.
package detect

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/execute/runner/cargo"
	"neuroflake/internal/execute/runner/custom"
	"neuroflake/internal/execute/runner/gotest"
	"neuroflake/internal/execute/runner/jest"
	"neuroflake/internal/execute/runner/jvm"
	"neuroflake/internal/execute/runner/pytest"
)

const maxIDBytes = 4 << 10

// Runners lists the names that Options.Runner takes.
func Runners() []string {
	return []string{"maven", "gradle", "go", "pytest", "jest", "vitest", "cargo"}
}

// Options say where and how tests are run. Only Dir is required.
type Options struct {
	Dir string
	// Runner overrides detection, and Task names Gradle's test task.
	Runner, Task string
	// Command is a custom command line, and Reports a pattern for the reports that it writes.
	Command, Reports string
	// Args are passed on to the runner.
	Args []string
}

// Project finds tests under one folder.
type Project struct {
	dir     string
	finders []runner.Finder
	// anyID is true for a custom command, which needs no project files.
	anyID bool
}

// Open checks the options and runs nothing.
func Open(host *proc.Host, options Options) (*Project, error) {
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", options.Dir)
	}
	setup := runner.Setup{Host: host, Dir: dir, Args: options.Args, Chosen: options.Runner != ""}
	if options.Command != "" {
		command, err := custom.New(setup, options.Command, options.Reports)
		return &Project{dir, []runner.Finder{command}, true}, err
	}
	if options.Reports != "" {
		return nil, errors.New("a pattern for reports needs a custom command")
	}
	project := &Project{dir: dir}
	add := func(finder runner.Finder, names ...string) {
		if options.Runner == "" || slices.Contains(names, options.Runner) {
			project.finders = append(project.finders, finder)
		}
	}
	add(jest.NewFinder(setup, options.Runner), "jest", "vitest")
	add(pytest.NewFinder(setup), "pytest")
	add(jvm.NewFinder(setup, options.Runner, options.Task), "maven", "gradle")
	add(gotest.NewFinder(setup), "go")
	add(cargo.NewFinder(setup), "cargo")
	return project, nil
}

// CheckID refuses an id that no runner could be asked for.
func CheckID(id string) error {
	switch {
	case strings.TrimSpace(id) == "":
		return errors.New("a test's id is empty")
	case len(id) > maxIDBytes:
		return fmt.Errorf("a test's id is longer than the limit of %d bytes", maxIDBytes)
	case strings.HasPrefix(id, "-") || strings.ContainsFunc(id, unicode.IsControl):
		return fmt.Errorf("%q is not a test's id: it starts with a dash or holds a control character", id)
	}
	return nil
}

// Find returns the tests with an id, or a runner.Unavailable that says why there
// are none. A file picks among modules that share the id, and may be empty.
func (p *Project) Find(ctx context.Context, id, file string) ([]runner.Target, error) {
	if err := CheckID(id); err != nil {
		return nil, runner.Unavailable(err.Error())
	}
	source := p.locate(file)
	for _, finder := range p.finders {
		if targets, err := finder.Find(ctx, id, source); err != nil || len(targets) > 0 {
			return targets, err
		}
	}
	if !core.IsID(id) && !strings.Contains(id, "::") {
		return nil, runner.Unavailable("not found: an id looks like package.Class#method, import/path#TestName or file#title")
	}
	return nil, runner.Unavailablef("not found: no project in %s has such a class, package or file", runner.Relative(p.dir))
}

// locate returns a file's absolute path, or "" if it was named on another machine or from another folder.
func (p *Project) locate(file string) string {
	for _, path := range []string{file, filepath.Join(p.dir, file)} {
		if absolute, err := filepath.Abs(path); err == nil && file != "" && runner.Exists(path, "") {
			return absolute
		}
	}
	return ""
}

var projectFiles = []string{"pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts", "go.mod",
	"package.json", "Cargo.toml", "pyproject.toml", "pytest.ini", "setup.cfg", "setup.py", "tox.ini"}

// Check explains a search that found nothing: it fails when the folder has no project at all.
func (p *Project) Check() error {
	found := p.anyID || runner.Above(p.dir, projectFiles...) != ""
	if !found {
		runner.Walk(p.dir, func(path string) {
			found = found || slices.Contains(projectFiles, filepath.Base(path)) || filepath.Ext(path) == ".py"
		})
	}
	if !found {
		return fmt.Errorf("%s has no Maven, Gradle, Go, pytest, Jest, Vitest or Cargo project; give its folder with --dir, or a --command", p.dir)
	}
	return nil
}
