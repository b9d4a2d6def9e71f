package checkout

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/track/testreport"
)

// Place is where a test lives. Both paths start at Root, and are empty when unknown.
type Place struct {
	// Module tells apart tests with one id. It is empty for the top module.
	Module string
	File   string
}

// Locator finds the places of one report's tests.
type Locator struct {
	checkout *Checkout
	dialect  testreport.Dialect
	// module is what the report's own path suggests.
	module string
	known  map[[2]string]Place
}

// Locator returns the locator for a report. A module that is not empty overrides the report's path.
func (c *Checkout) Locator(report *testreport.Report, module string) *Locator {
	if module == "" {
		module = c.moduleOfReport(report)
	}
	return &Locator{c, report.Dialect, CleanModule(module), map[[2]string]Place{}}
}

// CleanModule spells a module's folder as places do: "." is the top module, "".
func CleanModule(folder string) string {
	return strings.Trim(path.Clean("/"+filepath.ToSlash(folder)), "/")
}

func (c *Checkout) moduleOfReport(report *testreport.Report) string {
	file, inside := c.Relative(report.Path)
	if !inside {
		file = filepath.ToSlash(report.Path)
	}
	switch report.Dialect {
	case testreport.GoTest, testreport.Nextest:
		// Their ids already hold the package.
		return ""
	case testreport.Pytest, testreport.Jest, testreport.Vitest:
		if inside {
			return c.ModuleOf(file)
		}
		return ""
	}
	for _, folder := range []string{"/target/", "/build/"} {
		if i := strings.LastIndex("/"+file, folder); i > 0 && inside {
			return file[:i-1]
		} else if i > 0 {
			return path.Base(file[:i])
		}
	}
	return ""
}

// ModuleOf returns the module of a file that is named from Root.
func (c *Checkout) ModuleOf(file string) string {
	markers := []string{"package.json", "pyproject.toml", "setup.py", "pytest.ini"}
	switch path.Ext(file) {
	case ".go", ".rs":
		return ""
	case ".java", ".kt", ".groovy", ".scala":
		if i := strings.Index("/"+file, "/src/"); i >= 0 {
			return file[:max(0, i-1)]
		}
		markers = javaBuildFiles()
	}
	for dir := path.Dir(file); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if c.hasAny(dir, markers) {
			return dir
		}
	}
	return ""
}

func javaBuildFiles() []string { return []string{"pom.xml", "build.gradle", "build.gradle.kts"} }

func (c *Checkout) hasAny(dir string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return c.Has(path.Join(dir, name)) })
}

// Place returns where a test of the report lives.
func (l *Locator) Place(ctx context.Context, test *testreport.Test) Place {
	container, _, _ := strings.Cut(test.ID, "#")
	key := [2]string{container, test.File}
	place, known := l.known[key]
	if !known {
		place = l.find(ctx, container, test.File)
		l.known[key] = place
	}
	return place
}

func (l *Locator) find(ctx context.Context, container, reported string) Place {
	place := Place{Module: l.module, File: reported}
	if l.dialect == testreport.GoTest || l.dialect == testreport.Nextest {
		return place
	}
	if file := l.pick(l.checkout.containerFiles(ctx, container, reported)); file != "" {
		place.File = file
		// A real module may run another's tests, with other settings.
		if l.module == "" || !l.checkout.hasAny(l.module, javaBuildFiles()) {
			place.Module = l.checkout.ModuleOf(file)
		}
	} else if l.dialect == testreport.JUnit && l.module == "" && reported != "" && reported != container {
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
		module := l.checkout.ModuleOf(file)
		if len(module) > bestLength && strings.HasSuffix("/"+l.module, "/"+module) {
			best, bestLength = file, len(module)
		}
	}
	return best
}

// containerFiles returns the files that may hold a class, a Python module or a script.
func (c *Checkout) containerFiles(ctx context.Context, container, reported string) []string {
	if reported != "" {
		return c.Find(ctx, reported)
	}
	if files := c.Find(ctx, container); files != nil && IsCode(files[0]) {
		return files
	}
	outer, _, _ := strings.Cut(container, "$")
	for stem := strings.ReplaceAll(outer, ".", "/"); stem != "." && stem != "/"; stem = path.Dir(stem) {
		for _, extension := range []string{".java", ".py", ".kt", ".groovy", ".scala"} {
			files := slices.DeleteFunc(c.Find(ctx, stem+extension), func(file string) bool { return len(file) < len(stem+extension) })
			if len(files) > 0 {
				return files
			}
		}
	}
	return nil
}

// maxSourceBytes is far above any source file written by a person.
const maxSourceBytes = 8 << 20

// Read returns the text of a file that is named from Root, or "" if it cannot be read.
func (c *Checkout) Read(file string) string {
	if !filepath.IsLocal(filepath.FromSlash(file)) {
		return ""
	}
	if info, err := os.Stat(c.Abs(file)); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	text, _ := textfile.Read(c.Abs(file), maxSourceBytes)
	return string(text)
}
