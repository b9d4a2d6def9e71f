// Package gitlabels mines labelled tests from a repository's history: the tests that its commits call flaky,
// their repairs, and other tests of the same commits. Nothing is built or run, so the labels are only as good as the commits' subjects.
package gitlabels

import (
	"context"
	"sync/atomic"

	"neuroflake/internal/base/parallel"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/project/gitrepo"
)

// Options say what is mined.
type Options struct {
	// Project goes into each row.
	Project string
	// MaxTests is the most tests that one commit may single out. Negatives is the number of other tests drawn for each.
	MaxTests, Negatives int
	Encoding            textfile.Encoding
	Progress            func(stage string, done, total int)
}

// Basis says how a test got its label.
type Basis string

// The bases, surest first.
const (
	Named    Basis = "named"    // The subject names it.
	Changed  Basis = "changed"  // The commit changes its body or its annotations.
	Affected Basis = "affected" // The commit changes only its fixtures or helpers.
	Sampled  Basis = "sampled"  // It was drawn from the tests that no such commit touches.
)

// Reason says why a commit that speaks of a flaky test gave no label.
type Reason string

// The reasons.
const (
	NoTest       Reason = "changes no test, and names none"
	TooManyTests Reason = "changes too many tests to single one out"
	Repeat       Reason = "repeats an earlier commit"
)

// Commit is one whose subject speaks of a flaky test, and what became of it.
type Commit struct {
	ID      string `json:"commit"`
	Date    string `json:"date"`
	Subject string `json:"subject"`
	// Tests holds the ids that it labelled flaky.
	Tests []string `json:"tests"`
	// Passed says why there are none, and Error why the commit could not be read.
	Passed Reason `json:"passed_over,omitempty"`
	Error  string `json:"error,omitempty"`
}

// Result is what a history holds.
type Result struct {
	// Searched counts the commits whose subjects were read.
	Searched int
	Commits  []Commit
	Rows     []Row
}

type miner struct {
	Options
	repo *gitrepo.Repo
}

// Mine reads the history that leads to a commit. A commit that cannot be read is listed with its error, and stops nothing.
func Mine(ctx context.Context, repo *gitrepo.Repo, head string, options Options) (*Result, error) {
	log, err := repo.Log(ctx, head)
	if err != nil {
		return nil, err
	}
	m, reverted := &miner{options, repo}, map[string]bool{}
	var fixes []*fix
	for _, entry := range log {
		if speaksOfFlakyTest(entry.Subject) {
			fixes = append(fixes, &fix{LogEntry: entry})
		} else if quoted := revert.FindStringSubmatch(entry.Subject); quoted != nil {
			reverted[quoted[1]] = true
		}
	}
	if err := m.each(ctx, "reading fixes", fixes, func(f *fix) error { return m.examine(ctx, f) }); err != nil {
		return nil, err
	}
	dropRepeats(fixes)
	suspects := map[string]bool{}
	for _, f := range fixes {
		for _, id := range f.touched {
			suspects[id] = true
		}
	}
	if err := m.each(ctx, "sampling", fixes, func(f *fix) error { return m.sample(ctx, f, suspects) }); err != nil {
		return nil, err
	}
	result := &Result{Searched: len(log), Commits: []Commit{}, Rows: m.rows(fixes, reverted)}
	for _, f := range fixes {
		result.Commits = append(result.Commits, f.describe())
	}
	return result, nil
}

func (m *miner) each(ctx context.Context, stage string, fixes []*fix, step func(*fix) error) error {
	var done atomic.Int64
	return parallel.Try(ctx, len(fixes), func(i int) error {
		if err := step(fixes[i]); err != nil {
			fixes[i].err = err
		}
		fixes[i].release()
		if m.Progress != nil {
			m.Progress(stage, int(done.Add(1)), len(fixes))
		}
		return nil
	})
}

// release lets go of the parsed files, of which a long history has thousands.
func (f *fix) release() {
	for _, s := range f.sampled {
		s.index = nil
	}
	for _, e := range f.flaky {
		if e.before.index = nil; e.after != nil {
			e.after.index = nil
		}
	}
}

// dropRepeats keeps the first of the commits that start from the same code of a test, or that arrive at the same, as backports do.
func dropRepeats(fixes []*fix) {
	type key struct {
		id, body, surroundings string
		isRepair               bool
	}
	seen := map[key]bool{}
	for _, f := range fixes {
		if f.flaky == nil {
			continue
		}
		f.flaky = matching(f.flaky, func(e edit) bool {
			// A test that was muted and then repaired starts from the same code twice. The rows then keep it once.
			start := key{e.before.ID, e.before.body, e.before.surroundings, false}
			if !e.isRepair() {
				isNew := !seen[start]
				seen[start] = true
				return isNew
			}
			end := key{e.after.ID, e.after.body, e.after.surroundings, true}
			isNew := !seen[end]
			seen[start], seen[end] = true, true
			return isNew
		})
		if f.flaky == nil {
			f.passed = Repeat
		}
	}
}

func (f *fix) describe() Commit {
	commit := Commit{ID: f.ID, Date: f.Date, Subject: f.Subject, Tests: []string{}, Passed: f.passed}
	for _, e := range f.flaky {
		commit.Tests = append(commit.Tests, e.before.ID)
	}
	if f.err != nil {
		commit.Error = f.err.Error()
	}
	return commit
}
