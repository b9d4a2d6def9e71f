package buildtool

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/buildlog"
)

// maven is told to ignore failed tests, so any other failure shows in its exit code.
type maven struct {
	command
	parsed    arguments
	publishes string
	// root is the folder of the POM, as reached from the working folder.
	root string
}

var (
	mavenValued = among("-f --file -s --settings -gs --global-settings -t --toolchains -gt --global-toolchains -P --activate-profiles " +
		"-D --define -pl --projects -rf --resume-from -T --threads -l --log-file -b --builder")
	mavenPublishing = regexp.MustCompile(`(?i)deploy|release|publish|push|\bjib\b.*:build$|build-image`)
	mavenTestGoal   = regexp.MustCompile(`surefire|failsafe`)
)

func newMaven(c command) *maven {
	m := &maven{command: c, parsed: parseArguments(c.args, mavenValued), root: "."}
	m.publishes = m.parsed.operand(mavenPublishing.MatchString)
	if pom, given := m.parsed.last("-f --file"); given && isFolder(pom) {
		m.root = pom
	} else if given {
		m.root = filepath.Dir(pom)
	}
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

func (m *maven) goesOn() bool { return m.KeepGoing && m.publishes == "" }

func (m *maven) Whole() (*Call, error) {
	if !m.goesOn() {
		return m.call(m.args), nil
	}
	return m.call(withProperties(m.parsed, mavenGoOn...)), nil
}

func (m *maven) Rest(context.Context) (*Call, error) { return nil, nil }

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
	if parsed.operand(mavenTestGoal.MatchString) == "" && integration != nil {
		// This phase still stops the servers that an earlier one started.
		args = append(args, "post-integration-test")
	} else if parsed.operand(mavenTestGoal.MatchString) == "" {
		args = append(args, "test")
	}
	if modules = sortedSet(modules); modules[0] != "" && !slices.Contains(modules, ".") && !parsed.has("-pl --projects -rf --resume-from") {
		args = append(args, "-pl", strings.Join(modules, ","), "-am")
	}
	call := m.call(args)
	call.Aside = m.reportFolders()
	for _, test := range tests {
		if !slices.Contains(call.Aside, filepath.Dir(test.Report)) && !slices.Contains(call.Aside, test.Report) {
			call.Aside = append(call.Aside, test.Report)
		}
	}
	return call, nil
}

// moduleOf returns the module that wrote a report, from the root, or "".
func (m *maven) moduleOf(report string) string {
	if module := filepath.Dir(filepath.Dir(filepath.Dir(report))); runner.Exists(module, "pom.xml") {
		return runner.Within(m.root, module)
	}
	return ""
}

var (
	javaName  = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*$`)
	javaClass = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*(?:\.[\pL_$][\pL\pN_$]*)*$`)
)

// jvmTarget returns the class of a test, and its method unless only the whole class can be chosen.
func jvmTarget(test Test) (class, method string) {
	class, method = core.SplitID(test.ID)
	if end := strings.IndexAny(class, "(["); end > 0 {
		class, method = class[:end], ""
	}
	if !javaClass.MatchString(class) {
		// A display name, or a feature of Cucumber. The file is named after the class that ran it.
		class, method = strings.TrimSuffix(strings.TrimPrefix(filepath.Base(test.Report), "TEST-"), ".xml"), ""
	}
	if test.Case != "" || test.Namesake || !javaName.MatchString(method) {
		method = ""
	}
	return class, method
}

func surefireSelector(test Test) string {
	class, method := jvmTarget(test)
	return strings.TrimSuffix(class+"#"+method, "#")
}

// reportFolders returns those of all modules.
func (m *maven) reportFolders() (places []string) {
	// A folder that cannot be listed yields no report, which is a fault of its own.
	_ = filepath.WalkDir(m.root+trailer(m.root), func(path string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil || !entry.IsDir() || filepath.Clean(path) == filepath.Clean(m.root):
		case entry.Name() == "target" && !runner.Exists(path, "pom.xml"):
			outputs, _ := os.ReadDir(path)
			for _, output := range outputs {
				if name := output.Name(); strings.HasPrefix(name, "surefire-reports") || strings.HasPrefix(name, "failsafe-reports") {
					places = append(places, filepath.Join(path, name))
				}
			}
			return filepath.SkipDir
		case entry.Name() == "node_modules" || entry.Name()[0] == '.' || entry.Name() == "src" && runner.Exists(path, "main", "test"):
			return filepath.SkipDir
		}
		return nil
	})
	return places
}

func (m *maven) call(args []string) *Call {
	w := &watcher{places: func() []string { return append(m.reportFolders(), expand(m.Reports)...) }}
	return &Call{Args: slices.Concat(m.program, args), Watch: w.start, Read: func(_ context.Context, exit *proc.Exit) *Results {
		r := &Results{}
		_, stale := w.collect(r)
		log := logOf(exit)
		if path, given := parseArguments(args, mavenValued).last("-l --log-file"); given {
			text, err := textfile.Read(path, MaxLogBytes)
			if log += "\n" + string(text); err != nil {
				r.Faults = append(r.Faults, err.Error())
			}
		}
		if exit.Code == 0 {
			r.Log = buildlog.ReadMaven(log)
		} else {
			r.Log = buildlog.Read(log)
		}
		if len(r.Reports) == 0 && exit.Code == 0 {
			r.Faults = append(r.Faults, noReport("target/surefire-reports or target/failsafe-reports", stale))
		} else {
			m.checkModules(r)
		}
		m.checkEnd(r)
		return r
	}}
}

// checkModules compares counts, since the log names a module by its artifact and a report by its folder.
func (m *maven) checkModules(r *Results) {
	folders, names := map[string]bool{}, map[string]bool{}
	for _, report := range r.Reports {
		module := filepath.Dir(filepath.Dir(filepath.Dir(filepath.Join(m.dir, report.Path))))
		folders[filepath.Dir(report.Path)], names[filepath.Base(module)] = true, true
	}
	if lacking := len(r.Log.Tested) - len(folders); lacking > 0 && len(r.Log.Faults) == 0 {
		suspects := slices.DeleteFunc(slices.Clone(r.Log.Tested), func(module string) bool { return names[module] })
		r.Faults = append(r.Faults, fmt.Sprintf("tests ran in %d modules, and only %d wrote reports; look at %s, or name other folders with --report",
			len(r.Log.Tested), len(folders), strings.Join(suspects, ", ")))
	}
}

var skipsAfterFailure = regexp.MustCompile(`<skipAfterFailureCount>\s*[1-9]`)

// checkEnd finds what a POM's own settings, which outrank ours, kept from running.
func (m *maven) checkEnd(r *Results) {
	if len(r.Log.Steps) > 0 {
		r.Unfinished = "Maven stopped at " + r.Log.Steps[0].Name
	}
	_, byFlag := m.parsed.last("-Dsurefire.skipAfterFailureCount -Dfailsafe.skipAfterFailureCount")
	for _, test := range r.failed() {
		skips := byFlag && !m.goesOn()
		for dir := filepath.Dir(test.Report); !skips; dir = filepath.Dir(dir) {
			pom, _ := textfile.Read(filepath.Join(dir, "pom.xml"), maxManifestBytes) // Most folders have none.
			if skips = skipsAfterFailure.Match(pom); dir == filepath.Dir(dir) {
				break
			}
		}
		if skips {
			r.Unfinished = "Surefire's skipAfterFailureCount skips the tests after a failed one"
			return
		}
	}
}
