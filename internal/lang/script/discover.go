package script

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/core"
)

func (*frontEnd) Tests(p *ir.Program, files []*ir.File) (tests []ir.Test, _ error) {
	around := newProject(p)
	for _, file := range files {
		if file.TestCode && !checksTypesOnly(file.Path) {
			tests = append(tests, around.testsOf(file)...)
		}
	}
	return tests, nil
}

func (*frontEnd) AsTest(p *ir.Program, method *ir.Method) ir.Test {
	f := newProject(p).testFile(method.Class.File)
	test := f.test(method)
	test.ID = f.id(ir.Annotation{Words: []string{method.Name}})
	return test
}

func has(method *ir.Method, annotation string) bool {
	return method != nil && slices.ContainsFunc(method.Annotations, func(a ir.Annotation) bool { return a.Name == annotation })
}

// testFile is a file with what is known of how it is run.
type testFile struct {
	*ir.File
	*setting
	// container is the first part of its tests' ids, for the runners that name the file.
	container string
	// hooks holds those of each suite alone, and fixtures all that run for its tests.
	hooks, fixtures map[*ir.Class]*ir.Fixtures
}

func (p *project) testFile(file *ir.File) *testFile {
	f := &testFile{File: file, hooks: map[*ir.Class]*ir.Fixtures{}, fixtures: map[*ir.Class]*ir.Fixtures{}}
	f.setting, f.container = p.settingOf(file)
	f.collectHooks(file)
	for _, setUp := range f.setUpFiles {
		if setUp != file {
			f.collectHooks(setUp)
		}
	}
	return f
}

func declaresTests(file *ir.File) bool {
	return slices.ContainsFunc(file.Classes, func(class *ir.Class) bool {
		return slices.ContainsFunc(class.Methods, func(m *ir.Method) bool { return has(m, string(aTest)) })
	})
}

func testMethods(file *ir.File) (methods []*ir.Method) {
	for _, class := range file.Classes {
		for _, method := range class.Methods {
			if has(method, string(aTest)) {
				methods = append(methods, method)
			}
		}
	}
	return methods
}

func (p *project) testsOf(file *ir.File) (tests []ir.Test) {
	methods := testMethods(file)
	if len(methods) == 0 {
		return nil
	}
	f := p.testFile(file)
	// The other runners give each file a process or a sandbox of its own. Mocha is often run on one folder at a time.
	if file.Module = file.Path; f.runner == mocha {
		file.Module = path.Dir(file.Path)
	}
	isFocused := func(m *ir.Method) bool { return has(m, modeMarks[focused]) }
	hasFocus := f.runner != nodeTest && slices.ContainsFunc(methods, isFocused)
	for _, method := range methods {
		test := f.test(method)
		test.Disabled = has(method, modeMarks[skipped]) || hasFocus && !isFocused(method)
		for _, a := range method.Annotations {
			if a.Name == string(aTest) {
				test.ID, test.Parameterized = f.id(a), a.DataGiven
				tests = append(tests, test)
			}
		}
	}
	return tests
}

func (f *testFile) test(method *ir.Method) ir.Test {
	test := ir.Test{Class: method.Class, Method: method, Framework: f.runner, ExpectsError: has(method, modeMarks[failing]),
		Fixtures: f.fixturesOf(method.Class), Isolation: f.isolation}
	test.Isolation.Ordered, test.Isolation.Parallel = has(method, modeMarks[serial]), has(method, modeMarks[concurrent])
	return test
}

// id returns what track/testreport makes of the runner's JUnit report.
func (f *testFile) id(a ir.Annotation) string {
	titles := slices.DeleteFunc(slices.Clone(a.Words), func(title string) bool { return title == "" })
	for i, title := range titles {
		titles[i] = strings.ReplaceAll(title, quotedByVitest, f.quote)
	}
	switch last := len(a.Words) - 1; f.runner {
	case mocha:
		return classAndName(cmp.Or(strings.Join(a.Words[:last], " "), "Mocha Tests"), a.Words[last])
	case nodeTest:
		return classAndName("test", a.Words[last])
	}
	separator := cmp.Or(map[string]string{vitest: " > ", playwright: " › "}[f.runner], " ")
	return core.JoinID(f.container, strings.TrimSpace(strings.Join(titles, separator)))
}

// classAndName follows the reports that do not name the file. A title that looks like a call is read as a method with a case.
func classAndName(class, name string) string {
	if cut := strings.IndexAny(name, "([{"); cut > 0 && !strings.Contains(name[:cut], " ") {
		name = name[:cut]
	}
	return core.JoinID(class, strings.TrimSuffix(name, "()"))
}

func outerOf(class *ir.Class) *ir.Class {
	if class == class.File.Namespace {
		return nil
	}
	return cmp.Or(class.Outer, class.File.Namespace)
}

func (f *testFile) collectHooks(file *ir.File) {
	for _, class := range file.Classes {
		owner := class
		for owner.Is(ir.Private) {
			owner = outerOf(owner)
		}
		f.addHooks(owner, class)
		for i := 0; class.StaticInit != nil && i < len(class.StaticInit.Ops); i++ {
			if called := class.StaticInit.LinkAt(ir.Ref(i)).Declared; called != nil && called.Class.File.TestCode {
				for _, group := range called.Class.File.Classes {
					if group.Name == hookGroupOf(called.Name) {
						f.addHooks(owner, group)
					}
				}
			}
		}
	}
}

func (f *testFile) addHooks(owner, holder *ir.Class) {
	if f.hooks[owner] == nil {
		f.hooks[owner] = &ir.Fixtures{}
	}
	own := f.hooks[owner]
	lists := map[role]*[]*ir.Method{beforeAll: &own.BeforeAll, beforeEach: &own.BeforeEach, afterEach: &own.AfterEach, afterAll: &own.AfterAll}
	for _, method := range holder.Methods {
		if len(method.Annotations) == 1 {
			if list := lists[role(method.Annotations[0].Name)]; list != nil && len(*list) < maxFixtures {
				*list = append(*list, method)
			}
		}
	}
}

// maxFixtures bounds the hooks of one kind that run for a test, as it does in the other languages.
const maxFixtures = 64

// fixturesOf returns the code of the suites around a class, and their hooks: the outermost first before a test, and last after it.
func (f *testFile) fixturesOf(class *ir.Class) *ir.Fixtures {
	if known := f.fixtures[class]; known != nil {
		return known
	}
	var suites []*ir.Class
	for s := class; s != nil; s = outerOf(s) {
		suites = append(suites, s)
	}
	for _, setUp := range f.setUpFiles {
		if setUp != f.File {
			suites = append(suites, setUp.Namespace)
		}
	}
	all := &ir.Fixtures{}
	var once []*ir.Method
	for _, s := range slices.Backward(suites[:min(len(suites), maxFixtures)]) {
		if s.StaticInit != nil {
			all.BeforeAll = append(all.BeforeAll, s.StaticInit)
		}
		if own := f.hooks[s]; own != nil {
			once, all.BeforeEach = append(once, own.BeforeAll...), append(all.BeforeEach, own.BeforeEach...)
			all.AfterEach, all.AfterAll = slices.Concat(own.AfterEach, all.AfterEach), slices.Concat(own.AfterAll, all.AfterAll)
		}
	}
	all.BeforeAll = append(all.BeforeAll, once...)
	f.fixtures[class] = all
	return all
}

// pathFrom returns a file's path from a folder above it, given the way from there down to the file's own folder.
func pathFrom(down, file string) string { return path.Join(down, path.Base(file)) }
