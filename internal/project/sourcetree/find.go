// Package sourcetree lists the source files under some paths, and what it passed over.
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
	layouts Layouts
	options Options
	exclude []pattern
	seen    map[string]bool
}

// NewFinder returns a Finder of the sources in some languages. It checks the options.
func NewFinder(layouts Layouts, options Options) (*Finder, error) {
	f := &Finder{layouts: layouts, options: options, seen: map[string]bool{}}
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
			w.tracked = &trackedFiles{ctx: ctx, dir: at.real, layouts: f.layouts}
			w.folder(at, scope{layouts: f.layouts, rules: inheritedRules(at.real)})
		case f.layouts.isSource(path):
			w.file(at, info.Mode())
		default:
			w.omit(at, "not a "+strings.Join(f.layouts.Extensions(), " or ")+" file", false)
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

// scope is what a folder's entries inherit from the folders above.
type scope struct {
	// layouts are the languages still looked for. A folder that is one language's build output may be another's package.
	layouts Layouts
	rules   *ignoreRules
	// ignored means that only the files that git tracks are taken.
	ignored bool
}

func (w *walk) folder(at place, in scope) {
	if w.ctx.Err() != nil || !w.firstVisit(at) {
		return
	}
	entries, err := os.ReadDir(at.shown)
	if err != nil {
		w.omit(at, Cause(err), false)
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ignoreFile }) {
		in.rules = in.rules.extend(at.real, filepath.Join(at.real, ignoreFile))
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			w.fileOrLink(at.child(entry.Name()), entry.Type(), in)
		} else if !w.layouts.isToolFolder(entry.Name()) {
			w.subfolder(at.child(entry.Name()), in)
		}
	}
}

const (
	matchesExclude = "matches an exclude pattern"
	ignoredByGit   = "ignored by git"
)

func (w *walk) subfolder(at place, in scope) {
	leaveOut := func(layouts Layouts, reason string) {
		if layouts.mayHoldSource(at.real) {
			w.omit(at, reason, true)
		}
	}
	if w.isExcluded(at, true) {
		leaveOut(in.layouts, matchesExclude)
		return
	}
	var remaining Layouts
	for _, layout := range in.layouts {
		if reason := w.whyLeftOut(layout, at); reason != "" {
			leaveOut(Layouts{layout}, reason)
		} else {
			remaining = append(remaining, layout)
		}
	}
	in.layouts = remaining
	in.ignored = in.ignored || in.rules.ignores(at.real, true) && !remaining.ignoredByAccident(at.real)
	switch {
	case len(remaining) == 0:
	case in.ignored && w.staysIgnored(at):
		leaveOut(remaining, ignoredByGit)
	default:
		w.folder(at, in)
	}
}

func (w *walk) whyLeftOut(layout Layout, at place) string {
	if w.options.NoIgnore || layout.LeaveOut == nil {
		return ""
	}
	return layout.LeaveOut(at.real)
}

func (w *walk) whyFileLeftOut(at place, mode fs.FileMode) string {
	i := w.layouts.Index(at.shown)
	if i < 0 || w.options.NoIgnore || w.layouts[i].LeaveOutFile == nil || !mode.IsRegular() {
		return ""
	}
	return w.layouts[i].LeaveOutFile(at.real)
}

func (w *walk) fileOrLink(at place, mode fs.FileMode, in scope) {
	isSource, isLink := in.layouts.isSource(at.shown), mode&fs.ModeSymlink != 0
	if !isSource && !isLink {
		return
	}
	var reason string
	switch {
	case w.isExcluded(at, false):
		reason = matchesExclude
	case (in.ignored || in.rules.ignores(at.real, false)) && w.staysIgnored(at):
		reason = ignoredByGit
	case isLink:
		w.links = append(w.links, at)
	default:
		if reason = w.whyFileLeftOut(at, mode); reason == "" {
			w.file(at, mode)
		}
	}
	if reason != "" && isSource {
		w.omit(at, reason, true)
	}
}

func (w *walk) isExcluded(at place, isDir bool) bool {
	_, below := lastMatch(w.exclude, at.below, isDir)
	_, shown := lastMatch(w.exclude, filepath.ToSlash(at.shown), isDir)
	return below || shown
}

// staysIgnored reports whether nothing overrules the .gitignore that names an entry.
func (w *walk) staysIgnored(at place) bool { return !w.options.NoIgnore && !w.tracked.has(at.real) }

func (w *walk) file(at place, mode fs.FileMode) {
	reason := w.layouts.Unsupported(at.shown)
	switch {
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
	case !w.layouts.isSource(at.shown):
	case err != nil:
		w.omit(at, "broken symbolic link: "+Cause(err), false)
	default:
		w.file(at, info.Mode())
	}
}
