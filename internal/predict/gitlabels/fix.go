package gitlabels

import (
	"context"
	"slices"

	"neuroflake/internal/project/gitrepo"
)

// maxChangedTestFiles spares reading a sweeping change, which singles out no test.
const maxChangedTestFiles = 30

// edit is a test before and after a commit. after is nil if the commit deleted it.
type edit struct{ before, after *state }

func (e edit) changesTest() bool {
	return e.after == nil || e.before.body != e.after.body || e.before.annotations != e.after.annotations || e.before.Disabled != e.after.Disabled
}

func (e edit) changesSurroundings() bool {
	return e.after != nil && e.before.surroundings != e.after.surroundings
}

// isRepair reports whether the test still runs, and runs other code than before.
func (e edit) isRepair() bool {
	return e.after != nil && !e.after.Disabled && !e.before.runsSameCode(e.after)
}

// fix is a commit whose subject speaks of a flaky test.
type fix struct {
	gitrepo.LogEntry
	// flaky holds the tests that it is about, and basis says how they were told from the others.
	flaky []edit
	basis Basis
	// touched has the id of every test that it changes in any way. None of them can be trusted to be stable.
	touched []string
	// sampled holds tests from other parts of the parent commit.
	sampled []*state
	passed  Reason
	err     error
}

func (m *miner) examine(ctx context.Context, f *fix) error {
	changes, err := m.repo.Diff(ctx, f.Parent, f.ID)
	if err != nil {
		return err
	}
	changes = slices.DeleteFunc(changes, func(c gitrepo.Change) bool { return c.Old == "" || !mayHoldTests(c.Old) })
	if len(changes) > maxChangedTestFiles {
		f.passed = TooManyTests
		return nil
	}
	files, err := m.testFiles(ctx, f.Parent)
	if err != nil {
		return err
	}
	// The subject may name a test whose own file stays as it is, when the repair lies in a base class or in production code.
	for _, file := range files {
		isChanged := func(c gitrepo.Change) bool { return c.Old == file.Path }
		if namesFile(f.Subject, file.Path) && !slices.ContainsFunc(changes, isChanged) {
			changes = append(changes, gitrepo.Change{Old: file.Path, New: file.Path, Blob: file.Blob})
		}
	}
	edits, err := m.edits(ctx, f.ID, changes)
	if err == nil {
		f.choose(edits, m.MaxTests)
	}
	return err
}

func (m *miner) testFiles(ctx context.Context, commit string) ([]gitrepo.File, error) {
	files, err := m.repo.Files(ctx, commit)
	return slices.DeleteFunc(files, func(f gitrepo.File) bool { return !mayHoldTests(f.Path) }), err
}

// edits pairs each test of the files with what the commit made of it.
func (m *miner) edits(ctx context.Context, commit string, changes []gitrepo.Change) (edits []edit, err error) {
	var files []gitrepo.File
	for _, change := range changes {
		files = append(files, gitrepo.File{Path: change.Old, Blob: change.Blob})
		if change.New != "" {
			files = append(files, gitrepo.File{Path: change.New, Blob: commit + ":" + change.New})
		}
	}
	versions, err := m.read(ctx, files)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		before, ids := versions[0].states()
		var after map[string]*state
		if versions = versions[1:]; change.New != "" {
			after, _ = versions[0].states()
			versions = versions[1:]
		}
		for _, id := range ids {
			edits = append(edits, edit{before[id], after[id]})
		}
	}
	return edits, nil
}

func (m *miner) read(ctx context.Context, files []gitrepo.File) ([]*version, error) {
	ids := make([]string, len(files))
	for i, file := range files {
		ids[i] = file.Blob
	}
	contents, err := m.repo.Blobs(ctx, ids)
	versions := make([]*version, len(contents))
	for i := 0; i < len(contents) && err == nil; i++ {
		versions[i], err = parseVersion(files[i].Path, contents[i], m.Encoding)
	}
	return versions, err
}

// choose takes the surest evidence that there is: the subject's naming a test, then a change to a test, then one to its fixtures or helpers.
func (f *fix) choose(edits []edit, maxTests int) {
	for _, e := range edits {
		if e.changesTest() || e.changesSurroundings() || namesTest(f.Subject, e.before.ID) {
			f.touched = append(f.touched, e.before.ID)
		}
	}
	if inNamedFiles := matching(edits, func(e edit) bool { return namesFile(f.Subject, e.before.path) }); inNamedFiles != nil {
		edits = inNamedFiles
	}
	if mayMeanLinter(f.Subject) {
		edits = matching(edits, func(e edit) bool { return e.before.Language() != "python" || namesTest(f.Subject, e.before.ID) })
	}
	mutes := saysMuted.MatchString(f.Subject)
	for _, step := range []struct {
		basis Basis
		holds func(edit) bool
	}{
		{Named, func(e edit) bool { return namesTest(f.Subject, e.before.ID) }},
		// A test that vanishes from a repair was more likely renamed or moved than given up.
		{Changed, func(e edit) bool { return e.changesTest() && (e.after != nil || mutes) }},
		{Affected, edit.changesSurroundings},
	} {
		switch chosen := matching(edits, step.holds); {
		case len(chosen) > maxTests:
			f.passed = TooManyTests
			return
		case chosen != nil:
			f.flaky, f.basis = chosen, step.basis
			return
		}
	}
	f.passed = NoTest
}

func matching(edits []edit, holds func(edit) bool) (kept []edit) {
	for _, e := range edits {
		if holds(e) {
			kept = append(kept, e)
		}
	}
	return kept
}
