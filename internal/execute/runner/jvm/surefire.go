package jvm

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"neuroflake/internal/execute/runner"
)

// surefireConfig is what Maven's debug log says about a module and those that it needs.
type surefireConfig struct {
	repository string
	// reportDirs has the report folders of all those modules, and ownReports this module's.
	reportDirs              []string
	ownReports, testClasses string
	includes, excludes      []string
	// canSeparate is true when properties can give each class a JVM of its own.
	canSeparate               bool
	forksEachClass, inProcess bool
}

var (
	mojoStart   = regexp.MustCompile(`Configuring mojo (?:execution )?'[^']*:maven-surefire-plugin:[^']*:test[':]`)
	mojoSetting = regexp.MustCompile(`^\[DEBUG\]\s+\([fs]\) (\w+) = (.*)$`)
	// pinnedForks matches settings written into a POM, which no property overrides.
	pinnedForks = regexp.MustCompile(`^\s*<(?:reuseForks[^>]*>true|forkCount[^>]*>0|forkMode[^>]*>\w+|parallel[^>]*>\w+)<`)
)

func readSurefireConfig(log, module string) (surefireConfig, error) {
	var config surefireConfig
	file, err := os.Open(log)
	if err != nil {
		return config, err
	}
	defer file.Close()
	var settings map[string]string
	pinned := false
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, 64<<20)
	for lines.Scan() {
		line := strings.TrimSpace(lines.Text())
		if repository, found := strings.CutPrefix(line, "[DEBUG] Using local repository at "); found {
			config.repository = repository
		}
		switch {
		case strings.HasPrefix(line, "<"):
			pinned = pinned || pinnedForks.MatchString(line)
		case strings.Contains(line, "Configuring mojo") && mojoStart.MatchString(line):
			settings = map[string]string{}
		case settings == nil:
		case strings.HasSuffix(line, "-- end configuration --"):
			config.add(settings, module)
			settings = nil
		default:
			if match := mojoSetting.FindStringSubmatch(line); match != nil {
				settings[match[1]] = match[2]
			}
		}
	}
	if err := lines.Err(); err != nil {
		return config, fmt.Errorf("read Maven's log: %w", err)
	}
	if config.ownReports == "" {
		// A quiet or unfamiliar Maven: assume its defaults.
		config.add(map[string]string{"basedir": module}, module)
	}
	config.canSeparate = config.canSeparate && !pinned
	return config, nil
}

func (c *surefireConfig) add(settings map[string]string, module string) {
	reports := cmp.Or(settings["reportsDirectory"], filepath.Join(settings["basedir"], "target", "surefire-reports"))
	if !slices.Contains(c.reportDirs, reports) {
		c.reportDirs = append(c.reportDirs, reports)
	}
	if c.ownReports != "" || !sameFolder(settings["basedir"], module) {
		return
	}
	c.ownReports = reports
	c.testClasses = cmp.Or(settings["testClassesDirectory"], filepath.Join(module, "target", "test-classes"))
	c.includes, c.excludes = splitList(settings["includes"]), splitList(settings["excludes"])
	c.inProcess = settings["forkCount"] == "0" || settings["forkMode"] == "never"
	c.forksEachClass = settings["reuseForks"] == "false" || settings["forkMode"] == "always" || settings["forkMode"] == "pertest"
	c.canSeparate = settings["reuseForks"] != "" && !c.inProcess
}

func sameFolder(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func splitList(list string) []string {
	return strings.FieldsFunc(strings.TrimSuffix(strings.TrimPrefix(list, "["), "]"), func(r rune) bool { return r == ',' || r == ' ' })
}

// suite lists the module's test classes, as Surefire's includes and excludes choose them.
func (c *surefireConfig) suite(without []string) []string {
	includes := c.includes
	if len(includes) == 0 {
		includes = []string{"Test*", "*Test", "*Tests", "*TestCase"}
	}
	var classes []string
	runner.Walk(c.testClasses, func(path string) {
		name, isClass := strings.CutSuffix(runner.Within(c.testClasses, path), ".class")
		class := strings.ReplaceAll(name, "/", ".")
		leftOut := slices.ContainsFunc(without, func(id string) bool { return topClass(id) == class })
		if isClass && !leftOut && !strings.Contains(name, "$") && matchesAny(includes, name) && !matchesAny(c.excludes, name) {
			classes = append(classes, class)
		}
	})
	return classes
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
