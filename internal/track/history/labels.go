package history

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/project/checkout"
)

// Causes returns the causes that a rerun confirms and a quarantine entry names.
func Causes() []string {
	return []string{"ORDERING", "ENV_LEAK", "DATA_RACE", "TIMING", "CLOCK", "HASH_ORDER"}
}

func classOf(cause string) features.Class {
	switch cause {
	case "ORDERING", "ENV_LEAK":
		return features.OrderDependency
	case "DATA_RACE":
		return features.Concurrency
	case "TIMING":
		return features.AsyncWait
	case "CLOCK":
		return features.Time
	case "HASH_ORDER":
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

// Each visits the label of every confirmed Java test. The records are ordered by key.
func (l *Labeller) Each(ctx context.Context, records []*Record, visit func(Label) error) error {
	for len(records) > 0 {
		first, cases := records[0], 1
		for cases < len(records) && records[cases].ID == first.ID && records[cases].Module == first.Module {
			cases++
		}
		class, revision := l.confirmed(records[:cases])
		if records = records[cases:]; revision == nil {
			continue
		}
		code, err := l.source(ctx, first, revision)
		if err != nil {
			l.Omit(first.ID, err.Error())
			continue
		}
		if err := visit(Label{l.Name, first.ID, first.ID, class, revision.Commit, code}); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// confirmed returns a test's label and the revision that showed it, or nil.
func (l *Labeller) confirmed(cases []*Record) (features.Class, *Revision) {
	var flaked, passed *Revision
	failed := false
	for _, record := range cases {
		for _, v := range slices.Backward(record.Verdicts) {
			if v.Verdict == Flake {
				return classOfAll(v.Causes), v.Revision
			}
		}
		s := record.Stats()
		if failed = failed || s.Failures > 0; s.Flakes > 0 {
			flaked = record.FirstFlake()
		} else if s.Verdict != nil && s.Verdict.Verdict == Stable {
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

func classOfAll(causes []string) features.Class {
	if len(causes) == 0 || slices.ContainsFunc(causes, func(cause string) bool { return classOf(cause) != classOf(causes[0]) }) {
		return features.Flaky
	}
	return classOf(causes[0])
}

func (l *Labeller) source(ctx context.Context, record *Record, revision *Revision) (string, error) {
	file := record.File
	if file == "" {
		file = l.Project.Declaration(ctx, record.ID, checkout.Place{Module: record.Module}).File
	}
	if path.Ext(file) != ".java" {
		return "", fmt.Errorf("it has no Java source under %s", l.Project.Root)
	}
	if key := revision.Commit + revision.Edits + ":" + file; key != l.lastRead {
		l.lastRead, l.lastSource = key, l.read(ctx, file, revision)
	}
	method := record.ID[strings.LastIndexByte(record.ID, '#')+1:]
	if !strings.Contains(l.lastSource, method) {
		return "", fmt.Errorf("%s does not declare it", file)
	}
	if _, err := features.Method(file, []byte(l.lastSource), record.ID, features.Options{SkipCallees: true}); err != nil {
		return "", err
	}
	return l.lastSource, nil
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
