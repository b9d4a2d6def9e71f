package gitlabels

import (
	"context"
	"crypto/sha256"
	"math/rand/v2"
	"slices"

	"neuroflake/internal/lang/languages"
	"neuroflake/internal/project/gitrepo"
)

// filesPerNegative is how many files are read for each test that is drawn. Drawing from their pooled
// tests, and not one test from each, keeps small files from being overrepresented among the negatives.
const filesPerNegative = 3

// sample draws tests from the commit before a fix, so that age and style do not tell them from its flaky tests.
// The commit seeds the draw, so mining again gives the same rows.
func (m *miner) sample(ctx context.Context, f *fix, suspects map[string]bool) error {
	wanted := m.Negatives * len(f.flaky)
	if wanted == 0 {
		return nil
	}
	files, err := m.testFiles(ctx, f.Parent)
	if err != nil {
		return err
	}
	// In a repository of several languages, the language would otherwise tell them apart.
	files = slices.DeleteFunc(files, func(file gitrepo.File) bool {
		return !slices.ContainsFunc(f.flaky, func(e edit) bool { return e.before.Language() == languages.NameOf(file.Path) })
	})
	random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(f.ID))))
	random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
	versions, err := m.read(ctx, files[:min(len(files), filesPerNegative*wanted)])
	if err != nil {
		return err
	}
	type place struct {
		*version
		position int
	}
	var pool []place
	for _, v := range versions {
		for i := range v.index.Len() {
			if !suspects[v.index.Entry(i).ID] {
				pool = append(pool, place{v, i})
			}
		}
	}
	for _, i := range random.Perm(len(pool)) {
		if s := pool[i].state(pool[i].position); !s.Disabled {
			f.sampled = append(f.sampled, s)
		}
		if len(f.sampled) == wanted {
			break
		}
	}
	return nil
}
