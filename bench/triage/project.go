package main

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
	"go.yaml.in/yaml/v3"
)

// tree maps paths to their content.
type tree map[string]string

// project is a small program whose tests pass.
type project struct {
	name   string
	Runner string
	// Edits holds, for the faults that no rule can make, triples of a file, a
	// text and its replacement. An empty text means: add this at the end.
	Edits map[string][][3]string
	files tree
	// dependency is an installed package, outside version control.
	dependency tree
}

func loadProjects(set string) ([]*project, error) {
	paths, _ := fs.Glob(projectFiles, "testdata/"+set+"/*.txtar")
	if len(paths) == 0 {
		return nil, fmt.Errorf("no set is named %q", set)
	}
	var projects []*project
	for _, file := range paths {
		text, err := projectFiles.ReadFile(file)
		if err != nil {
			return nil, err
		}
		archive := txtar.Parse(text)
		p := &project{name: strings.TrimSuffix(path.Base(file), ".txtar"), dependency: tree{},
			files: tree{"README.md": "An example.\n", ".gitignore": "target/\nnode_modules/\n__pycache__/\n"}}
		if err := yaml.Unmarshal(archive.Comment, p); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		for _, f := range archive.Files {
			if name, found := strings.CutPrefix(f.Name, "dependency/"); found {
				p.dependency[name] = string(f.Data)
			} else {
				p.files[f.Name] = string(f.Data)
			}
		}
		projects = append(projects, p)
	}
	return projects, nil
}

// code returns the test files, or else the source files, sorted.
func (t tree) code(tests bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t)), func(file string) bool {
		isCode := slices.Contains([]string{".go", ".py", ".js", ".java"}, path.Ext(file)) && t[file] != ""
		return !isCode || strings.Contains(file, "test") != tests
	})
}

// offline drops the files that deal with the outside, where a random edit could name any address.
func (t tree) offline(files []string) []string {
	return slices.DeleteFunc(files, func(file string) bool { return strings.Contains(t[file], "APP_PORT") })
}

func (t tree) appendCode(file, code string) {
	if text := t[file]; strings.HasSuffix(file, ".java") {
		t[file] = text[:strings.LastIndex(text, "}")] + "\n" + code + "}\n"
	} else {
		t[file] = text + "\n" + code
	}
}

var definitionPattern = regexp.MustCompile(`(?m)^(?:func (?:\(.*?\) )?|\s*def |(?:export )?(?:async )?function |    public (?:static )?[\w\[\]]+ )([A-Za-z]\w+)\(`)

// definition is a function of the source, with the files that use it.
type definition struct {
	name, file     string
	tests, callers []string
}

func (t tree) definitions() []definition {
	var found []definition
	for _, file := range t.code(false) {
		for _, match := range definitionPattern.FindAllStringSubmatch(t[file], -1) {
			d := definition{name: match[1], file: file}
			unused := func(other string) bool { return other == file || !word(d.name).MatchString(t[other]) }
			d.tests, d.callers = slices.DeleteFunc(t.code(true), unused), slices.DeleteFunc(t.code(false), unused)
			found = append(found, d)
		}
	}
	return found
}

func word(name string) *regexp.Regexp { return regexp.MustCompile(`\b` + name + `\b`) }

func (t tree) rename(old, name string, files ...string) {
	for _, file := range files {
		t[file] = word(old).ReplaceAllString(t[file], name)
	}
}
