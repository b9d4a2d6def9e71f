package triage

import (
	"context"
	"fmt"
	"path"
	"strings"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/testreport"
)

// maxReached bounds the files followed from one test. A test that reaches more depends on everything. It is a judgement.
const maxReached = 1500

// code answers questions about a project's files and their recent past.
type code struct {
	ctx     context.Context
	project *checkout.Checkout
	// changes are indexed by age: 0 is the uncommitted work. They are nil outside git.
	changes []*change
	// base is the commit before the oldest change.
	base string
	// byName holds the files under the name by which code refers to them.
	byName   map[string][]string
	all      []string
	sources  map[string]*source
	reaches  map[string]*reach
	compared map[[2]string]*change
	traced   map[tracedName]missingName
}

func openCode(ctx context.Context, project *checkout.Checkout) (*code, error) {
	c := &code{ctx: ctx, project: project, byName: map[string][]string{}, sources: map[string]*source{},
		reaches: map[string]*reach{}, compared: map[[2]string]*change{}, traced: map[tracedName]missingName{}}
	c.all = project.Files(ctx)
	for _, file := range c.all {
		if !isProse(file) && !checkout.IsManifest(file) {
			c.byName[referenceName(file)] = append(c.byName[referenceName(file)], file)
		}
	}
	if !project.HasCommits(ctx) {
		return c, nil
	}
	var err error
	if c.changes, err = recentChanges(ctx, project); err == nil {
		c.base, err = project.Repo.Commit(ctx, fmt.Sprintf("HEAD~%d", len(c.changes)-1))
	}
	return c, err
}

// referenceName is the last word by which an import or a path names a file.
func referenceName(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	if path.Ext(file) == ".go" || stem == "index" || stem == "__init__" || stem == "mod" {
		stem = path.Base(path.Dir(file))
	}
	if words := wordPattern().FindAllString(stem, -1); len(words) > 0 {
		return words[len(words)-1]
	}
	return stem
}

func (c *code) source(file string) *source {
	if c.sources[file] == nil {
		c.sources[file] = newSource(file, c.project.Read(file))
	}
	return c.sources[file]
}

// inTests reports whether a line belongs to the tests.
func (c *code) inTests(file string, line int) bool {
	if path.Ext(file) == ".rs" {
		if from := c.source(file).testsFrom; from > 0 && line >= from {
			return true
		}
	}
	return checkout.IsTest(file)
}

// reach is the set of files that a test file may depend on.
type reach struct {
	files      map[string]bool
	words      map[string]bool
	everything bool
	edits      *reachEdits
}

// reachOf follows names from file to file. It errs towards too many.
func (c *code) reachOf(start string) *reach {
	if r := c.reaches[start]; r != nil {
		return r
	}
	r := &reach{files: map[string]bool{start: true}, words: map[string]bool{}, everything: start == ""}
	c.reaches[start] = r
	for queue := []string{start}; len(queue) > 0 && !r.everything; queue = queue[1:] {
		names := []string{referenceName(queue[0]), "conftest", "lib"}
		for word := range c.source(queue[0]).words() {
			if !r.words[word] {
				r.words[word], names = true, append(names, word)
			}
		}
		for _, name := range names {
			for _, file := range c.byName[name] {
				if !r.files[file] && c.mayUse(queue[0], file) {
					r.files[file] = true
					if checkout.IsCode(file) {
						queue = append(queue, file)
					}
				}
			}
		}
		r.everything = len(r.files) > maxReached
	}
	return r
}

// mayUse rules out other tests, which a test's source never imports, though on the JVM it may inherit them.
func (c *code) mayUse(user, file string) bool {
	if !checkout.IsTest(file) {
		return true
	}
	if path.Ext(file) == ".go" {
		return checkout.IsTest(user) && path.Dir(user) == path.Dir(file)
	}
	return checkout.IsTest(user) && (checkout.IsJVM(file) || !c.source(file).holdsTests())
}

// covers reports whether a change to a file can affect the test.
func (r *reach) covers(f *fileChange) bool {
	switch {
	case isProse(f.name()):
		return false
	case r.everything || r.files[f.path] || checkout.IsManifest(f.name()):
		return true
	case f.old != f.path && f.old != "":
		return r.words[referenceName(f.old)]
	}
	// Frameworks load configuration that no code names.
	return !checkout.IsCode(f.path) && strings.Contains(f.path, "/resources/")
}

// locate finds a frame's file in the project, preferring the one nearest to a known file.
func (c *code) locate(frame testreport.Frame, near string) (testreport.Frame, bool) {
	if frame.Library {
		return frame, false
	}
	frame.File = c.project.Nearest(c.ctx, frame.File, near)
	return frame, frame.File != ""
}
