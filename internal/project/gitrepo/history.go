package gitrepo

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// OpenHistory opens the repository that holds dir, which may be bare. Root is then dir itself, so only its history can be asked about.
func OpenHistory(ctx context.Context, dir string) (*Repo, error) {
	repo := &Repo{Root: RealPath(dir)}
	_, err := repo.Run(ctx, "rev-parse", "--git-dir")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("git is not installed")
	case err != nil:
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return repo, nil
}

// LogEntry is a commit with one parent.
type LogEntry struct {
	ID, Parent, Subject string
	// Date is the day of the commit, as 2006-01-02.
	Date string
}

// Log lists the commits that lead to one, parents first. It leaves out merges, and commits without a parent.
func (r *Repo) Log(ctx context.Context, commit string) ([]LogEntry, error) {
	out, err := r.Run(ctx, "rev-list", "--reverse", "--date-order", "--min-parents=1", "--max-parents=1", "--encoding=UTF-8",
		"--format=%H%x00%P%x00%cs%x00%s", commit, "--")
	var log []LogEntry
	for line := range strings.SplitSeq(string(out), "\n") {
		if fields := strings.SplitN(line, "\x00", 4); len(fields) == 4 {
			log = append(log, LogEntry{ID: fields[0], Parent: fields[1], Date: fields[2], Subject: fields[3]})
		}
	}
	return log, err
}

// Diff compares two commits.
func (r *Repo) Diff(ctx context.Context, from, to string) ([]Change, error) {
	diff, err := r.Run(ctx, "diff-tree", "-r", "--raw", "-z", "--no-abbrev", "--find-renames", "--ignore-submodules", from, to)
	if err != nil {
		return nil, err
	}
	return parseRawDiff(splitNUL(diff))
}

// File is a regular file of a commit.
type File struct{ Path, Blob string }

// Files lists a commit's regular files.
func (r *Repo) Files(ctx context.Context, commit string) ([]File, error) {
	out, err := r.Run(ctx, "ls-tree", "-r", "-z", "--full-tree", commit)
	var files []File
	for _, record := range splitNUL(out) {
		header, path, _ := strings.Cut(record, "\t")
		if strings.HasPrefix(header, "100") {
			files = append(files, File{path, header[strings.LastIndexByte(header, ' ')+1:]})
		}
	}
	return files, err
}
