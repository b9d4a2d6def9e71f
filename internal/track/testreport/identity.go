package testreport

import (
	"cmp"
	"slices"
	"strings"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/core"
)

var scriptFile = lazy.Regexp(`\.[cm]?[jt]sx?$`)

// setupNames are what Surefire and Gradle call the entry of a class's failed set-up or teardown.
var setupNames = []string{"", "initializationError", "classMethod", "executionError", "<beforeAll>", "<afterAll>"}

func (c *junitCase) identity(dialect Dialect, suite junitSuite) Test {
	file := strings.ReplaceAll(cmp.Or(c.file, suite.file), `\`, "/")
	if dialect == Jest || dialect == Vitest || dialect == JUnit && strings.Contains(suite.name, ".") && scriptFile().MatchString(suite.name) {
		return c.scriptIdentity(file, suite.name)
	}
	test := Test{File: file}
	name := c.name
	switch dialect {
	case GoTest:
		name, test.Case = cutBefore(name, "/")
		test.Setup = name == "TestMain"
	case Pytest:
		name, test.Case = cutBefore(name, "[")
		if c.class == "" {
			// pytest names a module that it could not collect.
			return Test{ID: core.SetupID(name), File: file, Setup: len(c.own) > 0}
		}
	default:
		name, test.Case = splitJavaName(name)
		// Other tools repeat a plain test's name as its class.
		namesClass := name == c.class && (dialect != JUnit || strings.Contains(name, ".") && !strings.Contains(name, " "))
		test.Setup = namesClass || slices.Contains(setupNames, name)
	}
	if test.Setup {
		name, test.Case = "", ""
	}
	test.ID = core.JoinID(cmp.Or(c.class, suite.name), name)
	return test
}

func (c *junitCase) scriptIdentity(file, suite string) Test {
	suite = strings.ReplaceAll(suite, `\`, "/")
	if file == "" && scriptFile().MatchString(suite) {
		file = suite
	}
	class, title := strings.TrimSpace(c.class), strings.TrimSpace(c.name)
	setup := len(c.own) > 0 && (class == "Test suite failed to run" || title == file || strings.Contains(title, "Test execution failure"))
	switch {
	case setup || class == "Test suite failed to run" || title == file:
		title = ""
	case class != "" && strings.ReplaceAll(class, `\`, "/") != file && title != class && !strings.HasPrefix(title, class+" "):
		title = strings.ReplaceAll(class, " › ", " ") + " " + title
	}
	return Test{ID: core.JoinID(cmp.Or(file, suite), title), File: file, Setup: setup}
}

// sentenceWithCase matches a numbered case of a method whose name has spaces, as Kotlin's may.
var sentenceWithCase = lazy.Regexp(`^([^\[]*?[^\s\[])((?:[({][\w.$, \[\]]+[)}])?\[\d+(?:: .*)?\])$`)

// splitJavaName separates a method from its parameter case, and spells the
// case alike for Gradle and for every version of Surefire.
func splitJavaName(written string) (method, parameters string) {
	method, parameters = cutBefore(written, "([{")
	if match := sentenceWithCase().FindStringSubmatch(written); match != nil && strings.Contains(method, " ") {
		method, parameters = match[1], match[2]
	} else if method == "" || strings.Contains(method, " ") {
		return strings.TrimSuffix(written, "()"), ""
	}
	if types, rest, found := strings.Cut(parameters, "}"); found && types != "" && types[0] == '{' {
		parameters = "(" + types[1:] + ")" + rest
	}
	return method, strings.TrimPrefix(parameters, "()")
}

func cutBefore(text, anyOf string) (before, rest string) {
	if i := strings.IndexAny(text, anyOf); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

var plainName = lazy.Regexp(`^[\p{L}_$][\p{L}\p{N}_$]*[/\[({]`)

// SplitID undoes Test.FullID, for an id that a person gave.
func SplitID(full string) (id, testCase string) {
	container, name := core.SplitID(full)
	if match := plainName().FindString(name); match != "" && !scriptFile().MatchString(container) {
		return core.JoinID(container, match[:len(match)-1]), name[len(match)-1:]
	}
	if match := sentenceWithCase().FindStringSubmatch(name); match != nil && !scriptFile().MatchString(container) {
		return core.JoinID(container, match[1]), match[2]
	}
	return full, ""
}
