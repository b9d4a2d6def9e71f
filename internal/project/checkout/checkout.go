// Package checkout ties test results to the project that they came from: its
// files, its modules and the state of its code. It works without git too.
package checkout

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/project/gitrepo"
)

// maxWalked bounds the search for sources in a folder that git does not list.
const maxWalked = 200_000

// Checkout is a project's folder. It is not safe for concurrent use.
type Checkout struct {
	// Root is the top of the git checkout, or else the folder that was opened.
	Root string
	// Repo is nil outside git.
	Repo *gitrepo.Repo

	byName     map[string][]string
	exists     map[string]bool
	lastFolder struct {
		path, relative string
		inside         bool
	}
	// unnamed groups the test files that ids do not name, by Go import path or under "".
	unnamed map[string][]string
}

// Open returns the checkout that holds dir.
func Open(ctx context.Context, dir string) (*Checkout, error) {
	repo, err := gitrepo.Open(ctx, dir)
	if errors.Is(err, gitrepo.ErrNoRepository) {
		return &Checkout{Root: RootOf(dir)}, nil
	} else if err != nil {
		return nil, err
	}
	return &Checkout{Root: repo.Root, Repo: repo}, nil
}

// Without returns a checkout that has no files, for results that come from another machine.
func Without() *Checkout { return &Checkout{Root: os.DevNull, byName: map[string][]string{}} }

// RootOf returns what Open would give as the Root, without running git.
func RootOf(dir string) string {
	if root := gitrepo.FindRoot(dir); root != "" {
		return root
	}
	return gitrepo.RealPath(dir)
}

// HasCommits reports whether git knows any version of the project.
func (c *Checkout) HasCommits(ctx context.Context) bool {
	if c.Repo == nil {
		return false
	}
	_, err := c.Repo.Commit(ctx, "HEAD")
	return err == nil
}

// Relative returns a path from Root with forward slashes, or false if it lies outside.
func (c *Checkout) Relative(file string) (string, bool) {
	repo := &gitrepo.Repo{Root: c.Root}
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return repo.Relative(file)
	}
	// Thousands of reports share a folder, whose links are slow to follow.
	if folder := filepath.Dir(file); folder != c.lastFolder.path {
		c.lastFolder.path = folder
		c.lastFolder.relative, c.lastFolder.inside = repo.Relative(folder)
	}
	if !c.lastFolder.inside {
		return "", false
	}
	return path.Join(c.lastFolder.relative, filepath.Base(file)), true
}

// Abs returns the path of a file that is named from Root.
func (c *Checkout) Abs(file string) string { return filepath.Join(c.Root, filepath.FromSlash(file)) }

// Has reports whether a file or folder, named from Root, exists.
func (c *Checkout) Has(file string) bool {
	found, known := c.exists[file]
	if !known {
		_, err := os.Stat(c.Abs(file))
		found = err == nil
		if c.exists == nil {
			c.exists = map[string]bool{}
		}
		c.exists[file] = found
	}
	return found
}

// Files returns the files that git does not ignore, sorted.
func (c *Checkout) Files(ctx context.Context) []string {
	var files []string
	for _, named := range c.index(ctx) {
		files = append(files, named...)
	}
	slices.Sort(files)
	return files
}

// Find returns the files that a path from a report may mean: those that end
// with it, or else the longest one with which it ends.
func (c *Checkout) Find(ctx context.Context, named string) []string {
	named = strings.TrimLeft(path.Clean(named), "./")
	var longer, shorter []string
	for _, file := range c.index(ctx)[path.Base(named)] {
		if strings.HasSuffix("/"+file, "/"+named) {
			longer = append(longer, file)
		} else if strings.HasSuffix(named, "/"+file) && (shorter == nil || len(file) > len(shorter[0])) {
			shorter = []string{file}
		}
	}
	if longer != nil {
		return longer
	}
	return shorter
}

// Nearest returns the file that a path from a report means, preferring the one nearest
// to a known file. It returns "" if none fits.
func (c *Checkout) Nearest(ctx context.Context, named, near string) string {
	if file, inside := c.Relative(named); inside && path.IsAbs(named) && c.Has(file) {
		return file
	}
	files := c.Find(ctx, named)
	if len(files) == 0 {
		return ""
	}
	return slices.MaxFunc(files, func(a, b string) int { return commonPrefix(a, near) - commonPrefix(b, near) })
}

func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func (c *Checkout) index(ctx context.Context) map[string][]string {
	if c.byName == nil {
		c.byName = map[string][]string{}
		for _, file := range c.list(ctx) {
			c.byName[path.Base(file)] = append(c.byName[path.Base(file)], file)
		}
	}
	return c.byName
}

func (c *Checkout) list(ctx context.Context) []string {
	if c.Repo != nil {
		if out, err := c.Repo.Run(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard"); err == nil {
			files := strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
			slices.Sort(files)
			return slices.DeleteFunc(slices.Compact(files), IsInstalled)
		}
	}
	var files []string
	// A folder that cannot be read only makes a source file unknown.
	_ = fs.WalkDir(os.DirFS(c.Root), ".", func(file string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil || len(files) == maxWalked:
			return fs.SkipAll
		case !entry.IsDir():
			files = append(files, file)
		case file != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == outputFolder || IsInstalled(file+"/")):
			return fs.SkipDir
		}
		return nil
	})
	return files
}
