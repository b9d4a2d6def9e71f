package jvm

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"neuroflake/internal/execute/runner"
)

const skippedByBuild = "the build skips this module's tests"

// surefireFork reads what our extension and Surefire's own files say about an execution.
// It returns nil for one that was not wanted, or that has no tests.
func surefireFork(e entries) *fork {
	f := &fork{Name: "maven", Module: e.one("module"), Execution: e.one("execution"),
		JavaHome: e.one("javaHome"), JavaVersion: e.one("javaVersion"), Dir: e.one("dir")}
	mojo, booter := e.all("mojo"), settingsOf(e.all("booter"))
	booter.modernise()
	isSkipped := slices.Contains([]string{mojo.one("skip"), mojo.one("skipTests"), mojo.one("skipExec")}, "true")
	switch {
	case f.Module == "":
		return nil
	case e.one("problem") != "":
		f.Problem = "Surefire did not start a test JVM: " + strings.Join(strings.Fields(e.one("problem")), " ")
		return f
	case isSkipped && runner.Exists(f.Module, filepath.Join("src", "test")):
		f.Problem = skippedByBuild
		return f
	case f.JavaHome == "":
		return nil
	}
	f.ForksEachClass = mojo.one("forkCount") != "0" && mojo.one("reuseForks") == "false" ||
		slices.Contains([]string{"always", "pertest"}, mojo.one("forkMode"))
	f.NumbersForks = numberedFork.MatchString(strings.Join(slices.Concat(mojo, e.all("ownEnv")), " "))
	f.PinsZone = e.all("ownEnv").one("TZ") != "" || e.all("property").one("user.timezone") != ""
	f.setArgs(slices.DeleteFunc(slices.Concat(e.all("mavenArg"), e.all("arg")), isOursOrMavens))
	f.setEnvironment(slices.DeleteFunc(e.all("env"), func(variable string) bool {
		return slices.Contains(optionVariables, nameOf(variable)) || nameOf(variable) == "MAVEN_CMD_LINE_ARGS" ||
			slices.Contains(quickMaven(), variable)
	}))
	f.setSurefireClassPath(booter, e)
	f.Settings.add("property", slices.DeleteFunc(e.all("property"), isOurProperty)...)
	f.Classes = surefireClasses(booter, mojo.one("testClassesDirectory"))
	f.setProvider(booter)
	return f
}

var numberedFork = regexp.MustCompile(`surefire\.(?:fork|thread)Number`)

func isOursOrMavens(arg string) bool {
	isRecorder := strings.HasPrefix(arg, "-javaagent:") && strings.HasSuffix(arg, ".fork")
	return isRecorder || strings.HasPrefix(arg, "-Dclassworlds.") || strings.HasPrefix(arg, "--module-path=") && strings.Contains(arg, "plexus-classworlds")
}

func isOurProperty(property string) bool {
	return strings.HasPrefix(property, "neuroflake.") || nameOf(property) == extensionProperty || slices.Contains(recordingFlags, "-D"+property)
}

// booterSettings is the file in which Surefire tells its test JVM what to do.
type booterSettings map[string]string

func settingsOf(pairs entries) booterSettings {
	settings := booterSettings{}
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		settings[name] = value
	}
	return settings
}

// modernise restates the settings of Surefire up to 2.6, which names a class and its arguments in place of a provider.
func (b booterSettings) modernise() {
	arguments := strings.Split(b["testSuite.0.params"], "|")
	if suite := b["testSuite.0"]; strings.HasSuffix(suite, "DirectoryTestSuite") && len(arguments) >= 3 {
		b["providerConfiguration"] = strings.Replace(suite, "DirectoryTestSuite", "Provider", 1)
		for prefix, list := range map[string]string{"includes": arguments[1], "excludes": arguments[2]} {
			for i, pattern := range splitList(list) {
				b[prefix+strconv.Itoa(i)] = pattern
			}
		}
	}
}

// list returns the values of prefix0, prefix1 and so on.
func (b booterSettings) list(prefix string) []string {
	var values []string
	for {
		value, found := b[prefix+strconv.Itoa(len(values))]
		if !found {
			return values
		}
		values = append(values, value)
	}
}

// setSurefireClassPath keeps the provider's jars after the project's. They hold what Surefire
// adds behind the project's back, such as the JUnit Platform's launcher and engines.
func (f *fork) setSurefireClassPath(booter booterSettings, e entries) {
	tests := booter.list("classPathUrl.")
	f.ClassPath = slices.Concat(tests, booter.list("surefireClassPathUrl."))
	visible := tests
	if f.ModulePath != nil {
		// Some JVMs add an agent's jar to it.
		f.ClassPath = slices.DeleteFunc(filepath.SplitList(e.one("javaClassPath")), func(path string) bool {
			return strings.HasPrefix(e.one("arg"), "-javaagent:"+path+"=")
		})
	}
	if f.ModulePath != nil || booter["useManifestOnlyJar"] == "false" {
		visible = f.ClassPath
	}
	f.Settings.add("property", "java.class.path="+joinPaths(visible...), "surefire.test.class.path="+joinPaths(tests...))
	f.Settings.add("assertions", booter["enableAssertions"])
}

