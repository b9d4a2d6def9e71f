package jvm

import (
	"bytes"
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

type maven struct {
	runner.Setup
	root, module string
	// sources maps the classes that were asked for to their files.
	sources map[string]string
	config  surefireConfig
}

func newMaven(setup runner.Setup, module string) *maven {
	return &maven{Setup: setup, root: reactorRoot(module), module: module, sources: map[string]string{}}
}

func (m *maven) Name() string   { return "maven" }
func (m *maven) Module() string { return m.module }

// line returns a call of Maven's test phase. The whole lifecycle runs each time: the bare
// goal would miss what plugins add to the JVM, and take sibling modules from stale installed jars.
func (m *maven) line(flags ...string) []string {
	args := append(toolCommand(m.root, "mvnw", ".cmd", "mvn"), "test")
	if m.module != m.root {
		args = append(args, "-pl", runner.Within(m.root, m.module), "-am", "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false")
	}
	return slices.Concat(args, flags, m.Args)
}

var (
	quietFlags = []string{"-B", "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false", "-Dmaven.test.failure.ignore=true",
		"-Dsurefire.rerunFailingTestsCount=0", "-Dsurefire.skipAfterFailureCount=0", "-Djacoco.skip=true", "-Dmaven.clean.skip=true",
		"-Dmaven.build.cache.enabled=false"}
	// compiledFlags make every class look newer than its source.
	compiledFlags = []string{"-Dmaven.compiler.useIncrementalCompilation=false", "-DlastModGranularityMs=2000000000"}
)

func (m *maven) call(ctx context.Context, args, env []string, limits proc.Limits) (*proc.Exit, error) {
	if os.Getenv("MAVEN_OPTS") == "" && !m.config.inProcess {
		// Maven's own JVM is short-lived, and spends a third of its time optimising itself otherwise.
		env = append(env, "MAVEN_OPTS=-XX:TieredStopAtLevel=1")
	}
	return m.Host.Run(ctx, proc.Command{Args: args, Dir: m.root, Env: env, Limits: limits})
}

func (m *maven) Build(ctx context.Context) error {
	// No test runs, and the debug log shows Surefire's settings as Maven resolved them.
	args := m.line(append([]string{"-X", "-DskipTests", "-Dtest=NeuroflakeNoTest"}, quietFlags...)...)
	return runner.WithReportsAside(ctx, m.root, func() []string { return nil }, func() error {
		exit, err := m.call(ctx, args, nil, proc.Limits{})
		if err != nil {
			return err
		}
		defer exit.Discard()
		if !exit.OK() {
			return buildFailure(args, m.root, exit, mavenStarted, mavenComplaint(exit))
		}
		m.config, err = readSurefireConfig(exit.Output, m.module)
		m.config.canSeparate = m.config.canSeparate && !m.mayNeedTestNGReport()
		return err
	})
}

var testOnClass = regexp.MustCompile(`@Test\b(?:\([^()]*\))?[^{};()]*\bclass\s`)

// mayNeedTestNGReport looks for a class whose tests Surefire may leave nameless.
// TestNG's report names them, but each JVM of a batch would overwrite it.
func (m *maven) mayNeedTestNGReport() bool {
	for _, file := range m.sources {
		if source, _ := os.ReadFile(file); testOnClass.Match(source) { // Without it, a batch is worth a try.
			return true
		}
	}
	return false
}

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
	class, method := core.SplitID(id)
	source, _ := os.ReadFile(m.sources[class]) // Without it, the plain selector is right for most tests.
	has := func(word string) bool { return bytes.Contains(source, []byte(word)) }
	// The runner that makes the cases may be inherited from a class in any file or jar.
	if mayHaveCases.Match(source) && !has("jupiter") && !has("testng") {
		// JUnit 4 names a parameterised test's cases method[0], method[1] and so on.
		return id + "+" + method + "[*]"
	}
	return id
}

// selection returns the flags that choose a request's tests.
func (m *maven) selection(r runner.Request) []string {
	var selectors []string
	switch r.Company {
	case runner.InClass:
		selectors = slices.Compact([]string{topClass(r.ID), core.ContainerOf(r.ID)})
	case runner.InSuite:
		if len(m.config.reportDirs) == 1 && len(r.Without) == 0 {
			return nil
		}
		// Without a list, the suites of all the modules that this one needs would run too.
		selectors = m.config.suite(r.Without)
	default:
		for _, id := range append([]string{r.ID}, r.Batch...) {
			selectors = append(selectors, m.Selector(id))
		}
	}
	flags := []string{"-Dtest=" + strings.Join(selectors, ",")}
	if len(r.Batch) > 0 {
		flags = append(flags, "-DforkCount=1", "-DreuseForks=false")
	}
	return flags
}

func (m *maven) Command(r runner.Request) string {
	if r.Company == runner.InClass && len(r.Without) > 0 {
		return ""
	}
	return runner.ShellLine(m.root, r.Env(), m.line(m.selection(r)...)...)
}

// test runs Surefire with the build's reports out of the way, and lets read see the fresh ones.
func (m *maven) test(ctx context.Context, r runner.Request, flags, env []string, read func(*proc.Exit)) error {
	// A property that never repeats defeats any build cache.
	flags = slices.Concat(m.selection(r), flags, quietFlags, compiledFlags, []string{"-Dneuroflake.run=" + rand.Text()})
	return runner.WithReportsAside(ctx, m.root, func() []string { return m.config.reportDirs }, func() error {
		r.Announce()
		exit, err := m.call(ctx, m.line(flags...), env, r.Limits)
		if err == nil {
			read(exit)
			exit.Discard()
		}
		return err
	})
}

func (m *maven) Run(ctx context.Context, r runner.Request) (result *runner.Result, err error) {
	err = m.test(ctx, r, nil, r.Env(), func(exit *proc.Exit) { result = m.read(exit) })
	return result, err
}

func (m *maven) runTests(ctx context.Context, ids []string, limits proc.Limits) (*runner.Result, error) {
	if m.config.ownReports == "" {
		if err := m.Build(ctx); err != nil {
			return nil, err
		}
	}
	return m.Run(ctx, runner.Request{ID: ids[0], Batch: ids[1:], Limits: limits})
}

var runningLine = regexp.MustCompile(`(?m)^(?:\[INFO\] )?Running ([\pL\pN_$.]+)\s*$`)

func (m *maven) read(exit *proc.Exit) *runner.Result {
	result, output := runner.NewResult(exit), exit.Tail(1<<20)
	for _, path := range testreport.PreferNamed(reportsByAge(m.config.ownReports)) {
		if report, err := testreport.ReadFile(path); err != nil {
			result.Problem = err.Error()
		} else {
			result.AddReport(report)
		}
	}
	for i, entry := range result.Entries {
		// Surefire's reportNameSuffix follows the class in brackets.
		class, name := core.SplitID(entry.ID)
		class, _, _ = strings.Cut(class, "(")
		result.Entries[i].ID = core.JoinID(class, name)
	}
	crashed := strings.Contains(output, "The forked VM terminated without")
	if running := runningLine.FindAllStringSubmatch(output, -1); running != nil && (exit.Hung || crashed) {
		result.Stuck = core.SetupID(running[len(running)-1][1])
	}
	switch {
	case result.Stopped:
	case crashed:
		result.Problem = "the JVM exited before Surefire wrote its report"
	case len(result.Entries) == 0 && strings.Contains(output, "Tests are skipped."):
		result.Problem = "skipped: the build skips this module's tests"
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
