package python

import (
	"path"
	"slices"
	"strings"
	"sync"

	"neuroflake/internal/project/sourcetree"
)

// projects finds the settings that hold for each folder. It is safe for concurrent use.
type projects struct {
	tree   *sourcetree.Tree
	mu     sync.Mutex
	byRoot map[string]*settings
	parsed map[string]options
}

func newProjects(tree *sourcetree.Tree) *projects {
	return &projects{tree: tree, byRoot: map[string]*settings{}, parsed: map[string]options{}}
}

// of returns a folder's settings, and the way from their root down to it.
func (p *projects) of(folder string) (found *settings, down string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	root, down := p.rootOf(folder)
	if p.byRoot[root] == nil {
		p.byRoot[root] = newSettings(root, p.optionsIn(root))
		if p.tree == nil { // The settings cannot be read, and this is the one other pattern that they often have.
			p.byRoot[root].classes = append(p.byRoot[root].classes, "test_")
		}
	}
	return p.byRoot[root], down
}

// rootOf follows pytest's choice of its rootdir, for a run that begins in the nearest folder that looks like a project.
func (p *projects) rootOf(folder string) (root, down string) {
	has := func(names ...string) func(string) bool {
		return func(above string) bool {
			return slices.ContainsFunc(names, func(name string) bool {
				_, exists := p.tree.Read(path.Join(above, name))
				return exists
			})
		}
	}
	for _, isRoot := range []func(string) bool{
		func(above string) bool { return p.optionsIn(above) != nil },
		has("pyproject.toml"), has("setup.py"), has(settingsFiles...),
		func(above string) bool { return above == "." },
		has(".git"),
	} {
		for root, down = range p.tree.Above(folder) {
			if isRoot(root) {
				return root, down
			}
		}
	}
	if p.tree != nil {
		return folder, "."
	}
	return root, down
}

// optionsIn returns those of the first file in a folder that has any, or nil.
func (p *projects) optionsIn(folder string) options {
	found, known := p.parsed[folder]
	for i := 0; !known && found == nil && i < len(settingsFiles); i++ {
		if text, exists := p.tree.Read(path.Join(folder, settingsFiles[i])); exists {
			var err error
			if found, err = parseOptions(settingsFiles[i], []byte(text)); err != nil && strings.Contains(text, "pytest") {
				found = options{} // pytest refuses to run until the file is mended, and ids will then start here.
			}
		}
	}
	p.parsed[folder] = found
	return found
}

var testFolders = []string{"test", "tests", "unittests", "unit_tests", "integration_tests"}

// isTestPath recognises tests and their helpers by the usual names.
func isTestPath(file string) bool {
	name := path.Base(withoutExtension(file))
	return name == conftest || strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test") ||
		slices.ContainsFunc(strings.Split(withoutExtension(file), "/"), func(part string) bool { return slices.Contains(testFolders, part) })
}
