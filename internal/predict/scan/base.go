package scan

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/lang/languages"
	"neuroflake/internal/project/gitrepo"
)

// Base is an Input as it was before a change.
type Base struct {
	Changed
	// old holds the earlier content of changed sources, under today's paths. It is nil for a new source.
	old     map[string][]byte
	renamed map[string]bool
	deleted []Source
}

// FindBase compares an input, found under roots, with the commit at which the checkout left ref.
func FindBase(ctx context.Context, ref string, input *Input, roots []string) (*Base, error) {
	repo, err := openCheckout(ctx, roots[0])
	if err != nil {
		return nil, err
	}
	commit, err := repo.MergeBase(ctx, ref)
	if err != nil {
		return nil, err
	}
	changes, err := repo.Changes(ctx, commit)
	if err != nil {
		return nil, err
	}
	scanned, err := gitNames(repo, input, roots)
	if err != nil {
		return nil, err
	}
	base := &Base{Changed: Changed{Ref: ref, Base: commit}, old: map[string][]byte{}, renamed: map[string]bool{}}
	changes = slices.DeleteFunc(changes, func(c gitrepo.Change) bool {
		_, isScanned := scanned.sources[c.New]
		return !isScanned && (c.New != "" || !scanned.covers(c.Old))
	})
	return base, base.read(ctx, repo, changes, scanned.sources)
}

func openCheckout(ctx context.Context, root string) (*gitrepo.Repo, error) {
	if languages.Supports(root) {
		root = filepath.Dir(root)
	}
	return gitrepo.Open(ctx, root)
}

// scannedNames holds the sources and roots of a scan as git names them.
type scannedNames struct {
	sources map[string]string // To the path in the Input.
	roots   []string
}

func gitNames(repo *gitrepo.Repo, input *Input, roots []string) (scannedNames, error) {
	names := scannedNames{sources: map[string]string{}}
	for _, root := range roots {
		name, inside := repo.Relative(root)
		if !inside {
			return names, fmt.Errorf("%s is outside the checkout %s", root, repo.Root)
		}
		names.roots = append(names.roots, name)
	}
	for _, source := range input.Sources {
		if name, inside := repo.Relative(source.Path); inside {
			names.sources[name] = source.Path
		}
	}
	return names, nil
}

func (n scannedNames) covers(name string) bool {
	return languages.Supports(name) && slices.ContainsFunc(n.roots, func(root string) bool { return root == "." || strings.HasPrefix(name, root+"/") })
}

func (b *Base) read(ctx context.Context, repo *gitrepo.Repo, changes []gitrepo.Change, sources map[string]string) error {
	var ids []string
	for _, change := range changes {
		if change.Old != "" {
			ids = append(ids, change.Blob)
		}
	}
	blobs, err := repo.Blobs(ctx, ids)
	if err != nil {
		return err
	}
	for _, change := range changes {
		var content []byte
		if change.Old != "" {
			content, blobs = blobs[0], blobs[1:]
		}
		if change.New == "" {
			// The prefix keeps it apart from an untracked file of the same name.
			b.deleted = append(b.deleted, Source{Path: path.Join("(deleted)", change.Old), Content: content})
		} else {
			b.old[sources[change.New]] = content
			b.renamed[sources[change.New]] = change.Old != "" && change.Old != change.New
		}
	}
	return nil
}

// input returns what a scan of the old tree would have read.
func (b *Base) input(today *Input) *Input {
	before := &Input{Sources: slices.Clone(b.deleted), Encoding: today.Encoding, Root: today.Root}
	for _, source := range today.Sources {
		content, changed := b.old[source.Path]
		if changed {
			source.Content = content
		}
		if !changed || content != nil {
			before.Sources = append(before.Sources, source)
		}
	}
	return before
}

func (b *Base) isEmpty() bool { return len(b.old) == 0 && len(b.deleted) == 0 }
