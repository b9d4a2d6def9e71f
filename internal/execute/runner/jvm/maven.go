package jvm

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

// maven runs the tests of one module under Maven itself.
type maven struct {
	mavenBuild
	module string
	// execution is that of Surefire whose results count, or empty for all.
	execution string
	// sources maps the classes that were asked for to their files.
	sources map[string]string
}

func newMaven(setup runner.Setup, module string) *maven {
	return &maven{mavenBuild: mavenBuild{Setup: setup, root: reactorRoot(module)}, module: module, sources: map[string]string{}}
}

func (m *maven) Name() string   { return "maven" }
func (m *maven) Module() string { return m.module }

// line returns a call of Maven's test phase. The whole lifecycle runs each time: the bare
// goal would miss what plugins add to the JVM, and take sibling modules from stale installed jars.
func (m *maven) line(flags ...string) []string {
	args := append(mavenCommand(m.root), "test")
	if m.module != m.root {
		args = append(args, "-pl", runner.Within(m.root, m.module), "-am", "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false")
	}
	return append(args, flags...)
}

// runFlags let every test run once, and make every class look newer than its source, since other JVMs may be using it.
var runFlags = []string{"-Dmaven.test.failure.ignore=true", "-Dsurefire.rerunFailingTestsCount=0", "-Dsurefire.skipAfterFailureCount=0",
	"-Dmaven.compiler.useIncrementalCompilation=false", "-DlastModGranularityMs=2000000000"}

var mavenError = regexp.MustCompile(`(?m)^\[ERROR\] +(\S.*)$`)

func mavenComplaint(exit *proc.Exit) string {
	for _, match := range mavenError.FindAllStringSubmatch(exit.Tail(256<<10), -1) {
		if !strings.HasPrefix(match[1], "COMPILATION ERROR") {
			return testreport.NewFailure("", match[1], "").Headline()
		}
	}
	return runner.Complaint(exit)
}

var mayHaveCases = regexp.MustCompile(`Parameter|@RunWith|\bclass\s+\w+[^{]*(?:\bextends\b|:)`)

func (m *maven) Selector(id string) string {
	return surefireSelector(id, m.sources[core.ContainerOf(id)])
}

func surefireSelector(id, file string) string {
	source := readSource(file)
	has := func(word string) bool { return bytes.Contains(source, []byte(word)) }
	// JUnit 4 names a test's cases method[0], method[1] and so on. The runner that makes them may be inherited from any file or jar.
	if class, method := core.SplitID(id); method == "" {
		return class
	} else if mayHaveCases.Match(source) && !has("jupiter") && !has("testng") {
		return id + "+" + method + "[*]"
	}
	return id
}

func (m *maven) Command(id string) string {
	return runner.ShellLine(m.root, nil, m.line(append([]string{"-Dtest=" + m.Selector(id)}, m.Args...)...)...)
}

// runTests has our extension send Surefire's reports to a scratch folder, and skip the tests of other modules.
func (m *maven) runTests(ctx context.Context, ids []string, fileOf func(id string) string, limits proc.Limits) (*runner.Result, error) {
	folder, flags, err := m.extension(ctx, map[string]string{"modules": m.module, "run": m.execution})
	if err != nil {
		return nil, err
	}
	var selectors []string
	for _, id := range ids {
		selectors = append(selectors, surefireSelector(id, cmp.Or(m.sources[core.ContainerOf(id)], fileOf(id))))
	}
	// A property that never repeats defeats any build cache.
	own := []string{"-Dtest=" + strings.Join(selectors, ","), "-Dneuroflake.run=" + rand.Text()}
	exit, err := m.call(ctx, m.line(slices.Concat(flags, runFlags, own)...), limits)
	if err != nil {
		return nil, err
	}
	defer exit.Discard()
	return readSurefire(filepath.Join(folder, "reports"), exit), nil
}

var runningLine = regexp.MustCompile(`(?m)^(?:\[INFO\] )?Running ([\pL\pN_$.]+)\s*$`)

func readSurefire(reports string, exit *proc.Exit) *runner.Result {
	result, output := runner.NewResult(exit), exit.Tail(1<<20)
	for _, path := range testreport.PreferNamed(reportsByAge(reports)) {
		if report, err := testreport.ReadFile(path); err != nil {
			result.Problem = err.Error()
		} else {
			result.AddReport(report)
		}
	}
	for i, entry := range result.Entries {
		// Surefire's reportNameSuffix follows the class in round brackets, and some runners' rows in square ones.
		class, name := core.SplitID(entry.ID)
		class, _, _ = strings.Cut(class, "(")
		if row := strings.IndexByte(class, '['); row >= 0 {
			class, result.Entries[i].Case = class[:row], class[row:]+entry.Case
		}
		result.Entries[i].ID = core.JoinID(class, name)
	}
	crashed := strings.Contains(output, "The forked VM terminated without")
	if running := runningLine.FindAllStringSubmatch(output, -1); running != nil && (exit.Hung || crashed) {
		result.Stuck = core.SetupID(running[len(running)-1][1])
	}
	if crashed && !result.Stopped {
		result.Problem = "the JVM exited before Surefire wrote its report"
	}
	return result
}

// reportsByAge lists Surefire's reports in the order in which their classes ended.
func reportsByAge(dir string) []string {
	entries, _ := os.ReadDir(dir) // No folder means no reports.
	var paths []string
	written := map[string]time.Time{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), "TEST-") && strings.HasSuffix(entry.Name(), ".xml") {
			path := filepath.Join(dir, entry.Name())
			paths, written[path] = append(paths, path), info.ModTime()
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return written[a].Compare(written[b]) })
	return paths
}

var (
	xmlComment    = regexp.MustCompile(`(?s)<!--.*?-->`)
	moduleElement = regexp.MustCompile(`<(?:module|subproject)>\s*([^<]*?)\s*</`)
)

// reactorRoot returns the outermost folder whose POM builds the module, directly or through others.
func reactorRoot(module string) string {
	root := module
	for dir := module; !runner.Exists(dir, ".git") && filepath.Dir(dir) != dir; {
		dir = filepath.Dir(dir)
		if listed := listedModules(dir); slices.Contains(listed, root) || slices.Contains(listed, module) {
			root = dir
		}
	}
	return root
}
