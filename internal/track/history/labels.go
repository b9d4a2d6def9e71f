package history

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/project/checkout"

	"neuroflake/internal/core"
	"neuroflake/internal/lang/languages"
)

func classOf(cause core.Cause) features.Class {
	switch cause {
	case core.Ordering, core.EnvLeak:
		return features.OrderDependency
	case core.DataRace:
		return features.Concurrency
	case core.Timing:
		return features.AsyncWait
	case core.Clock:
		return features.Time
	case core.HashOrder:
		return features.UnorderedCollections
	}
	return features.Flaky
}

// Label is a test with a confirmed result, in the form that `train` reads.
type Label struct {
	Project string         `json:"project"`
	Name    string         `json:"name"`
	Method  string         `json:"method"`
	Label   features.Class `json:"label"`
	Commit  string         `json:"commit,omitempty"`
	// File gives the code's language.
	File string `json:"file"`
	// Code is the test's whole file, as it was when the result was confirmed.
	Code string `json:"code"`
}

// Labeller turns records into labels.
type Labeller struct {
	Project *checkout.Checkout
	Name    string
	// MinPasses is how many passes without a failure label a test that has no verdict as non-flaky.
	MinPasses int
	// Omit is told about each confirmed test that gets no label.
	Omit func(id, reason string)

	lastRead, lastSource string
}

// Labels yields the label of every confirmed test whose source can be read. The records are ordered by key.
func (l *Labeller) Labels(ctx context.Context, records []*Record) iter.Seq[Label] {
	return func(yield func(Label) bool) {
		for rest := records; len(rest) > 0 && ctx.Err() == nil; {
			first, cases := rest[0], 1
			for cases < len(rest) && rest[cases].ID == first.ID && rest[cases].Module == first.Module {
				cases++
			}
			class, revision := l.confirmed(rest[:cases])
			rest = rest[cases:]
			if revision == nil {
				continue
			}
			file, code, err := l.source(ctx, first, revision)
			if err != nil {
				l.Omit(first.ID, err.Error())
			} else if !yield(Label{l.Name, first.ID, first.ID, class, revision.Commit, file, code}) {
				return
			}
		}
	}
}

// confirmed returns a test's label and the revision that showed it, or nil.
func (l *Labeller) confirmed(cases []*Record) (features.Class, *Revision) {
	var flaked, passed *Revision
	failed := false
	for _, record := range cases {
		for _, v := range slices.Backward(record.Verdicts) {
			if v.Verdict == core.Flake {
				return ClassOf(v.Causes), v.Revision
			}
		}
		s := record.Stats()
		failed = failed || s.Failures > 0
		if s.Flakes > 0 {
			flaked = record.FirstFlake()
		} else if s.Verdict != nil && s.Verdict.Verdict == core.Stable {
			passed = s.Verdict.Revision
		} else if s.Passes >= max(1, l.MinPasses) {
			passed = record.Tallies[len(record.Tallies)-1].Revision
		}
	}
	if flaked != nil || failed {
		return features.Flaky, flaked
	}
	return features.NonFlaky, passed
}

// ClassOf returns the label that stands for proven causes.
func ClassOf(causes []core.Cause) features.Class {
	if len(causes) == 0 || slices.ContainsFunc(causes, func(cause core.Cause) bool { return classOf(cause) != classOf(causes[0]) }) {
		return features.Flaky
	}
	return classOf(causes[0])
}

func (l *Labeller) source(ctx context.Context, record *Record, revision *Revision) (file, code string, err error) {
	file = record.File
	if file == "" {
		file = l.Project.Declaration(ctx, record.ID, checkout.Place{Module: record.Module}).File
	}
	if !languages.Supports(file) {
		return "", "", fmt.Errorf("it has no %s source under %s", languages.Layouts().Names(), l.Project.Root)
	}
	if key := revision.Commit + revision.Edits + ":" + file; key != l.lastRead {
		l.lastRead, l.lastSource = key, l.read(ctx, file, revision)
	}
	return file, l.lastSource, CheckLabelSource(file, l.lastSource, record.ID)
}

// CheckLabelSource returns an error unless train will find a test in the code of its file alone.
func CheckLabelSource(file, code, id string) error {
	if !languages.Supports(file) {
		return fmt.Errorf("%s is not %s", file, languages.Layouts().Names())
	}
	if _, err := features.Method(file, []byte(code), id, features.Options{SkipCallees: true}); err != nil || id == "" {
		return fmt.Errorf("%s does not declare it", file)
	}
	return nil
}

// read prefers the commit's version of a file, since a flaky test may have been repaired since.
func (l *Labeller) read(ctx context.Context, file string, revision *Revision) string {
	if repo := l.Project.Repo; repo != nil && revision.Edits == "" && !strings.HasPrefix(revision.Commit, "-") {
		if raw, err := repo.Run(ctx, "cat-file", "blob", revision.Commit+":"+file); err == nil {
			text, _ := textfile.Decode(raw)
			return string(text)
		}
	}
	return l.Project.Read(file)
}
