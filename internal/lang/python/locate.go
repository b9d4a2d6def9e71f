package python

import (
	"path"
	"slices"
	"strings"
	"sync"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/project/sourcetree"
)

const (
	packageFile = "__init__"
	conftest    = "conftest"
)

func withoutExtension(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// spaceOf returns the path that stands for a module. A package has that of its folder.
func spaceOf(file string) string {
	space := path.Clean(withoutExtension(file))
	if path.Base(space) == packageFile {
		return path.Dir(space)
	}
	return space
}

// locator stands in for sys.path, which only a running interpreter knows.
type locator struct {
	projects *projects
	packages map[string]bool
	// outermost holds the packages that lie in no other, by name. One of them may have been installed.
	outermost map[string][]string
	roots     sync.Map // By folder.
}

func newLocator(tree *sourcetree.Tree, files []*ir.File) func(*ir.File, string) []string {
	l := &locator{projects: newProjects(tree), packages: map[string]bool{}, outermost: map[string][]string{}}
	for _, file := range files {
		if path.Base(withoutExtension(file.Path)) == packageFile {
			l.packages[file.Space] = true
		}
	}
	for folder := range l.packages {
		if name := path.Base(folder); !l.packages[path.Dir(folder)] && !builtinLibrary().Knows(name) {
			l.outermost[name] = append(l.outermost[name], path.Dir(folder))
		}
	}
	for _, folders := range l.outermost {
		slices.Sort(folders)
	}
	return l.locate
}

func (l *locator) locate(from *ir.File, specifier string) (spaces []string) {
	folder, dotted := path.Dir(from.Path), strings.TrimLeft(specifier, ".")
	module := strings.ReplaceAll(dotted, ".", "/")
	if dots := len(specifier) - len(dotted); dots > 0 {
		return []string{path.Join(folder, strings.Repeat("../", dots-1), module)}
	}
	first, _, _ := strings.Cut(dotted, ".")
	for _, roots := range [][]string{l.rootsOf(folder), l.outermost[first]} {
		for _, root := range roots {
			spaces = append(spaces, path.Join(root, module))
		}
	}
	return spaces
}

// rootsOf returns the folders from which the imports in a folder may start, the nearest first.
func (l *locator) rootsOf(folder string) []string {
	if known, ok := l.roots.Load(folder); ok {
		return known.([]string)
	}
	var roots []string
	for above := range (*sourcetree.Tree)(nil).Above(folder) {
		if !l.packages[above] || above == "." {
			roots = append(roots, above, path.Join(above, "src"))
		}
	}
	project, _ := l.projects.of(folder)
	for _, added := range project.importPaths {
		roots = append(roots, path.Join(project.root, added))
	}
	l.roots.Store(folder, roots)
	return roots
}
