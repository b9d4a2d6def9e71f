package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"neuroflake/datasets"
	"neuroflake/features"
	"neuroflake/internal/lang/languages"
	"neuroflake/model"
)

// Options says how tests are analysed, how models are trained, and what is measured.
type Options struct {
	Features features.Options
	// Encoding names that of the files in checkouts; the default is UTF-8. They are decoded when read, so leave Features.Encoding empty.
	Encoding string
	Config   model.Config
	Encoder  model.Encoder // Nil for a symbolic model.
	// Augment adds perturbed copies of training rows, drawn with Config.Seed.
	Augment bool
	// Negatives and SampleSeed are the arguments of datasets.Set.Sample.
	Negatives  int
	SampleSeed uint64

	Split Split
	// Repeats is the number of runs, on consecutive seeds for both the folds and the model.
	Repeats   int
	Ablations bool
	// Stress also scores perturbed copies of the held-out tests.
	Stress bool
	// CompareCallees repeats a run on checkouts without the code under test.
	CompareCallees bool
	// Against is a model to score on the same rows, or nil.
	Against *Existing

	// Progress, if set, is called from several goroutines.
	Progress func(stage string, done, total int)
}

// counter returns a function to call after each of a stage's steps.
func (o Options) counter(stage string, total int) func() {
	var done atomic.Int64
	return func() {
		if o.Progress != nil {
			o.Progress(stage, min(total, int(done.Add(1))), total)
		}
	}
}

// Corpus holds the analysed tests of a set under test and of the extra sets that only train.
type Corpus struct {
	// Sets describes the set under test, and then each extra one.
	Sets []SetSummary

	data, extra []*Sample
	options     Options
	copies      map[*Sample]*Sample
}

// SetSummary describes a set as it was used.
type SetSummary struct {
	Name     string                 `json:"name"`
	Kind     datasets.Kind          `json:"kind"`
	SHA256   string                 `json:"sha256"`
	Tests    int                    `json:"tests"`
	Projects int                    `json:"projects"`
	Families int                    `json:"families"`
	Labels   map[features.Class]int `json:"labels"`
	// Excluded counts, by reason, the rows that do not count where the model decides between flaky and not.
	Excluded map[string]int `json:"excluded,omitempty"`
	// Unsampled counts the non-flaky rows that a sample left out.
	Unsampled int `json:"unsampled,omitempty"`
	// Skipped lists the rows and files that could not be analysed, and NotFound a checkout's listed tests that it lacks.
	Skipped  []Problem `json:"skipped,omitempty"`
	NotFound []Problem `json:"not_found,omitempty"`
}

// Problem names a row, a file or a listed test that could not be used.
type Problem struct {
	Project string `json:"project"`
	Name    string `json:"name"`
	Reason  string `json:"reason"`
}

// Prepare analyses every test once, on all cores.
func Prepare(ctx context.Context, data *datasets.Set, extra []*datasets.Set, options Options) (*Corpus, error) {
	c := &Corpus{options: options}
	for i, given := range append([]*datasets.Set{data}, extra...) {
		set := *given
		// Examples tell their sets apart by name.
		for n := 2; slices.ContainsFunc(c.Sets, func(s SetSummary) bool { return s.Name == set.Name }); n++ {
			set.Name = fmt.Sprintf("%s-%d", given.Name, n)
		}
		summary := SetSummary{Name: set.Name, Kind: set.Kind, SHA256: set.SHA256}
		analyse := c.analyseRows
		if set.Kind == datasets.Checkouts {
			analyse = c.analyseCheckouts
		}
		samples, err := analyse(ctx, &set, &summary)
		if err != nil {
			return nil, err
		}
		summary.count(samples)
		if !slices.ContainsFunc(samples, func(s *Sample) bool { return s.failure == nil }) {
			return nil, fmt.Errorf("%s: no %s test could be analysed%s", set.Name, languages.Layouts().Names(), summary.firstProblem())
		}
		for _, s := range samples {
			s.set, s.onlyFamily, s.Weight = &set, summary.Families == 1, cmp.Or(s.Weight, 1)
		}
		c.Sets = append(c.Sets, summary)
		if i == 0 {
			c.data = samples
		} else {
			c.extra = append(c.extra, samples...)
		}
	}
	return c.augmented(ctx, options.Augment)
}

func (s *SetSummary) count(samples []*Sample) {
	s.Tests, s.Labels, s.Excluded = len(samples), map[features.Class]int{}, map[string]int{}
	projects, families := map[string]bool{}, map[string]bool{}
	for _, sample := range samples {
		projects[sample.Project], families[sample.Family] = true, true
		s.Labels[sample.Label]++
		if sample.Excluded != "" {
			s.Excluded[sample.Excluded]++
		}
		// An excluded non-flaky row is accounted for above, and no figure depends on its analysis.
		if sample.failure != nil && (sample.Excluded == "" || sample.Flaky()) {
			s.Skipped = append(s.Skipped, Problem{sample.Project, fmt.Sprintf("row %d", sample.Number), sample.failure.Error()})
		}
	}
	s.Projects, s.Families = len(projects), len(families)
}

func (s *SetSummary) firstProblem() string {
	if len(s.Skipped) == 0 {
		return ""
	}
	return fmt.Sprintf(" (%s: %s)", s.Skipped[0].Name, s.Skipped[0].Reason)
}

// CheckLeaks measures how well layout, metadata or parse failures alone predict the labels of the set under test.
func (c *Corpus) CheckLeaks(ctx context.Context) (*LeakCheck, error) { return checkLeaks(ctx, c.data) }
