package python

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/core"
)

// Each subclass repeats the tests that it inherits, so a small source could otherwise stand for a hundred million.
const (
	minTestLimit      = 100_000
	maxTestsPerMethod = 20
	// maxNesting bounds the classes within each other. One may inherit from a class that holds it.
	maxNesting = 8
)

type discovery struct {
	*ir.Program
	projects  *projects
	conftests map[string]*ir.Class // By folder.
	// hasTestPaths holds the projects whose testpaths take in any of the files.
	hasTestPaths map[*settings]bool
	members      map[*ir.Class]*members
	provided     map[*ir.Class][]*fixture
	inner        map[*ir.Class][]*ir.Class
	tests        []ir.Test
	room         int // For more tests and classes.
}

// module is a file as pytest sees it.
type module struct {
	*ir.File
	*settings
	relative string // From the root.
}

func newDiscovery(p *ir.Program, files []*ir.File) (*discovery, []module) {
	d := &discovery{Program: p, projects: newProjects(p.Tree), conftests: map[string]*ir.Class{}, hasTestPaths: map[*settings]bool{},
		members: map[*ir.Class]*members{}, inner: map[*ir.Class][]*ir.Class{}, provided: map[*ir.Class][]*fixture{}, room: max(minTestLimit, maxTestsPerMethod*len(p.Methods))}
	modules := make([]module, len(files))
	for i, file := range files {
		project, down := d.projects.of(path.Dir(file.Path))
		modules[i] = module{file, project, path.Join(down, path.Base(file.Path))}
		d.hasTestPaths[project] = d.hasTestPaths[project] || project.testPaths.holdPath(modules[i].relative)
		if path.Base(file.Space) == conftest {
			d.conftests[path.Dir(file.Space)] = file.Namespace
		}
	}
	return d, modules
}

// Tests finds the tests that pytest collects, and marks their files as test code.
func (FrontEnd) Tests(p *ir.Program, files []*ir.File) ([]ir.Test, error) {
	settleAttributes(files)
	d, modules := newDiscovery(p, files)
	for _, m := range modules {
		m.Module, m.TestCode = cmp.Or(d.suiteApart(m), m.root), isTestPath(m.relative) || m.inFolderOfTests()
	}
	for _, m := range modules {
		byPytest := m.files.matchEnd(m.relative)
		byUnittest := !m.configured && strings.HasPrefix(path.Base(m.relative), "test")
		if (byPytest || byUnittest) && !d.isLeftOut(m) {
			d.collect(d.siteOf(m, !byPytest), m.Namespace)
		}
		if d.room < 0 {
			return nil, fmt.Errorf("%s: inheritance multiplies %d functions into more than the limit of %d tests", m.Path, len(p.Methods), max(minTestLimit, maxTestsPerMethod*len(p.Methods)))
		}
	}
	for _, test := range d.tests {
		test.Class.File.TestCode, test.Method.Class.File.TestCode = true, true
	}
	return d.tests, nil
}

// inFolderOfTests looks at testpaths, which may also name a package that has its tests among its modules.
func (m module) inFolderOfTests() bool {
	return slices.ContainsFunc(m.testPaths, func(folder string) bool {
		return (patterns{folder}).holdPath(m.relative) && (strings.Contains(folder, "test") || strings.Contains(folder, "unit"))
	})
}

// isLeftOut applies the settings, and the lists in conftest.py files, that keep pytest from a file.
func (d *discovery) isLeftOut(m module) bool {
	for folder, down := path.Dir(m.Path), path.Base(m.Path); ; folder, down = path.Dir(folder), path.Join(path.Base(folder), down) {
		own := d.conftests[folder]
		if own != nil && patterns(ignores.words(&own.Declaration)).holdPath(down) {
			return true
		}
		if down == m.relative || folder == "." || folder == "/" {
			break
		}
		if m.skippedFolders.matchEnd(folder) {
			return true
		}
	}
	return m.ignored.holdPath(m.relative) || d.isOutsideTestPaths(m) && d.suiteApart(m) == ""
}

func (d *discovery) isOutsideTestPaths(m module) bool {
	return d.hasTestPaths[m.settings] && !m.testPaths.holdPath(m.relative)
}

// suiteApart returns the outermost folder with a conftest.py above a file that is outside testpaths, or "". Such a suite is run by naming it.
func (d *discovery) suiteApart(m module) (suite string) {
	folder := m.Path
	for i := strings.Count(m.relative, "/"); i > 0 && d.isOutsideTestPaths(m); i-- {
		if folder = path.Dir(folder); d.conftests[folder] != nil {
			suite = folder
		}
	}
	return suite
}

