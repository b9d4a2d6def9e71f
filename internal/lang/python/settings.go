package python

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/kballard/go-shellquote"
	"github.com/pelletier/go-toml/v2"
	"gopkg.in/ini.v1"
)

// settings holds what pytest's configuration says about finding tests. Paths are relative to root.
type settings struct {
	root       string // pytest's rootdir, where ids start.
	configured bool   // A file has a section for pytest, so the project does not run on unittest alone.

	files, classes, functions patterns
	skippedFolders, ignored   patterns
	testPaths                 patterns
	importPaths               []string
	fixtures, plugins         []string // For every test.
}

// settingsFiles is in the order in which pytest looks through a folder.
var settingsFiles = []string{"pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"}

// options maps the names of pytest's options to their words.
type options map[string][]string

// parseOptions returns nil for a file that has no section for pytest.
func parseOptions(name string, text []byte) (found options, err error) {
	if path.Ext(name) == ".toml" {
		found, err = parseTOML(text)
	} else {
		found, err = parseINI(text)
	}
	if found == nil && strings.Contains(name, "pytest.") {
		found = options{} // A file of pytest's own counts even when it is empty.
	}
	return found, err
}

func parseTOML(text []byte) (options, error) {
	var document struct {
		Pytest map[string]any
		Tool   struct{ Pytest map[string]any }
	}
	if err := toml.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	table := document.Tool.Pytest
	if older, ok := table["ini_options"].(map[string]any); ok {
		table = older
	} else if table == nil {
		table = document.Pytest
	}
	if table == nil {
		return nil, nil
	}
	found := options{}
	for name, value := range table {
		if list, ok := value.([]any); ok {
			found[name] = []string{}
			for _, word := range list {
				found[name] = append(found[name], fmt.Sprint(word))
			}
		} else {
			found[name] = wordsOf(fmt.Sprint(value))
		}
	}
	return found, nil
}

func parseINI(text []byte) (options, error) {
	file, err := ini.LoadSources(ini.LoadOptions{AllowPythonMultilineValues: true, IgnoreInlineComment: true, IgnoreContinuation: true, SkipUnrecognizableLines: true}, text)
	if err != nil {
		return nil, err
	}
	for _, name := range []string{"pytest", "tool:pytest"} {
		if file.HasSection(name) {
			found := options{}
			for name, value := range file.Section(name).KeysHash() {
				found[name] = wordsOf(value)
			}
			return found, nil
		}
	}
	return nil, nil
}

// wordsOf splits a value as a shell would, without the lines that are comments.
func wordsOf(value string) (words []string) {
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, ";") {
			own, _ := shellquote.Split(line) // The words before an open quote still count.
			words = append(words, own...)
		}
	}
	return words
}

func newSettings(root string, given options) *settings {
	or := func(name, usual string) []string {
		if words, ok := given[name]; ok {
			return words
		}
		return strings.Fields(usual)
	}
	arguments := given["addopts"]
	return &settings{
		root: root, configured: given != nil,
		files: or("python_files", "test_*.py *_test.py"), classes: or("python_classes", "Test"), functions: or("python_functions", "test"),
		skippedFolders: or("norecursedirs", "*.egg .* _darcs build CVS dist node_modules venv"),
		ignored:        slices.Concat(valuesOf(arguments, "--ignore"), valuesOf(arguments, "--ignore-glob")),
		testPaths:      given["testpaths"], importPaths: given["pythonpath"],
		fixtures: given["usefixtures"], plugins: valuesOf(arguments, "-p"),
	}
}

// valuesOf returns what follows each use of a flag.
func valuesOf(arguments []string, flag string) (values []string) {
	for i, argument := range arguments {
		if value, ok := strings.CutPrefix(argument, flag+"="); ok {
			values = append(values, value)
		} else if argument == flag && i+1 < len(arguments) {
			values = append(values, arguments[i+1])
		}
	}
	return values
}

// patterns is a list of shell patterns.
type patterns []string

// matchName takes a pattern as a prefix too, as python_classes and python_functions do.
func (p patterns) matchName(name string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool { return strings.HasPrefix(name, pattern) || fnmatch(pattern, name) })
}

// matchEnd compares a pattern with the last part of a path or, if it has a slash, with any end of it.
func (p patterns) matchEnd(file string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool {
		if !strings.Contains(pattern, "/") {
			return fnmatch(pattern, path.Base(file))
		}
		return fnmatch("*/"+pattern, "/"+file)
	})
}

// holdPath reports whether a pattern matches a whole relative path, or a folder that it lies in.
func (p patterns) holdPath(file string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool {
		pattern = path.Clean(pattern)
		return pattern == "." || fnmatch(pattern, file) || fnmatch(pattern+"/*", file)
	})
}

// fnmatch lets a star match slashes, as Python's function of that name does.
func fnmatch(pattern, name string) bool {
	return doublestar.MatchUnvalidated(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
}
