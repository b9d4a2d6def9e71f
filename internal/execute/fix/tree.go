package fix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"neuroflake/internal/execute/runner"
	"neuroflake/internal/project/gitrepo"
)

// maxTreeBytes keeps a copy from filling a disk. It is a judgement, far above any checkout of sources.
const maxTreeBytes = 8 << 30

// tree is a copy of the user's files, in which all building and patching happens.
type tree struct {
	// root is the top of the user's checkout, or outside git that of the build. copy is its twin.
	root, copy string
	// build is the top of the user's build.
	build string
	// ignored holds the folders that git ignores.
	ignored map[string]bool
	bytes   int64
	// stamps tells, by name, whether a file is still the one that was copied. originals holds those that have been read.
	stamps    map[string]stamp
	originals version
	// edited is a file that the user changed after it was copied, or empty.
	edited string
	// held is the version that the copy holds.
	held version
}

type stamp struct{ size, modified int64 }

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

// copyTree copies what a build may read into a new folder under parent. The folder keeps its name, which builds use.
func copyTree(ctx context.Context, build, parent string) (*tree, error) {
	build = gitrepo.RealPath(build)
	t := &tree{root: cmp.Or(gitrepo.FindRoot(build), build), build: build, ignored: map[string]bool{}, stamps: map[string]stamp{}, originals: version{}}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, err
	}
	t.copy = filepath.Join(gitrepo.RealPath(parent), filepath.Base(t.root))
	if repo, err := gitrepo.Open(ctx, t.root); err == nil {
		t.borrowHistory(ctx, repo)
	}
	// With this folder, no search for a build or a checkout leaves the copy.
	err := os.MkdirAll(filepath.Join(t.copy, ".git"), 0o700)
	if err == nil {
		err = filepath.WalkDir(t.root, func(path string, entry fs.DirEntry, err error) error {
			if errors.Is(err, fs.ErrPermission) { // The user's own build cannot read it either.
				return nil
			}
			return cmp.Or(err, ctx.Err(), t.add(path, entry, filepath.Dir(t.copy)))
		})
	}
	if err != nil {
		return nil, fmt.Errorf("copy %s to try patches in: %w", t.root, err)
	}
	return t, nil
}

// borrowHistory gives the copy a repository of its own, for builds that ask git for a version.
// A build that needs one and did not get it says so itself.
func (t *tree) borrowHistory(ctx context.Context, repo *gitrepo.Repo) {
	_, _ = repo.Run(ctx, "clone", "--quiet", "--shared", "--no-checkout", "--", t.root, t.copy)
	listed, _ := repo.Run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for name := range strings.SplitSeq(string(listed), "\x00") {
		if strings.HasSuffix(name, "/") {
			t.ignored[filepath.Join(t.root, name)] = true
		}
	}
}

// add copies one entry. scratch is our own folder, which may lie in the tree.
func (t *tree) add(path string, entry fs.DirEntry, scratch string) error {
	if entry == nil {
		return nil
	}
	target := t.inCopy(path)
	switch {
	case entry.IsDir() && path != t.root && (path == scratch || t.isNeedless(path)):
		return filepath.SkipDir
	case entry.IsDir():
		return os.MkdirAll(target, 0o777)
	case entry.Name() == ".git":
		return nil
	case entry.Type() == fs.ModeSymlink:
		return t.addLink(path, target)
	case entry.Type().IsRegular():
		return t.addFile(path, target)
	}
	return nil
}

func (t *tree) isNeedless(dir string) bool {
	if runner.Holds(dir, t.build) {
		return false
	}
	return filepath.Base(dir) == ".git" || runner.IsMade(dir) || t.ignored[dir] && !runner.Holds(t.build, dir)
}

// addLink keeps a link into the tree from leading back to the user's files.
func (t *tree) addLink(path, target string) error {
	to, err := os.Readlink(path)
	if err != nil {
		return err
	}
	if !filepath.IsAbs(to) {
		to = filepath.Join(filepath.Dir(path), to)
	}
	if to = gitrepo.RealPath(to); runner.Holds(t.root, to) {
		to = t.inCopy(to)
	}
	return os.Symlink(to, target)
}

func (t *tree) addFile(path, target string) error {
	info, err := os.Stat(path)
	if err == nil {
		if t.bytes += info.Size(); t.bytes > maxTreeBytes {
			return fmt.Errorf("it is larger than the limit of %d GiB", maxTreeBytes>>30)
		}
		t.stamps[runner.Within(t.root, path)], err = stampOf(info), copyFile(path, target, info)
	}
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// copyFile gives the copy the time and the permissions of info, and lets us write to it.
func copyFile(path, target string, info fs.FileInfo) error {
	from, err := os.Open(path)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()|0o200)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close(), os.Chtimes(target, info.ModTime(), info.ModTime()))
}

// inCopy returns the twin of one of the user's paths.
func (t *tree) inCopy(path string) string {
	return filepath.Join(t.copy, filepath.FromSlash(runner.Within(t.root, path)))
}

// name returns how patches name a path of the user's or of the copy: from the top, with forward slashes.
func (t *tree) name(path string) string {
	if path = gitrepo.RealPath(path); runner.Holds(t.copy, path) {
		return runner.Within(t.copy, path)
	}
	return runner.Within(t.root, path)
}

// scrub makes a message about the copy one about the user's files.
func (t *tree) scrub(text string) string {
	return strings.NewReplacer(runner.Relative(t.copy), runner.Relative(t.root), t.copy, t.root).Replace(text)
}
