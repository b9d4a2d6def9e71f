package buildtool

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

// maven is told to ignore failed tests, so any other failure shows in its exit code.
type maven struct {
	command
	parsed    arguments
	publishes string
	// root is the folder of the POM, as reached from the working folder.
	root string
	// goesOn says that it is told to ignore failed tests.
	goesOn bool
	// retriesLate says that the phase test is not enough for a retry of Surefire's tests.
	retriesLate bool
}

var (
	mavenValued = among("-f --file -s --settings -gs --global-settings -t --toolchains -gt --global-toolchains -P --activate-profiles " +
		"-D --define -pl --projects -rf --resume-from -T --threads -l --log-file -b --builder")
	mavenPublishing = regexp.MustCompile(`(?i)deploy|release|publish|push|\bjib\b.*:build$|build-image`)
	mavenTestGoal   = regexp.MustCompile(`surefire|failsafe`)
	// quietlyIgnoring matches the other plugins that obey maven.test.failure.ignore, and then may not say in the log what failed.
	quietlyIgnoring = regexp.MustCompile(`<artifactId>\s*(?:maven-invoker|maven-karma|jasmine-maven|clojure-maven|gwt-maven|munit-maven|robotframework-maven|specs2-maven)-plugin`)
)

func newMaven(c command) *maven {
	m := &maven{command: c, parsed: parseArguments(c.args, mavenValued), root: "."}
	m.publishes = m.parsed.operand(mavenPublishing.MatchString)
	if pom, given := m.parsed.last("-f --file"); given && isFolder(pom) {
		m.root = pom
	} else if given {
		m.root = filepath.Dir(pom)
	}
	m.goesOn = c.KeepGoing && m.publishes == "" && !slices.ContainsFunc(m.modules(), func(module string) bool { return quietlyIgnoring.Match(readPOM(module)) })
	// A quiet log does not show which executions there are.
	m.retriesLate = m.parsed.has("-q --quiet")
	return m
}

// withProperties sets properties, each written as name=value, in place of the user's.
func withProperties(parsed arguments, properties ...string) []string {
	words := parsed.drop(func(a argument) bool {
		name := strings.TrimPrefix(a.name, "-D")
		if a.name == "-D" || a.name == "--define" {
			name, _, _ = strings.Cut(a.value, "=")
		}
		return slices.ContainsFunc(properties, func(property string) bool { return strings.HasPrefix(property, name+"=") })
	}).words()
	for _, property := range properties {
		words = append(words, "-D"+property)
	}
	return words
}

var mavenGoOn = []string{"maven.test.failure.ignore=true", "surefire.skipAfterFailureCount=0", "failsafe.skipAfterFailureCount=0"}

func (m *maven) Whole() (*Call, error) {
	if !m.goesOn {
		return m.call(m.args), nil
	}
	return m.call(withProperties(m.parsed, mavenGoOn...)), nil
}

func (m *maven) Rest() (*Call, error) { return nil, nil }

func (m *maven) Retry(tests []Test) (*Call, error) {
	var unit, integration, modules []string
	for _, test := range tests {
		if strings.Contains(test.Report, "failsafe") {
			integration = append(integration, surefireSelector(test))
		} else {
			unit = append(unit, surefireSelector(test))
		}
		modules = append(modules, m.moduleOf(test.Report))
	}
	// Selecting nothing would run everything, and skipTests would reach both plugins.
	const nothing = "NeuroflakeSelectsNoTest"
	parsed := m.parsed.without("-l --log-file").drop(func(a argument) bool { return a.isOperand() && !mavenTestGoal.MatchString(a.value) })
	args := withProperties(parsed, slices.Concat(mavenGoOn, []string{
		"test=" + cmp.Or(strings.Join(sortedSet(unit), ","), nothing), "it.test=" + cmp.Or(strings.Join(sortedSet(integration), ","), nothing),
		"surefire.failIfNoSpecifiedTests=false", "failsafe.failIfNoSpecifiedTests=false", "it.failIfNoSpecifiedTests=false", "failIfNoTests=false",
		"jacoco.skip=true", "maven.build.cache.enabled=false"})...)
	args = append(args, m.retryPhase(integration != nil)...)
	if modules = sortedSet(modules); modules[0] != "" && !slices.Contains(modules, ".") && !parsed.has("-pl --projects -rf --resume-from") {
		args = append(args, "-pl", strings.Join(modules, ","), "-am")
	}
	call := m.call(args)
	read := call.Read
	call.Read = func(ctx context.Context, exit *proc.Exit) *Results {
		r := read(ctx, exit)
		// A module may need its neighbours packaged.
		m.retriesLate = m.retriesLate || len(r.Reports) == 0
		return r
	}
	call.Aside = m.reportFolders()
	for _, test := range tests {
		if !slices.Contains(call.Aside, filepath.Dir(test.Report)) && !slices.Contains(call.Aside, test.Report) {
			call.Aside = append(call.Aside, test.Report)
		}
	}
	return call, nil
}

// retryPhase returns the earliest phase that reaches the tests, or none if the user names their goal.
func (m *maven) retryPhase(forFailsafe bool) []string {
	switch late := forFailsafe || m.retriesLate; {
	case m.parsed.operand(mavenTestGoal.MatchString) != "":
		return nil
	case late && m.parsed.operand(among("integration-test post-integration-test verify install deploy")) != "":
		// This still stops the servers that an earlier phase started.
		return []string{"post-integration-test"}
	case late && m.parsed.operand(among("package")) != "":
		return []string{"package"}
	}
	return []string{"test"}
}

// moduleOf returns the module that wrote a report, from the root, or "".
func (m *maven) moduleOf(report string) string {
	if module := filepath.Dir(filepath.Dir(filepath.Dir(report))); runner.Exists(module, "pom.xml") {
		return runner.Within(m.absolute(m.root), m.absolute(module))
	}
	return ""
}

func surefireSelector(test Test) string {
	class, method := jvmTarget(test)
	return strings.TrimSuffix(class+"#"+method, "#")
}
