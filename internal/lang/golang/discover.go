package golang

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/core"
)

// What Lower notes about a function, as its annotations.
const (
	runsAsTest    = "test"
	skips         = "skip"
	isParallel    = "parallel"
	parallelCases = "parallel cases"
	hasTable      = "table"
	setsUp        = "before tests"
	tearsDown     = "after tests"
)

func has(method *ir.Method, note string) bool {
	return slices.ContainsFunc(method.Annotations, func(a ir.Annotation) bool { return a.Name == note })
}

// hasPrefix is go test's own rule: TestX and Test_x are tests, and Testify is none.
func hasPrefix(name, prefix string) bool {
	rest, found := strings.CutPrefix(name, prefix)
	next, _ := utf8.DecodeRuneInString(rest)
	return found && !unicode.IsLower(next)
}

// folder is a package with its external tests. One process runs them all.
type folder struct {
	importPath string
	fixtures   *ir.Fixtures
	// parts holds what each file declares of a type, by its package and its name.
	parts map[[2]string][]*ir.Class
}

func foldersOf(p *ir.Program, files []*ir.File) map[string]*folder {
	folders := map[string]*folder{}
	for _, file := range files {
		if !file.TestCode {
			continue
		}
		f := folders[file.Module]
		if f == nil {
			f = &folder{fixtures: &ir.Fixtures{}, parts: map[[2]string][]*ir.Class{}}
			f.importPath, _ = importPath(p.Tree, file.Module)
			folders[file.Module] = f
		}
		for _, class := range file.Classes {
			if key := [2]string{file.Space, class.Name}; class != file.Namespace {
				f.parts[key] = append(f.parts[key], class)
			}
		}
		for _, method := range file.Namespace.Methods {
			if has(method, setsUp) {
				f.fixtures.BeforeAll = []*ir.Method{method}
			} else if has(method, tearsDown) {
				f.fixtures.AfterAll = []*ir.Method{method}
			}
		}
	}
	return folders
}

// Tests returns one for each function that go test lists, under any build constraints. Subtests and a suite's
// methods are part of it, as they are in reports. Of the namesakes that constraints keep apart, the first stands for all.
func (FrontEnd) Tests(p *ir.Program, files []*ir.File) (tests []ir.Test, err error) {
	folders, position := foldersOf(p, files), map[[2]string]int{}
	for _, file := range files {
		for _, method := range file.Namespace.Methods {
			if !has(method, runsAsTest) {
				continue
			}
			test, key := folders[file.Module].test(method), [2]string{file.Module, method.Name}
			if i, repeated := position[key]; !repeated {
				position[key], tests = len(tests), append(tests, test)
			} else if tests[i].Disabled && !test.Disabled {
				tests[i] = test
			}
		}
	}
	return tests, nil
}

// AsTest treats any function as a test of its package.
func (FrontEnd) AsTest(p *ir.Program, method *ir.Method) ir.Test {
	method.Class.File.TestCode = true
	return foldersOf(p, p.Files)[method.Class.File.Module].test(method)
}

func (f *folder) test(method *ir.Method) ir.Test {
	test := ir.Test{
		ID: core.JoinID(f.importPath, method.Name), Class: method.Class, Method: method, Framework: "testing", Fixtures: f.fixtures,
		Disabled: has(method, skips), Parameterized: has(method, hasTable),
		Isolation: ir.Isolation{Parallel: has(method, isParallel), ParallelCases: has(method, parallelCases)},
	}
	for i := range method.Ops {
		op := &method.Ops[i]
		if op.Kind != ir.Call || op.NumOperands != 2 || method.NameOf(op) != "Run" || method.Link(op).Owner != "suite" || method.Args(op)[1] == ir.None {
			continue
		}
		if suite := method.LinkAt(method.Args(op)[1]).Type.Class; suite != nil {
			f.addSuite(&test, suite)
		}
	}
	return test
}

// addSuite adds the methods of a testify suite, and its hooks.
func (f *folder) addSuite(test *ir.Test, suite *ir.Class) {
	fixtures := *test.Fixtures
	test.Framework, test.Fixtures = "testify", &fixtures
	hooks := map[string]*[]*ir.Method{
		"SetupSuite": &fixtures.BeforeEach, "SetupTest": &fixtures.BeforeEach, "BeforeTest": &fixtures.BeforeEach,
		"AfterTest": &fixtures.AfterEach, "TearDownTest": &fixtures.AfterEach, "TearDownSuite": &fixtures.AfterEach,
	}
	seen := map[string]bool{}
	for _, class := range suite.Lineage {
		for _, method := range f.methodsOf(class) {
			switch hook := hooks[method.Name]; {
			case seen[method.Name]:
			case hook != nil:
				*hook = append(slices.Clip(*hook), method)
			case strings.HasPrefix(method.Name, "Test") && !has(method, skips):
				test.Cases = append(test.Cases, method)
			}
			seen[method.Name] = true
		}
	}
	slices.SortStableFunc(test.Cases, func(a, b *ir.Method) int { return strings.Compare(a.Name, b.Name) })
}

// methodsOf returns those of a type, which the package's other files may add to.
func (f *folder) methodsOf(class *ir.Class) []*ir.Method {
	methods := slices.Clone(class.Methods)
	for _, part := range f.parts[[2]string{class.File.Space, class.Name}] {
		if part != class {
			methods = append(methods, part.Methods...)
		}
	}
	return methods
}
