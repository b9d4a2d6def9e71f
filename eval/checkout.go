package eval

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/datasets"
	"neuroflake/features"
	"neuroflake/internal/base/parallel"
	"neuroflake/internal/core"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/project/sourcetree"
)

// analyseCheckouts takes one tree at a time, so that only one index is in memory.
func (c *Corpus) analyseCheckouts(ctx context.Context, set *datasets.Set, summary *SetSummary) ([]*Sample, error) {
	var samples []*Sample
	numbered := 0
	for i := range set.Checkouts {
		tree := &tree{Checkout: &set.Checkouts[i], options: c.options, summary: summary}
		if err := tree.read(ctx); err != nil {
			return nil, err
		}
		all := &datasets.Set{Rows: tree.rows(numbered)}
		rows := all.Sample(c.options.Negatives, c.options.SampleSeed).Rows
		summary.Unsampled += len(all.Rows) - len(rows)
		analysed, err := tree.analyse(ctx, rows, numbered)
		if err != nil {
			return nil, err
		}
		samples, numbered = append(samples, analysed...), numbered+tree.index.Len()
	}
	return samples, nil
}

// tree is a checkout under analysis.
type tree struct {
	*datasets.Checkout
	options Options
	summary *SetSummary

	index   *features.Index
	sources map[string][]byte // By path within the checkout.
}

func (t *tree) read(ctx context.Context) error {
	readSource, err := t.options.sourceReader()
	if err != nil {
		return err
	}
	finder, err := languages.NewFinder(sourcetree.Options{})
	if err != nil {
		return err
	}
	paths, omissions, err := finder.Find(ctx, t.Folder)
	if err != nil {
		return err
	}
	for _, omission := range omissions {
		if !omission.Excluded {
			t.skip(omission.Path, omission.Reason)
		}
	}
	options := t.options.Features
	options.Root = t.Folder
	builder := features.NewBuilder(options)
	sources, failures := make([][]byte, len(paths)), make([]error, len(paths))
	done := t.options.counter("reading "+t.Project, len(paths))
	err = parallel.Try(ctx, len(paths), func(i int) error {
		sources[i], failures[i] = readSource(paths[i])
		if failures[i] == nil {
			_, failures[i] = builder.Add(t.relative(paths[i]), sources[i])
		}
		done()
		return nil
	})
	if err != nil {
		return err
	}
	if t.index, err = builder.Build(); err != nil {
		return err
	}
	t.sources = map[string][]byte{}
	for i, path := range paths {
		t.sources[t.relative(path)] = sources[i]
		if failures[i] != nil {
			t.skip(path, sourcetree.Cause(failures[i]))
		}
	}
	return nil
}

func (t *tree) relative(path string) string {
	if relative, err := filepath.Rel(t.Folder, filepath.FromSlash(path)); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}

func (t *tree) skip(path, reason string) {
	t.summary.Skipped = append(t.summary.Skipped, Problem{t.Project, t.relative(path), reason})
}

// rows labels every test of the tree, and numbers them on from those of earlier trees.
func (t *tree) rows(numbered int) []datasets.Row {
	entries := make([]features.Entry, t.index.Len())
	for i := range entries {
		entries[i] = t.index.Entry(i)
	}
	labels, notFound := t.Match(entries)
	t.reportNotFound(notFound, entries)
	// A list says nothing about the tests of a language in which it names none.
	isListed := map[string]bool{}
	for i, entry := range entries {
		if labels[i] != features.NonFlaky {
			isListed[languages.NameOf(entry.File)] = true
		}
	}
	rows := make([]datasets.Row, len(entries))
	for i, entry := range entries {
		rows[i] = datasets.Row{Number: numbered + i + 1, Project: t.Project, Family: t.Family, Name: entry.ID,
			Label: labels[i], Origin: features.Reported, Weight: 1, Path: entry.File, Source: t.sources[entry.File], Method: entry.ID}
		if !rows[i].Flaky() {
			rows[i].Origin = features.Unlabelled
		}
	}
	// A tree in which no listed test was found would teach that all its tests are stable.
	if len(isListed) == 0 {
		t.skip(t.Folder, "none of its listed tests was found, so the checkout is left out")
	}
	return slices.DeleteFunc(rows, func(row datasets.Row) bool { return !isListed[languages.NameOf(row.Path)] })
}

func (t *tree) reportNotFound(notFound []datasets.Listed, entries []features.Entry) {
	classes := map[string]bool{}
	for _, entry := range entries {
		classes[core.ContainerOf(entry.ID)] = true
	}
	for _, listed := range notFound {
		problem := Problem{t.Project, listed.ID, "the checkout has no such test"}
		class, method := core.SplitID(listed.ID)
		whole := strings.TrimSuffix(class+"."+method, ".")
		switch {
		case classes[whole]:
			problem.Name, problem.Reason = whole, "it names a class, not one test"
		case classes[class]:
			problem.Reason = "its class has no such test, or inherits it from outside the checkout"
		}
		t.summary.NotFound = append(t.summary.NotFound, problem)
	}
}

func (t *tree) analyse(ctx context.Context, rows []datasets.Row, numbered int) ([]*Sample, error) {
	samples := make([]*Sample, len(rows))
	done := t.options.counter("analysing "+t.Project, len(rows))
	return samples, parallel.Try(ctx, len(rows), func(i int) error {
		s := &Sample{Row: rows[i], Test: t.index.Test(rows[i].Number - numbered - 1)}
		s.digest = s.Test.Digest()
		if t.options.Features.Raw {
			s.digest = t.canonicalDigest(s.Test)
		}
		samples[i] = s
		done()
		return nil
	})
}

// canonicalDigest falls back on the raw tokens when the method cannot be analysed within its file alone.
func (t *tree) canonicalDigest(raw *features.Test) string {
	for _, name := range []string{raw.ID, core.NameOf(raw.ID)} {
		if test, err := features.Method(raw.Body.File, t.sources[raw.Body.File], name, features.Options{SkipCallees: true}); err == nil {
			return test.Digest()
		}
	}
	return raw.Digest()
}
