package script

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/project/sourcetree"
)

// locator resolves imports as Node.js and TypeScript do, as far as that leads to the project's own sources.
type locator struct {
	tree *sourcetree.Tree
	// folders holds what applies in each folder of the program, and packages the workspace's packages by name.
	folders  map[string]*resolution
	packages map[string]*ownPackage
	answers  sync.Map
}

// resolution is the nearest package and the nearest compiler settings of a folder. Either may be nil.
type resolution struct {
	*ownPackage
	*aliases
}

type ownPackage struct {
	manifest
	dir string
}

// aliases holds a tsconfig.json's baseUrl and paths, with the folder in which those begin.
type aliases struct {
	baseURL, pathsDir string
	paths             map[string]any
}

func newLocator(tree *sourcetree.Tree, files []*ir.File) func(*ir.File, string) []string {
	l := &locator{tree: tree, folders: map[string]*resolution{}, packages: map[string]*ownPackage{}}
	for _, file := range files {
		l.survey(path.Dir(file.Path))
	}
	return l.locate
}

func (l *locator) survey(dir string) {
	var unknown []string
	inherited := &resolution{}
	for folder := range l.tree.Above(dir) {
		if known := l.folders[folder]; known != nil {
			inherited = known
			break
		}
		unknown = append(unknown, folder)
	}
	for _, folder := range slices.Backward(unknown) {
		own := *inherited
		if found := (&ownPackage{dir: folder}); readJSON(l.tree, path.Join(folder, "package.json"), &found.manifest) {
			own.ownPackage, l.packages[found.Name] = found, cmp.Or(l.packages[found.Name], found)
		}
		own.aliases = cmp.Or(l.readAliases(path.Join(folder, "tsconfig.json"), 0), l.readAliases(path.Join(folder, "jsconfig.json"), 0), own.aliases)
		inherited, l.folders[folder] = &own, &own
	}
}

// maxExtends bounds a chain of compiler settings, which may be a cycle.
const maxExtends = 4

// readAliases returns nil if a file sets neither option, itself or through those that it extends or refers to.
func (l *locator) readAliases(file string, depth int) *aliases {
	var config struct {
		Extends         any
		References      []struct{ Path string }
		CompilerOptions struct {
			BaseURL string
			Paths   map[string]any
		}
	}
	if depth == maxExtends || !readJSON(l.tree, file, &config) {
		return nil
	}
	dir, others := path.Dir(file), targetsOf(config.Extends)
	for _, reference := range config.References {
		if depth == 0 && path.Ext(reference.Path) == ".json" && path.Dir(reference.Path) == "." {
			others = append(others, reference.Path)
		}
	}
	var found aliases
	for _, other := range others[:min(len(others), maxExtends)] {
		if base := l.readAliases(path.Join(dir, strings.TrimSuffix(other, ".json")+".json"), depth+1); base != nil {
			found = *base
		}
	}
	if options := config.CompilerOptions; options.BaseURL != "" {
		found.baseURL = path.Join(dir, options.BaseURL)
	}
	if paths := config.CompilerOptions.Paths; paths != nil {
		found.paths, found.pathsDir = paths, dir
	}
	if found.baseURL == "" && found.paths == nil {
		return nil
	}
	return &found
}

func (l *locator) locate(from *ir.File, specifier string) []string {
	if isBuiltIn(specifier) {
		return nil
	}
	key := [2]string{path.Dir(from.Path), specifier}
	if known, ok := l.answers.Load(key); ok {
		return known.([]string)
	}
	var spaces []string
	for _, target := range l.targets(key[0], specifier) {
		target = withoutExtension(target)
		spaces = append(spaces, target, path.Join(target, "index"))
	}
	l.answers.Store(key, spaces)
	return spaces
}

// usualAliases are those that bundlers and frameworks set in code, which is not read.
var usualAliases = map[string]any{"@/*": "src/*", "~/*": "src/*", "$lib": "src/lib", "$lib/*": "src/lib/*"}

func (l *locator) targets(dir, specifier string) (targets []string) {
	around := cmp.Or(l.folders[dir], &resolution{})
	if specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../") {
		target := path.Join(dir, specifier)
		if there := l.folders[target]; there != nil && there.ownPackage != nil && there.dir == target {
			return append([]string{target}, there.entry(".")...)
		}
		return []string{target}
	}
	if a := around.aliases; a != nil {
		targets = under(cmp.Or(a.baseURL, a.pathsDir), mapped(a.paths, specifier))
		if a.baseURL != "" {
			targets = append(targets, path.Join(a.baseURL, specifier))
		}
	}
	if own := around.ownPackage; own != nil {
		imports, _ := own.Imports.(map[string]any)
		targets = append(targets, under(own.dir, append(mapped(imports, specifier), mapped(usualAliases, specifier)...))...)
	}
	for name := specifier; name != "." && name != "/"; name = path.Dir(name) {
		if found := l.packages[name]; found != nil {
			return append(targets, found.entry("."+specifier[min(len(name), len(specifier)):])...)
		}
	}
	return targets
}

// entry lists what a path within a package, such as "." or "./util", may mean. Built files stand for their sources.
func (p *ownPackage) entry(inner string) []string {
	exports, _ := p.Exports.(map[string]any)
	targets := mapped(exports, inner)
	if inner == "." && len(targets) == 0 {
		targets = append(targetsOf(p.Exports), p.Main)
	}
	for _, target := range targets {
		if _, rest, isNested := strings.Cut(path.Clean(target), "/"); isNested {
			targets = append(targets, path.Join("src", rest))
		}
	}
	return under(p.dir, append(targets, path.Join("src", inner), inner))
}

func under(dir string, targets []string) []string {
	for i, target := range targets {
		targets[i] = path.Join(dir, target)
	}
	return targets
}

// mapped looks a specifier up in a table whose keys may hold one star. The longest key wins.
func mapped(table map[string]any, specifier string) (targets []string) {
	best, matched := "", ""
	for key := range table {
		prefix, suffix, hasStar := strings.Cut(withoutExtension(key), "*")
		rest, hasPrefix := strings.CutPrefix(specifier, prefix)
		middle, hasSuffix := strings.CutSuffix(rest, suffix)
		if hasPrefix && hasSuffix && (hasStar || middle == "") && cmp.Or(cmp.Compare(len(key), len(best)), strings.Compare(key, best)) > 0 {
			best, matched = key, middle
		}
	}
	for _, target := range targetsOf(table[best]) {
		targets = append(targets, strings.Replace(target, "*", matched, 1))
	}
	return targets
}

// targetsOf lists the paths in a setting, under whatever conditions they stand.
func targetsOf(setting any) (targets []string) {
	switch setting := setting.(type) {
	case string:
		return []string{setting}
	case []any:
		for _, alternative := range setting {
			targets = append(targets, targetsOf(alternative)...)
		}
	case map[string]any:
		for _, condition := range slices.Sorted(maps.Keys(setting)) {
			if condition != "types" {
				targets = append(targets, targetsOf(setting[condition])...)
			}
		}
	}
	return targets
}
