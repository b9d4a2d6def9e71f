// Package sourcetree lists the Java sources under some paths, and what it passed over.
package sourcetree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"neuroflake/internal/project/gitrepo"
)

// Options narrow or widen a search.
type Options struct {
	// Exclude holds patterns in the syntax of .gitignore, relative to each path that is searched or to the working folder.
	Exclude []string
	// NoIgnore also takes what .gitignore names, build output and resource folders.
	NoIgnore bool
}

// Omission is a file or folder that may hold tests and was not taken.
type Omission struct {
	Path, Reason string
	// Excluded is true when a rule left it out, and false when it could not be used.
	Excluded bool
}

// Finder searches paths. It returns each file once, however many paths and links lead to it.
type Finder struct {
	options Options
	exclude []pattern
	seen    map[string]bool
}

// NewFinder checks the options.
func NewFinder(options Options) (*Finder, error) {
	f := &Finder{options: options, seen: map[string]bool{}}
	for _, text := range options.Exclude {
		p, ok := parsePattern(strings.TrimPrefix(filepath.ToSlash(text), "./"))
		if !ok || !doublestar.ValidatePattern(p.glob) {
			return nil, fmt.Errorf("bad exclude pattern %q", text)
		}
		f.exclude = append(f.exclude, p)
	}
	return f, nil
}

// Find returns the sources under paths that no earlier call returned, with forward slashes.
// A path that is named is taken even if a rule would leave it out. Only a missing path is an error.
func (f *Finder) Find(ctx context.Context, paths ...string) ([]string, []Omission, error) {
	w := &walk{Finder: f, ctx: ctx}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %s", path, Cause(err))
		}
		at := place{shown: filepath.Clean(path), real: gitrepo.RealPath(path)}
		switch {
		case info.IsDir():
			w.tracked = &trackedFiles{ctx: ctx, dir: at.real}
			w.folder(at, inheritedRules(at.real), false)
		case isSource(path):
			w.file(at, info.Mode())
		default:
			w.omit(at, "not a .java file", false)
		}
	}
	// Links come last, so that a file is listed under its own name if it has one.
	for _, link := range w.links {
		w.link(link)
	}
	return w.files, w.omitted, ctx.Err()
}

// Cause returns the text of a file error without the operation and the path.
func Cause(err error) string {
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		return pathErr.Err.Error()
	}
	return err.Error()
}

// place is one file or folder under three names.
type place struct {
	shown string // As the user would write it.
	real  string // Absolute.
	below string // From the path that was named, with forward slashes.
}

func (p place) child(name string) place {
	return place{filepath.Join(p.shown, name), filepath.Join(p.real, name), strings.TrimPrefix(p.below+"/"+name, "/")}
}

type walk struct {
	*Finder
	ctx     context.Context
	tracked *trackedFiles
	files   []string
	links   []place
	omitted []Omission
}

func (w *walk) omit(at place, reason string, excluded bool) {
	w.omitted = append(w.omitted, Omission{filepath.ToSlash(at.shown), reason, excluded})
}

func (w *walk) firstVisit(at place) bool {
	first := !w.seen[at.real]
	w.seen[at.real] = true
	return first
}

// folder walks one folder. An ignored one is entered only for the files that git tracks in it.
func (w *walk) folder(at place, rules *ignoreRules, ignored bool) {
	if w.ctx.Err() != nil || !w.firstVisit(at) {
		return
	}
	entries, err := os.ReadDir(at.shown)
	if err != nil {
		w.omit(at, Cause(err), false)
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ignoreFile }) {
		rules = rules.extend(at.real, filepath.Join(at.real, ignoreFile))
	}
	for _, entry := range entries {
		w.entry(at.child(entry.Name()), entry, rules, ignored)
	}
}

func (w *walk) entry(at place, entry fs.DirEntry, rules *ignoreRules, ignored bool) {
	isDir, isLink := entry.IsDir(), entry.Type()&fs.ModeSymlink != 0
	if isDir && isToolFolder(entry.Name()) || !isDir && !isLink && !isSource(entry.Name()) {
		return
	}
	ignored = ignored || rules.ignores(at.real, isDir) && (!isDir || !isPackageNamedLikeOutput(at.real))
	if reason := w.exclusion(at, isDir, ignored); reason != "" {
		if isDir && mayHoldSource(at.real) || !isDir && isSource(entry.Name()) {
			w.omit(at, reason, true)
		}
		return
	}
	switch {
	case isDir:
		w.folder(at, rules, ignored)
	case isLink:
		w.links = append(w.links, at)
	default:
		w.file(at, entry.Type())
	}
}

// exclusion returns the reason to leave an entry out, or "".
func (w *walk) exclusion(at place, isDir, ignored bool) string {
	_, below := lastMatch(w.exclude, at.below, isDir)
	_, shown := lastMatch(w.exclude, filepath.ToSlash(at.shown), isDir)
	switch {
	case below || shown:
		return "matches an exclude pattern"
	case w.options.NoIgnore:
		return ""
	case isDir && isBuildOutput(at.real):
		return "build output"
	case isDir && isResourceFolder(at.real):
		return "resources, which are not compiled"
	case ignored && !w.tracked.has(at.real):
		return "ignored by git"
	}
	return ""
}

func (w *walk) file(at place, mode fs.FileMode) {
	switch reason := Unsupported(at.shown); {
	case !w.firstVisit(at):
	case reason != "":
		w.omit(at, reason, false)
	case !mode.IsRegular():
		w.omit(at, "not a regular file", false)
	default:
		w.files = append(w.files, filepath.ToSlash(at.shown))
	}
}

// link follows a link to a file. A link to a folder could lead in a circle or to the whole disk.
func (w *walk) link(at place) {
	info, err := os.Stat(at.shown)
	at.real = gitrepo.RealPath(at.real)
	switch {
	case err == nil && info.IsDir() && w.seen[at.real]:
		w.omit(at, "symbolic link to a folder that was scanned", true)
	case err == nil && info.IsDir():
		w.omit(at, "symbolic link to a folder; name it to scan it", true)
	case !isSource(at.shown):
	case err != nil:
		w.omit(at, "broken symbolic link: "+Cause(err), false)
	default:
		w.file(at, info.Mode())
	}
}
