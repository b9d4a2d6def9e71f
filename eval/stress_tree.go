package eval

import (
	"context"
	"fmt"
	"slices"

	"neuroflake/augment"
	"neuroflake/features"
	"neuroflake/internal/base/parallel"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/project/sourcetree"
	"neuroflake/model"
)

// StressTree perturbs the files under path that declare tests, and counts the predictions of m that change.
// Of the options it uses Features, Encoding, Encoder and Progress. The Training forms are taken to have been seen.
func StressTree(ctx context.Context, path string, m *model.Model, options Options, stress StressOptions) (*StressReport, error) {
	tree := &stressedTree{model: m, options: options}
	skipped, err := tree.read(ctx, path)
	if err != nil {
		return nil, err
	}
	original, problems, err := tree.score(ctx, tree.sources)
	if err != nil {
		return nil, err
	}
	if len(original) == 0 {
		return nil, fmt.Errorf("%s: no %s tests found", path, languages.Layouts().Names())
	}
	info := m.Info()
	report := &StressReport{Schema: 1, Data: path, Model: &info, Seed: stress.Seed, Tests: len(original), Skipped: append(skipped, problems...)}
	done := options.counter("perturbing", len(stress.forms()))
	for _, form := range stress.forms() {
		summary, err := tree.try(ctx, form, stress.Seed, original)
		if err != nil {
			return nil, err
		}
		report.Perturbations = append(report.Perturbations, summary)
		done()
	}
	return report, nil
}

type stressedTree struct {
	model   *model.Model
	options Options
	paths   []string
	sources [][]byte // By position in paths.
}

// testKey finds a test again after its lines have moved. Overloads share an id, and so are counted.
type testKey struct {
	id, file string
	overload int
}

type scoredTest struct {
	testKey
	line     int
	bodyFile string
	verdict  Verdict
}

func (t *stressedTree) read(ctx context.Context, root string) ([]Problem, error) {
	readSource, err := t.options.sourceReader()
	if err != nil {
		return nil, err
	}
	finder, err := languages.NewFinder(sourcetree.Options{})
	if err != nil {
		return nil, err
	}
	paths, omitted, err := finder.Find(ctx, root)
	if err != nil {
		return nil, err
	}
	skipped := []Problem{}
	for _, omission := range omitted {
		skipped = append(skipped, Problem{Name: omission.Path, Reason: omission.Reason})
	}
	for _, path := range paths {
		if source, err := readSource(path); err != nil {
			skipped = append(skipped, Problem{Name: path, Reason: sourcetree.Cause(err)})
		} else {
			t.paths, t.sources = append(t.paths, path), append(t.sources, source)
		}
	}
	return skipped, nil
}

// score predicts every test in one version of the tree.
func (t *stressedTree) score(ctx context.Context, sources [][]byte) ([]scoredTest, []Problem, error) {
	builder, problems := features.NewBuilder(t.options.Features), make([]Problem, len(sources))
	err := parallel.Try(ctx, len(sources), func(i int) error {
		if info, err := builder.Add(t.paths[i], sources[i]); err != nil {
			problems[i] = Problem{Name: t.paths[i], Reason: err.Error()}
		} else if info.ErrorLine > 0 {
			problems[i] = Problem{Name: t.paths[i], Reason: fmt.Sprintf("any method with a syntax error, first on line %d", info.ErrorLine)}
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	index, err := builder.Build()
	if err != nil {
		return nil, nil, err
	}
	tests := make([]scoredTest, index.Len())
	err = parallel.Try(ctx, len(tests), func(i int) error {
		test := index.Test(i)
		p, err := t.model.Predict(ctx, test, t.options.Encoder)
		tests[i] = scoredTest{testKey{id: test.ID, file: test.File}, test.Line, test.Body.File, Verdict{p.Risk, p.Class, p.Cause}}
		return err
	})
	seen := map[testKey]int{}
	for i, test := range tests {
		tests[i].overload = seen[test.testKey]
		seen[test.testKey]++
	}
	return tests, slices.DeleteFunc(problems, func(p Problem) bool { return p.Reason == "" }), err
}

func (t *stressedTree) try(ctx context.Context, form augment.Form, seed uint64, original []scoredTest) (Perturbation, error) {
	summary := newPerturbation(form, true)
	sources, changed, err := t.perturb(ctx, form, seed, original)
	if err != nil {
		return summary, err
	}
	perturbed, _, err := t.score(ctx, sources)
	if err != nil {
		return summary, err
	}
	after := map[testKey]Verdict{}
	for _, test := range perturbed {
		after[test.testKey] = test.verdict
	}
	for _, test := range original {
		flip := Flip{Test: test.id, File: test.file, Line: test.line, Before: test.verdict}
		summary.add(flip, outcome{after[test.testKey], changed[test.bodyFile]}, false)
	}
	return summary, nil
}

// perturb returns a version of the tree, and the files that differ in it.
func (t *stressedTree) perturb(ctx context.Context, form augment.Form, seed uint64, tests []scoredTest) ([][]byte, map[string]bool, error) {
	declaresTests := map[string]bool{}
	for _, test := range tests {
		declaresTests[test.bodyFile] = true
	}
	sources, differs := slices.Clone(t.sources), make([]bool, len(t.sources))
	err := parallel.Try(ctx, len(sources), func(i int) error {
		if !declaresTests[t.paths[i]] {
			return nil
		}
		source, err := augment.Parse(sources[i])
		if err != nil {
			return fmt.Errorf("%s: %w", t.paths[i], err)
		}
		// A file that a combination pushes past the parser's limits stays as it is, and is not counted.
		if result, err := source.Apply(form.Name, augment.Options{Seed: seed}); err == nil {
			sources[i], differs[i] = result.Source, result.Changed
		}
		return nil
	})
	changed := map[string]bool{}
	for i, path := range t.paths {
		changed[path] = differs[i]
	}
	return sources, changed, err
}
