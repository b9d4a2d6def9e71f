package jvm

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/execute/runner"
)

// recording is what one call of a build tool has built and told us.
type recording struct {
	Forks []*fork
	// Modules has the folders of all that was built, wanted or not.
	Modules []moduleFolders
	// ASMJar is empty when the build could not fetch it.
	ASMJar string
}

type moduleFolders struct {
	Home string
	// Output holds whatever the build writes.
	Output           string
	Sources, Classes []string
}

// build is a Maven reactor or a Gradle build.
type build interface {
	// record compiles the modules with tests in or under some paths, and runs no test.
	record(ctx context.Context, paths []string) (*recording, error)
	// underTool returns what runs the tests of a fork through the tool itself.
	underTool(f *fork) toolRunner
}

// buildRoot names a build.
type buildRoot struct{ tool, dir string }

// Suites implements runner.SuiteFinder, with one call of its tool for each build.
func (f *Finder) Suites(ctx context.Context, paths []string) ([]runner.Suite, error) {
	var roots []buildRoot
	wanted := map[buildRoot][]string{}
	for _, path := range paths {
		for _, root := range f.buildsAt(path) {
			if wanted[root] == nil {
				roots = append(roots, root)
			}
			wanted[root] = append(wanted[root], path)
		}
	}
	var suites []runner.Suite
	var failures []error
	for _, root := range roots {
		var tool build = &mavenBuild{Setup: f.setup, root: root.dir}
		if root.tool == "gradle" {
			tool = &gradleBuild{Setup: f.setup, root: root.dir, task: cmp.Or(f.task, "test")}
		}
		recorded, err := f.recordOnce(ctx, root, tool, wanted[root])
		if err != nil {
			failures = append(failures, err)
			continue
		}
		shared := newProject(f.setup.Host, recorded)
		for _, fork := range recorded.Forks {
			suites = append(suites, &suite{project: shared, fork: fork, tool: tool.underTool(fork)})
		}
	}
	return suites, errors.Join(failures...)
}

// buildsAt returns the build that a path is part of, or else the outermost ones under it.
// A build inside another's folder that is no module of it is usually an example or a fixture.
func (f *Finder) buildsAt(path string) []buildRoot {
	var sources []string
	dir := path
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		dir, sources = filepath.Dir(path), []string{path}
	} else {
		runner.Walk(path, func(file string) { sources = append(sources, file) })
	}
	if root, found := f.buildOf(dir); found {
		isBuildFolder := path == dir && runner.Exists(dir, f.markers()...)
		if isBuildFolder || slices.ContainsFunc(sources, isSource) {
			return []buildRoot{root}
		}
		return nil
	}
	var modules []string
	for _, file := range sources {
		if slices.Contains(f.markers(), filepath.Base(file)) {
			modules = append(modules, filepath.Dir(file))
		}
	}
	var roots []buildRoot
	for _, module := range modules {
		isNested := slices.ContainsFunc(modules, func(other string) bool { return other != module && isWithin(other, module) })
		if root, found := f.buildOf(module); found && !isNested && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

func (f *Finder) buildOf(dir string) (buildRoot, bool) {
	module := runner.Above(dir, f.markers()...)
	switch {
	case module == "":
		return buildRoot{}, false
	case f.usesMaven(module):
		return buildRoot{"maven", reactorRoot(module)}, true
	default:
		return buildRoot{"gradle", gradleRoot(module)}, true
	}
}

func isSource(path string) bool { return slices.Contains(sourceEndings, filepath.Ext(path)) }

// isWithin reports whether path is dir or lies under it.
func isWithin(dir, path string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator))+string(filepath.Separator))
}
