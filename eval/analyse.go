package eval

import (
	"context"

	"neuroflake/datasets"
	"neuroflake/features"
	"neuroflake/internal/base/parallel"
)

func (c *Corpus) analyseRows(ctx context.Context, set *datasets.Set, summary *SetSummary) ([]*Sample, error) {
	rows := set.Sample(c.options.Negatives, c.options.SampleSeed).Rows
	summary.Unsampled = len(set.Rows) - len(rows)
	samples := make([]*Sample, len(rows))
	done := c.options.counter("analysing "+set.Name, len(rows))
	groups := bySource(rows)
	return samples, parallel.Try(ctx, len(groups), func(g int) error {
		first := rows[groups[g][0]]
		file := c.open(first.Path, first.Source, len(groups[g]) > 1)
		for _, i := range groups[g] {
			samples[i] = file.analyse(rows[i])
			done()
		}
		return nil
	})
}

// bySource groups the positions of the rows that share a class file.
func bySource(rows []datasets.Row) [][]int {
	type file struct {
		path  string
		start *byte
		size  int
	}
	var groups [][]int
	places := map[file]int{}
	for i, row := range rows {
		key := file{path: row.Path, size: len(row.Source)}
		if key.size > 0 {
			key.start = &row.Source[0]
		}
		if _, seen := places[key]; !seen {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], i)
	}
	return groups
}

// methodFinder analyses a method of one source, as features.Method does.
type methodFinder func(name string) (*features.Test, error)

// newFinder parses a source that several rows share only once, for all its tests.
func newFinder(path string, source []byte, options features.Options, shared bool) methodFinder {
	var index *features.Index
	places := map[string]int{}
	if shared {
		builder := features.NewBuilder(options)
		// If this fails, features.Method says why for each row.
		_, _ = builder.Add(path, source)
		index, _ = builder.Build()
	}
	if index != nil {
		for i := index.Len() - 1; i >= 0; i-- {
			places[index.Entry(i).ID] = i
		}
	}
	return func(name string) (*features.Test, error) {
		if i, found := places[name]; found {
			return index.Test(i), nil
		}
		return features.Method(path, source, name, options)
	}
}

// sourceFile analyses the rows of one source. Duplicates are found by
// canonical form, so raw tokens need a second analysis.
type sourceFile struct{ asAsked, canonical methodFinder }

func (c *Corpus) open(path string, source []byte, shared bool) sourceFile {
	file := sourceFile{asAsked: newFinder(path, source, c.options.Features, shared)}
	if c.options.Features.Raw {
		file.canonical = newFinder(path, source, features.Options{SkipCallees: true}, shared)
	}
	return file
}

func (f sourceFile) analyse(row datasets.Row) *Sample {
	s := &Sample{Row: row}
	s.Test, s.failure = f.asAsked(row.Method)
	canonical := s.Test
	if s.failure == nil && f.canonical != nil {
		canonical, s.failure = f.canonical(row.Method)
	}
	if s.failure != nil {
		// Dropping the row would flatter the figures, so it is predicted from nothing.
		s.Test = &features.Test{Context: features.MethodContext}
		return s
	}
	s.digest = canonical.Digest()
	return s
}

// reextract analyses the sample's method in a version of its source.
func (c *Corpus) reextract(s *Sample, source []byte) (*features.Test, error) {
	return features.Method(s.Path, source, s.Method, c.options.Features)
}
