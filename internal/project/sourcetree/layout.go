package sourcetree

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// Layout says where the sources of one language lie. Each front end has one.
type Layout struct {
	Language   string   // As messages spell it.
	Extensions []string // In lower case, with the dot.
	// Neighbours maps extensions to the languages that share its source folders. Where no layout takes
	// such a file, it is reported as not supported, so that its tests are not missed in silence.
	Neighbours map[string]string
	// ToolFolders names the caches of its build tools, which are passed over without a word.
	ToolFolders []string
	// LeaveOut, if set, returns the reason why a folder holds none of a project's own sources in this language, or "".
	LeaveOut func(dir string) (reason string)
	// LeaveOutFile, if set, does the same for a regular file, such as one that a tool wrote.
	LeaveOutFile func(path string) (reason string)
	// IgnoredByAccident, if set, reports whether a folder that .gitignore names holds sources all the same.
	IgnoredByAccident func(dir string) bool
}

// Layouts are the languages that a search looks for.
type Layouts []Layout

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

// Index returns the position of the layout that takes a file, or -1.
func (l Layouts) Index(path string) int {
	extension := extensionOf(path)
	return slices.IndexFunc(l, func(layout Layout) bool { return slices.Contains(layout.Extensions, extension) })
}

// Names lists the languages for a message.
func (l Layouts) Names() string {
	names := make([]string, len(l))
	for i, layout := range l {
		names[i] = layout.Language
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " or " + names[last]
	}
	return strings.Join(names, "")
}

// Extensions returns those of all the languages.
func (l Layouts) Extensions() []string {
	var extensions []string
	for _, layout := range l {
		extensions = append(extensions, layout.Extensions...)
	}
	return extensions
}

// Unsupported returns the reason why a source in a neighbouring language is not analysed, or "".
func (l Layouts) Unsupported(path string) string {
	if l.Index(path) >= 0 {
		return ""
	}
	for _, layout := range l {
		if language := layout.Neighbours[extensionOf(path)]; language != "" {
			return language + " is not supported"
		}
	}
	return ""
}

// isSource reports whether a file is taken, or else worth a mention.
func (l Layouts) isSource(path string) bool { return l.Index(path) >= 0 || l.Unsupported(path) != "" }

// isToolFolder recognises folders that never hold a project's own sources, in any language.
func (l Layouts) isToolFolder(name string) bool {
	switch name {
	case ".git", ".hg", ".svn", ".idea", ".neuroflake", "node_modules":
		return true
	}
	return slices.ContainsFunc(l, func(layout Layout) bool { return slices.Contains(layout.ToolFolders, name) })
}

func (l Layouts) ignoredByAccident(dir string) bool {
	return slices.ContainsFunc(l, func(layout Layout) bool { return layout.IgnoredByAccident != nil && layout.IgnoredByAccident(dir) })
}

func (l Layouts) mayHoldSource(dir string) bool {
	source, complete := Peek(dir, l.isSource)
	return source != "" || !complete
}

// maxPeekEntries is a judgement: a look into a folder that is not scanned should take a few milliseconds at most.
const maxPeekEntries = 2000

// Peek returns the first wanted file under dir. It reports false if it gave up early.
func Peek(dir string, wanted func(path string) bool) (found string, complete bool) {
	visited := 0
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Type().IsRegular() && wanted(path) {
			found = path
		}
		visited++
		if found != "" || visited > maxPeekEntries {
			return filepath.SkipAll
		}
		return nil
	})
	return found, visited <= maxPeekEntries
}
