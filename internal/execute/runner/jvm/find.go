// Package jvm runs tests under Maven and Gradle. For experiments it also
// replays the test JVM that either tool starts, with a launcher that can order and repeat tests.
package jvm

import (
	"cmp"
	"context"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

const maxSourceBytes = 16 << 20

var (
	gradleFiles   = []string{"build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"}
	sourceEndings = []string{".java", ".kt", ".groovy", ".scala"}
	// javaID leaves out every character that a tool's selectors treat specially. A parameter case is dropped.
	javaID      = regexp.MustCompile(`^([\pL_$][\pL\pN_$]*(?:\.[\pL_$][\pL\pN_$]*)*#[\pL\pN_$][\pL\pN_$ '-]*)(?:[(\[{].*)?$`)
	packageLine = regexp.MustCompile(`(?m)^\s*package\s+([\pL\pN_$.]+)`)
	sourceSet   = regexp.MustCompile(`^(.*)/src/(\w+)/(?:java|kotlin|groovy|scala)/`)
)

// Finder locates tests by ids like package.Class#method, through their source files.
type Finder struct {
	setup runner.Setup
	// tool is "maven" or "gradle" when the user chose, and task a Gradle task that the user named.
	tool, task string
	// sources maps a file's name, without its ending, to its paths.
	sources map[string][]string
	// runners is keyed by module, and ofFolder by the folder of a source file.
	runners, ofFolder map[string]*module
}

// NewFinder returns a Finder. Both tool and task may be empty.
func NewFinder(setup runner.Setup, tool, task string) *Finder {
	return &Finder{setup: setup, tool: tool, task: task, runners: map[string]*module{}, ofFolder: map[string]*module{}}
}

// Find implements runner.Finder. Neither tool can select one parameter case, so a target is a whole method.
func (f *Finder) Find(_ context.Context, id, file string) ([]runner.Target, error) {
	match := javaID.FindStringSubmatch(id)
	if match == nil {
		return nil, nil
	}
	id = match[1]
	files := []string{file}
	if !slices.Contains(sourceEndings, filepath.Ext(file)) {
		files = f.sourcesOf(topClass(id))
	}
	var targets []runner.Target
	for _, file := range files {
		r := f.ofFolder[filepath.Dir(file)]
		if r == nil {
			r = f.runnerFor(file)
			f.ofFolder[filepath.Dir(file)] = r
		}
		if r == nil || slices.ContainsFunc(targets, func(t runner.Target) bool { return t.Runner == r }) {
			continue
		}
		if m, ok := r.commandLine.(*maven); ok {
			m.sources[core.ContainerOf(id)] = file
		}
		r.ids, r.files = append(r.ids, id), append(r.files, file)
		targets = append(targets, runner.Target{ID: id, File: file, Runner: r})
	}
	return targets, nil
}

// topClass returns the outermost class of an id.
func topClass(id string) string {
	class, _, _ := strings.Cut(core.ContainerOf(id), "$")
	return class
}

func (f *Finder) sourcesOf(class string) []string {
	if f.sources == nil {
		f.sources = map[string][]string{}
		runner.Walk(cmp.Or(runner.Above(f.setup.Dir, append(gradleFiles, "pom.xml")...), f.setup.Dir), func(path string) {
			if ending := filepath.Ext(path); slices.Contains(sourceEndings, ending) {
				name := strings.TrimSuffix(filepath.Base(path), ending)
				f.sources[name] = append(f.sources[name], path)
			}
		})
	}
	return findSources(f.sources, class, "")
}

// findSources looks a class up among files, which are keyed by their names without endings.
// The name of its file may be given, as a class file records it.
func findSources(sources map[string][]string, class, fileName string) []string {
	dot := strings.LastIndexByte(class, '.')
	pkg, name := class[:max(dot, 0)], class[dot+1:]
	name, _, _ = strings.Cut(name, "$")
	if fileName != "" {
		return slices.DeleteFunc(slices.Clone(sources[strings.TrimSuffix(fileName, filepath.Ext(fileName))]), func(path string) bool {
			return filepath.Base(path) != fileName || packageOf(readSource(path)) != pkg
		})
	}
	if files := declaring(sources[name], pkg, name); len(files) > 0 {
		return files
	}
	// A class that is not public may stand in a file of another name.
	var neighbours []string
	for _, paths := range sources {
		for _, path := range paths {
			if strings.HasSuffix(filepath.ToSlash(filepath.Dir(path)), strings.ReplaceAll(pkg, ".", "/")) {
				neighbours = append(neighbours, path)
			}
		}
	}
	slices.Sort(neighbours)
	return declaring(neighbours, pkg, name)
}

func declaring(paths []string, pkg, name string) []string {
	declaration := regexp.MustCompile(`\b(?:class|record|object)\s+` + regexp.QuoteMeta(name) + `[^\pL\pN_$]`)
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		source := readSource(path)
		return packageOf(source) != pkg || !declaration.Match(source)
	})
}

func readSource(path string) []byte {
	source, _ := textfile.Read(path, maxSourceBytes) // A file that cannot be read declares nothing.
	return source
}

func packageOf(source []byte) string {
	if match := packageLine.FindSubmatch(source); match != nil {
		return string(match[1])
	}
	return ""
}

// markers returns the names of the files that make a folder a module.
func (f *Finder) markers() []string {
	switch f.tool {
	case "maven":
		return []string{"pom.xml"}
	case "gradle":
		return gradleFiles
	default:
		return append([]string{"pom.xml"}, gradleFiles...)
	}
}

// usesMaven gives a module with both builds to Maven, unless only Gradle is at hand.
func (f *Finder) usesMaven(module string) bool {
	_, noMaven := exec.LookPath("mvn")
	prefersGradle := f.tool == "" && runner.Exists(module, "gradlew") && !runner.Exists(module, "mvnw") && noMaven != nil
	return f.tool != "gradle" && runner.Exists(module, "pom.xml") && !prefersGradle
}

func (f *Finder) runnerFor(file string) *module {
	dir := runner.Above(filepath.Dir(file), f.markers()...)
	if dir == "" {
		return nil
	}
	if f.usesMaven(dir) {
		if f.runners[dir] == nil {
			f.runners[dir] = &module{commandLine: newMaven(f.setup, dir), setup: f.setup}
		}
		return f.runners[dir]
	}
	task := "test"
	// A Gradle project needs no build file of its own, and a source set usually has a task of its name.
	if match := sourceSet.FindStringSubmatch(filepath.ToSlash(file)); match != nil && len(match[1]) >= len(dir) {
		dir, task = filepath.FromSlash(match[1]), match[2]
	}
	task = cmp.Or(f.task, task)
	key := dir + ":" + task
	if f.runners[key] == nil {
		f.runners[key] = &module{commandLine: newGradle(f.setup, dir, task), setup: f.setup, task: task}
	}
	return f.runners[key]
}
