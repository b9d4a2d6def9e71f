package main

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/project/gitrepo"
)

// A whole tree takes seconds to analyse, so a few commits stand for a history. These bounds were set before any score was seen.
const (
	maxCandidates            = 16
	minSnapshots             = 2
	maxSnapshots             = 8
	sourceBytesPerRepository = 24 << 20
	// horizonYears is how long after a snapshot a commit may call one of its tests flaky.
	horizonYears = 3
	maxFileBytes = 2 << 20
)

// snapshot is the parent of a fix. The labels from From to before Through came within the horizon.
type snapshot struct {
	Commit        string
	From, Through int
}

// chooseSnapshots takes, one by one, the commit that holds most of the labelled tests that none of the others does.
func (r repository) chooseSnapshots(ctx context.Context, repo *gitrepo.Repo, labels []label) (chosen []snapshot, err error) {
	type candidate struct {
		snapshot
		holds []int
		bytes int
	}
	var candidates []candidate
	for step := range min(len(labels), maxCandidates) {
		commit := labels[step*len(labels)/min(len(labels), maxCandidates)].Commit
		c := candidate{snapshot: snapshotBefore(labels, commit)}
		files, err := r.sources(ctx, repo, c.Commit)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			c.bytes += file.size
		}
		if c.holds, err = c.held(ctx, repo, labels, files); err != nil {
			return nil, err
		}
		candidates = append(candidates, c)
	}
	for spent := 0; len(candidates) > 0 && len(chosen) < maxSnapshots; {
		best := slices.MaxFunc(candidates, func(a, b candidate) int { return len(a.holds) - len(b.holds) })
		if spent += best.bytes; len(best.holds) == 0 || len(chosen) >= minSnapshots && spent > sourceBytesPerRepository {
			break
		}
		chosen = append(chosen, best.snapshot)
		for i, c := range candidates {
			candidates[i].holds = slices.DeleteFunc(slices.Clone(c.holds), func(held int) bool { return slices.Contains(best.holds, held) })
		}
	}
	slices.SortFunc(chosen, func(a, b snapshot) int { return b.From - a.From })
	return chosen, nil
}

func snapshotBefore(labels []label, fix string) snapshot {
	s := snapshot{Commit: fix + "^", From: slices.IndexFunc(labels, func(l label) bool { return l.Commit == fix })}
	start, _ := time.Parse(time.DateOnly, labels[s.From].Date) // Git wrote it.
	end := start.AddDate(horizonYears, 0, 0).Format(time.DateOnly)
	for s.Through = s.From; s.Through < len(labels) && labels[s.Through].Date <= end; {
		s.Through++
	}
	return s
}

// held guesses from the text which labelled tests a snapshot has.
func (s snapshot) held(ctx context.Context, repo *gitrepo.Repo, labels []label, files []treeFile) (held []int, err error) {
	files = slices.DeleteFunc(slices.Clone(files), func(f treeFile) bool {
		return !slices.ContainsFunc(labels[s.From:s.Through], func(l label) bool { return l.File == f.path })
	})
	contents, err := readFiles(ctx, repo, files)
	for i := s.From; i < s.Through && err == nil; i++ {
		// The start of a script's name is the title of another block.
		words := strings.Fields(core.NameOf(labels[i].ID))
		ending := []byte(strings.Join(words[max(len(words)-2, 0):], " "))
		if at := slices.IndexFunc(files, func(f treeFile) bool { return f.path == labels[i].File }); at >= 0 && bytes.Contains(contents[at], ending) {
			held = append(held, i)
		}
	}
	return held, err
}

type treeFile struct {
	path, blob string
	size       int
}

// manifests say where modules begin and what is a test.
var manifests = []string{"go.mod", "package.json", "tsconfig.json", "pyproject.toml", "setup.cfg", "pytest.ini", "tox.ini", "pom.xml"}

// sources lists a commit's files of the group's platform, and its manifests.
func (r repository) sources(ctx context.Context, repo *gitrepo.Repo, commit string) (files []treeFile, err error) {
	platform := languages.For(languages.SnippetPath("any", groupLanguages[r.group][0])).Platform()
	listing, err := repo.Run(ctx, "ls-tree", "-r", "-l", "-z", "--full-tree", commit)
	for record := range strings.SplitSeq(string(listing), "\x00") {
		header, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(header)
		isSource := languages.Supports(name) && languages.For(name).Platform() == platform
		if !strings.HasPrefix(header, "100") || !isSource && !slices.Contains(manifests, path.Base(name)) || strings.HasPrefix(name, "vendor/") {
			continue
		}
		if size, err := strconv.Atoi(fields[3]); err == nil && size <= maxFileBytes {
			files = append(files, treeFile{name, fields[2], size})
		}
	}
	return files, err
}

func readFiles(ctx context.Context, repo *gitrepo.Repo, files []treeFile) ([][]byte, error) {
	ids := make([]string, len(files))
	for i, file := range files {
		ids[i] = file.blob
	}
	return repo.Blobs(ctx, ids)
}
