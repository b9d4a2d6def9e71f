package features

import (
	"cmp"
	"slices"
	"strings"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/analysis/state"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/lang/reuse"
	"neuroflake/internal/project/sourcetree"
)

// program holds the linked files of one platform, and their tests.
type program struct {
	linked       *ir.Program // Until it is analysed.
	library      *library.Table
	tests        []ir.Test
	analysis     *flow.Analysis
	shared       *state.Analysis
	severalFiles bool
}

func newProgram(platform *lang.Platform, files []*ir.File, table *library.Table, tree *sourcetree.Tree) (*program, error) {
	surroundings := ir.Surroundings{Tree: tree}
	if platform.Locate != nil {
		surroundings.Locate = platform.Locate(tree, files)
	}
	p := &program{linked: ir.BuildIn(surroundings, files, table), library: table, severalFiles: len(files) > 1}
	for _, frontEnd := range languages.All {
		if frontEnd.Platform() != platform {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(p.linked.Files), func(f *ir.File) bool { return languages.For(f.Path) != frontEnd })
		tests, err := frontEnd.Tests(p.linked, own)
		if err != nil {
			return nil, err
		}
		p.tests = append(p.tests, tests...)
	}
	return p, nil
}

// analyse puts the tests in their final order, and summarises the code that they call.
// With a cache it keeps only the tests that may have changed, and others that those need, which are not due.
func (p *program) analyse(options Options, cache *reuse.Cache) (isDue []bool) {
	slices.SortStableFunc(p.tests, func(a, b ir.Test) int { return compareTests(&a, &b) })
	plan := cache.Plan(p.linked, p.tests, p.library, !options.SkipCallees)
	if p.tests, p.shared = plan.Tests, plan.Shared; len(p.tests) > 0 {
		p.analysis = flow.New(plan.Program, p.tests, p.library, !options.SkipCallees)
	}
	p.linked = nil // Its tables of names, and the code that no test reaches, can go.
	return convert(p.tests, plan.IsDue)
}

func compareTests(a, b *ir.Test) int {
	if a.Class.File != b.Class.File {
		return strings.Compare(a.Class.File.Path, b.Class.File.Path)
	}
	return cmp.Or(cmp.Compare(listedLine(a), listedLine(b)), strings.Compare(a.Method.Name, b.Method.Name))
}