// surefireClasses returns the classes in the build's order. Orders that change from run to run count as that of the files.
func surefireClasses(booter booterSettings, folder string) []string {
	classes := booter.list("tc.")
	if len(classes) == 0 && booter["testSuiteXmlFiles0"] == "" {
		// Up to version 2.12, the test JVM looks for them itself.
		classes = scanClasses(folder, booter.list("includes"), booter.list("excludes"))
	}
	switch order, _, _ := strings.Cut(strings.ToLower(booter["runOrder"]), ","); order {
	case "alphabetical", "hourly":
		slices.Sort(classes)
	case "reversealphabetical":
		slices.Sort(classes)
		slices.Reverse(classes)
	}
	return classes
}

func scanClasses(folder string, includes, excludes []string) []string {
	var classes []string
	for _, path := range filesAsStored(folder) {
		name, isClass := strings.CutSuffix(runner.Within(folder, path), ".class")
		if isClass && matchesAny(includes, name) && !matchesAny(excludes, name) {
			classes = append(classes, strings.ReplaceAll(name, "/", "."))
		}
	}
	return classes
}

// filesAsStored lists the files under a folder in the file system's own order, as Java does.
func filesAsStored(folder string) []string {
	dir, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer dir.Close()
	children, _ := dir.ReadDir(-1) // Surefire passes over what it cannot read, too.
	var files []string
	for _, child := range children {
		if path := filepath.Join(folder, child.Name()); child.IsDir() {
			files = append(files, filesAsStored(path)...)
		} else {
			files = append(files, path)
		}
	}
	return files
}

// setProvider chooses the driver, and passes on the provider's settings.
func (f *fork) setProvider(booter booterSettings) {
	switch provider := booter["providerConfiguration"]; {
	case strings.HasSuffix(provider, "JUnitPlatformProvider"):
		f.Framework = platformDriver
	case strings.HasSuffix(provider, "TestNGProvider"):
		f.Framework = testngDriver
		f.Settings.add("junitToo", "true")
	case strings.HasPrefix(provider, "org.apache.maven.surefire.junit"):
		f.Framework = junit4Driver
	default:
		f.Problem = "Surefire uses a provider that we cannot stand in for: " + cmp.Or(provider, booter["testSuite.0"])
	}
	f.Settings.add("group", splitCommas(cmp.Or(booter["groups"], booter["includeTags"]), f.Framework)...)
	f.Settings.add("excludedGroup", splitCommas(cmp.Or(booter["excludegroups"], booter["excludeTags"]), f.Framework)...)
	f.Settings.add("engine", splitList(booter["includejunit5engines"])...)
	f.Settings.add("excludedEngine", splitList(booter["excludejunit5engines"])...)
	f.Settings.add("listener", splitList(booter["listener"])...)
	f.Settings.add("parameters", booter["configurationParameters"])
	f.Settings.add("objectFactory", booter["objectfactory"])
	f.Settings.add("configFailurePolicy", booter["configfailurepolicy"])
	for _, file := range booter.list("testSuiteXmlFiles") {
		if !filepath.IsAbs(file) {
			file = filepath.Join(f.Dir, file)
		}
		f.Settings.add("suiteFile", file)
	}
	f.setMethodFilter(booter)
}

// splitCommas splits the platform's list of tag expressions. For the other frameworks, a comma is an operator.
func splitCommas(list, framework string) []string {
	if framework != platformDriver {
		return []string{list}
	}
	parts := strings.Split(list, ",")
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return parts
}

// setMethodFilter passes on what -Dtest says about methods. Surefire has already applied it to classes.
func (f *fork) setMethodFilter(booter booterSettings) {
	if methods := booter["requestedTestMethod"]; methods != "" {
		// Before version 2.19 this is a+b, or Class#a+b,Other#c.
		for selector := range strings.SplitSeq(methods, ",") {
			class, names, found := strings.Cut(selector, "#")
			if !found {
				class, names = "*", selector
			}
			for name := range strings.SplitSeq(cmp.Or(names, "*"), "+") {
				f.Settings.add("include", `(?:.*\.)?`+wildcards(class+"."+name))
			}
		}
		return
	}
	if !strings.Contains(booter["requestedTest"], "#") {
		return
	}
	for _, class := range []string{"org.apache.maven.surefire.api.testset.TestListResolver", "org.apache.maven.surefire.testset.TestListResolver"} {
		if holder(f.ClassPath, class) != "" {
			f.Settings.add("surefireFilter", booter["requestedTest"])
			f.Settings.add("surefireFilterClass", class)
			return
		}
	}
}

// wildcards turns a pattern with stars into a regular expression.
func wildcards(pattern string) string {
	return strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
}

func splitList(list string) []string {
	return strings.FieldsFunc(strings.TrimSuffix(strings.TrimPrefix(list, "["), "]"), func(r rune) bool { return r == ',' || r == ' ' })
}

// matchesAny applies Surefire's patterns to the path of a class without its ending.
func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if expression, found := strings.CutPrefix(pattern, "%regex["); found {
			matched, _ := regexp.MatchString("^(?:"+strings.TrimSuffix(expression, "]")+")$", name+".class") // Java's own syntax matches nothing.
			return matched
		}
		for _, ending := range []string{".java", ".class", ".*"} {
			pattern = strings.TrimSuffix(pattern, ending)
		}
		return doublestar.MatchUnvalidated("**/"+strings.ReplaceAll(pattern, ".", "/"), name)
	})
}
