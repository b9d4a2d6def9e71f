package gitrepo

import (
	"bytes"
	"context"
	"fmt"
	"strconv"
	"strings"
)

const shallowAdvice = "this clone is shallow: run `git fetch --unshallow`, or check out the whole history " +
	"(`fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab)"

// Change is a file that differs between a commit and the working tree. Its paths start at Root.
type Change struct {
	// Old is empty for a new file, and New for a deleted one. They differ for a rename.
	Old, New string
	// Blob identifies the old content.
	Blob string
}

// MergeBase returns the commit at which HEAD left ref. Its error says how to get what is missing.
func (r *Repo) MergeBase(ctx context.Context, ref string) (string, error) {
	commit, err := r.Commit(ctx, ref)
	if err != nil && ref == "HEAD" {
		// Before the first commit, everything is new against the empty tree.
		return r.Line(ctx, "hash-object", "-t", "tree", "--stdin")
	}
	if err != nil {
		advice := "fetch it, or name another branch or commit"
		if main, err := r.Line(ctx, "symbolic-ref", "--short", "refs/remotes/origin/HEAD"); err == nil && main != ref {
			advice += ", such as the default branch, " + main
		} else if !strings.Contains(ref, "/") {
			advice = "fetch it, or name it with its remote, as in origin/" + ref
		}
		if r.Shallow(ctx) {
			advice += "; " + shallowAdvice
		}
		return "", fmt.Errorf("%w: %s", err, advice)
	}
	base, err := r.Line(ctx, "merge-base", commit, "HEAD")
	switch {
	case err == nil:
		return base, nil
	case r.Shallow(ctx):
		return "", fmt.Errorf("cannot see where HEAD left %s, because %s", ref, shallowAdvice)
	}
	return "", fmt.Errorf("HEAD and %s have no commit in common", ref)
}

// Changes compares a commit with the working tree: commits since, staged and unstaged edits, and untracked files.
func (r *Repo) Changes(ctx context.Context, commit string) ([]Change, error) {
	diff, err := r.Run(ctx, "diff", "--raw", "-z", "--no-abbrev", "--find-renames", "--no-ext-diff", "--ignore-submodules", commit, "--")
	if err != nil {
		return nil, err
	}
	changes, err := parseRawDiff(splitNUL(diff))
	if err != nil {
		return nil, err
	}
	untracked, err := r.Run(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	for _, name := range splitNUL(untracked) {
		changes = append(changes, Change{New: name})
	}
	return changes, err
}

func splitNUL(out []byte) []string {
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}

// parseRawDiff reads records of ":mode mode blob blob status", a path, and for a rename a second path.
func parseRawDiff(fields []string) ([]Change, error) {
	var changes []Change
	for len(fields) > 0 {
		header, paths := strings.Fields(fields[0]), 1
		if len(header) == 5 && header[4][0] == 'R' {
			paths = 2
		}
		if len(header) != 5 || len(fields) <= paths {
			return nil, fmt.Errorf("git diff: unexpected record %q", fields[0])
		}
		change := Change{Old: fields[1], New: fields[paths], Blob: header[2]}
		switch header[4] {
		case "A":
			change.Old, change.Blob = "", ""
		case "D":
			change.New = ""
		}
		changes, fields = append(changes, change), fields[1+paths:]
	}
	return changes, nil
}

// Blobs returns the content of blobs, in order.
func (r *Repo) Blobs(ctx context.Context, ids []string) ([][]byte, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	out, err := r.run(ctx, strings.NewReader(strings.Join(ids, "\n")+"\n"), "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	contents := make([][]byte, len(ids))
	for i, id := range ids {
		header, rest, _ := bytes.Cut(out, []byte("\n"))
		size, err := strconv.Atoi(string(header))
		if err != nil || size >= len(rest) {
			return nil, fmt.Errorf("git cannot read object %s: %s", id, header)
		}
		contents[i], out = rest[:size:size], rest[size+1:]
	}
	return contents, nil
}
