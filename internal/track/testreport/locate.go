package testreport

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/project/checkout"
)

// Locator finds the places of one report's tests.
type Locator struct {
	project *checkout.Checkout
	dialect Dialect
	// module is what the report's own path suggests.
	module string
	known  map[[2]string]checkout.Place
	// sources has the lines of the files that failures name, by container and file.
	sources map[[2]string][]string
}

// Locator returns the report's locator in a project. A module that is not empty overrides the report's path.
func (r *Report) Locator(project *checkout.Checkout, module string) *Locator {
	if module == "" {
		module = r.moduleIn(project)
	}
	return &Locator{project, r.Dialect, checkout.CleanModule(module), map[[2]string]checkout.Place{}, map[[2]string][]string{}}
}

// idsHoldModule reports whether the dialect's ids name a package, which no two modules share.
func (d Dialect) idsHoldModule() bool { return d == GoTest || d == Nextest || d == Libtest }

func (r *Report) moduleIn(project *checkout.Checkout) string {
	file, inside := project.Relative(r.Path)
	if !inside {
		file = filepath.ToSlash(r.Path)
	}
	switch {
	case r.Dialect.idsHoldModule():
		return ""
	case r.Dialect == Pytest || r.Dialect == Jest || r.Dialect == Vitest:
		if inside {
			return project.ModuleOf(file)
		}
		return ""
	}
	// Maven and Gradle write their reports under the module's output folder.
	for _, folder := range []string{"/target/", "/build/"} {
		if i := strings.LastIndex("/"+file, folder); i > 0 && inside {
			return file[:i-1]
		} else if i > 0 {
			return path.Base(file[:i])
		}
	}
	return ""
}

// Place returns where a test of the report lives, and pins its failures to their source there.
func (l *Locator) Place(ctx context.Context, test *Test) checkout.Place {
	container := core.ContainerOf(test.ID)
	key := [2]string{container, test.File}
	place, known := l.known[key]
	if !known {
		place = l.find(ctx, container, test.File)
		l.known[key] = place
	}
	for _, failure := range test.Failures() {
		failure.pin(func(file string) []string { return l.linesOf(ctx, file, test, place) })
	}
	return place
}

func (l *Locator) linesOf(ctx context.Context, file string, test *Test, place checkout.Place) []string {
	key := [2]string{core.ContainerOf(test.ID), file}
	if l.sources[key] == nil {
		near := place.File
		if l.dialect == GoTest {
			near = l.project.Declaration(ctx, test.ID, place).File
		}
		l.sources[key] = readLines(l.project, l.project.Nearest(ctx, file, near))
	}
	return l.sources[key]
}

func (l *Locator) find(ctx context.Context, container, reported string) checkout.Place {
	place := checkout.Place{Module: l.module, File: reported}
	if l.dialect.idsHoldModule() {
		return place
	}
	if file := l.pick(l.project.ContainerFiles(ctx, container, reported)); file != "" {
		place.File = file
		// A real module may run another's tests, with other settings.
		if l.module == "" || !l.project.IsJVMModule(l.module) {
			place.Module = l.project.ModuleOf(file)
		}
	} else if l.dialect == JUnit && l.module == "" && reported != "" && reported != container {
		// Only the file tells apart two such tests with one id.
		place.Module = reported
	}
	return place
}

// pick chooses among files of one name by the report's module, or gives up.
func (l *Locator) pick(files []string) string {
	if len(files) == 1 {
		return files[0]
	}
	best, bestLength := "", -1
	for _, file := range files {
		module := l.project.ModuleOf(file)
		if len(module) > bestLength && strings.HasSuffix("/"+l.module, "/"+module) {
			best, bestLength = file, len(module)
		}
	}
	return best
}
