// Package gitrepo asks the git command about a checkout. It only reads.
package gitrepo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// ErrNoRepository means that a folder is outside any checkout, or that git is not installed.
var ErrNoRepository = errors.New("not in a git checkout")

// Repo is a checkout.
type Repo struct {
	// Root is the absolute path of its top folder, without symbolic links.
	Root string
}

// Open finds the checkout that holds dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	root, err := (&Repo{Root: dir}).Line(ctx, "rev-parse", "--show-toplevel")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%w: git is not installed", ErrNoRepository)
	case err != nil && strings.Contains(err.Error(), "not a git repository"):
		return nil, fmt.Errorf("%s is %w", dir, ErrNoRepository)
	case err != nil:
		return nil, err
	}
	return &Repo{Root: RealPath(filepath.FromSlash(root))}, nil
}

// FindRoot returns the top folder of the checkout that holds path, or "". It does not need git.
func FindRoot(path string) string {
	for dir := RealPath(path); ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// RealPath makes path absolute and resolves the symbolic links in the part of it that exists.
func RealPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(RealPath(parent), filepath.Base(path))
	}
	return path
}

// Relative returns path as git names it: from Root, with forward slashes.
// A relative path starts at the working folder. It reports false for a path outside Root.
func (r *Repo) Relative(path string) (string, bool) {
	relative, err := filepath.Rel(r.Root, RealPath(path))
	if err != nil || !filepath.IsLocal(relative) {
		return "", false
	}
	return filepath.ToSlash(relative), true
}

// Run runs git in Root and returns its output. Its error holds git's complaint.
// Paths are literal, and messages are in English.
func (r *Repo) Run(ctx context.Context, args ...string) ([]byte, error) {
	return r.run(ctx, nil, args...)
}

// Line is Run for output of one line.
func (r *Repo) Line(ctx context.Context, args ...string) (string, error) {
	out, err := r.Run(ctx, args...)
	return strings.TrimRight(string(out), "\r\n"), err
}

func (r *Repo) run(ctx context.Context, stdin io.Reader, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", r.Root, "-c", "core.quotePath=false"}, args...)...)
	cmd.Env = append(os.Environ(), "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1", "GIT_TERMINAL_PROMPT=0")
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = stdin, &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("git %s: %s (%w)", args[0], strings.TrimSpace(stderr.String()), err)
	}
	return out, nil
}

// Commit returns the full id of the commit that ref names.
func (r *Repo) Commit(ctx context.Context, ref string) (string, error) {
	id, err := r.Line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return "", errors.Join(fmt.Errorf("git knows no commit %q", ref), ctx.Err())
	}
	return id, nil
}

// Branch returns the current branch, or "" when HEAD is detached.
func (r *Repo) Branch(ctx context.Context) (string, error) {
	return r.Line(ctx, "branch", "--show-current")
}

// Shallow reports whether the clone lacks older history.
func (r *Repo) Shallow(ctx context.Context) bool {
	answer, err := r.Line(ctx, "rev-parse", "--is-shallow-repository")
	return err == nil && answer == "true"
}