// site is a module, or a class within one, and what holds for all tests there.
type site struct {
	module
	id string
	// holders goes from the innermost class to the module, and on to each conftest.py and plugin.
	holders       []*ir.Class
	depth         int
	onlyTestCases bool
	isTestCase    bool
	marks         ir.Declaration
	fixtures      map[string]*ir.Fixtures // By the names that a test asks for.
}

func (d *discovery) siteOf(m module, onlyTestCases bool) site {
	s := site{module: m, onlyTestCases: onlyTestCases, holders: []*ir.Class{m.Namespace}}
	s.id = strings.ReplaceAll(strings.TrimLeft(withoutExtension(m.relative), "./"), "/", ".")
	for folder := path.Dir(m.Path); ; folder = path.Dir(folder) {
		if own := d.conftests[folder]; own != nil && own != m.Namespace {
			s.holders = append(s.holders, own)
		}
		if folder == m.root || folder == path.Dir(folder) {
			break
		}
	}
	for _, holder := range slices.Clone(s.holders) {
		s.holders = d.appendNamespaces(s.holders, holder.File, plugins.words(&holder.Declaration))
	}
	s.holders = d.appendNamespaces(s.holders, m.File, m.plugins)
	return s
}

func (d *discovery) appendNamespaces(known []*ir.Class, from *ir.File, specifiers []string) []*ir.Class {
	for _, specifier := range specifiers {
		if found := d.FindNamespace(from, specifier); found != nil && !slices.Contains(known, found) {
			known = append(known, found)
		}
	}
	return known
}

// within returns the site of a class's or module's own members.
func (d *discovery) within(s site, class *ir.Class) site {
	own := d.membersOf(class)
	s.fixtures, s.marks.Annotations = map[string]*ir.Fixtures{}, slices.Concat(s.marks.Annotations, own.marks)
	if !class.Is(ir.Namespace) {
		s.holders, s.isTestCase, s.depth = slices.Concat([]*ir.Class{class}, s.holders), own.isTestCase, s.depth+1
	}
	return s
}

func (d *discovery) collect(s site, class *ir.Class) {
	own := d.membersOf(class)
	if d.room--; own.collected == ir.False || own.isAbstract || s.depth > maxNesting || d.room < 0 {
		return
	}
	s = d.within(s, class)
	before := len(d.tests)
	for _, name := range own.names {
		isTest := s.isTestCase && strings.HasPrefix(name, "test") || !s.isTestCase && !s.onlyTestCases && s.functions.matchName(name)
		if method := own.functions[name]; method != nil && isTest && !provides.on(&method.Declaration) {
			d.add(s, class, method, name)
		}
		if inner := own.classes[name]; inner != nil && !s.isTestCase && d.isTestClass(s, inner, name) {
			below := s
			below.id += "." + name
			d.collect(below, inner)
		}
	}
	if method := own.functions["runTest"]; method != nil && s.isTestCase && len(d.tests) == before {
		d.add(s, class, method, method.Name)
	}
}

func (d *discovery) isTestClass(s site, class *ir.Class, name string) bool {
	own := d.membersOf(class)
	return own.isTestCase || !s.onlyTestCases && (s.classes.matchName(name) || own.collected == "true") &&
		own.functions[ir.Constructor] == nil && own.functions["__new__"] == nil
}

func (d *discovery) add(s site, class *ir.Class, method *ir.Method, name string) {
	d.room--
	d.tests = append(d.tests, d.testOf(s, class, method, name))
}

func (d *discovery) testOf(s site, class *ir.Class, method *ir.Method, name string) ir.Test {
	marked := func(kind note) bool { return kind.on(&method.Declaration) || kind.on(&s.marks) }
	test := ir.Test{Class: class, Method: method, ID: core.JoinID(s.id, name), Framework: "pytest", Disabled: marked(skipped)}
	if s.isTestCase {
		test.Framework = "unittest"
	}
	test.Fixtures = d.fixturesOf(s, uses.words(&method.Declaration))
	test.Parameterized = marked(parametrised) || slices.ContainsFunc(slices.Concat(test.Fixtures.BeforeAll, test.Fixtures.BeforeEach),
		func(fixture *ir.Method) bool { return parametrised.on(&fixture.Declaration) })
	return test
}

// AsTest treats any function as a test of its own class or module.
func (FrontEnd) AsTest(p *ir.Program, method *ir.Method) ir.Test {
	file := method.Class.File
	d, modules := newDiscovery(p, []*ir.File{file})
	file.TestCode = true
	s := d.within(d.siteOf(modules[0], false), file.Namespace)
	if method.Class != file.Namespace {
		s = d.within(s, method.Class)
		s.id += "." + method.Class.Name
	}
	return d.testOf(s, method.Class, method, method.Name)
}
