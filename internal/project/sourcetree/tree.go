package sourcetree

import (
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"sync"

	"neuroflake/internal/base/textfile"
)

// maxManifestBytes is far above any manifest that people write. A larger one counts as missing.
const maxManifestBytes = 4 << 20

// Tree gives the files around a project's sources, such as its manifests. Paths are spelled as those
// of the sources are, with slashes. It is safe for concurrent use, and a nil Tree has no files.
type Tree struct {
	root string
	mu   sync.Mutex
	seen map[string]Seen
}

// Seen is what a Tree found at a path.
type Seen struct {
	Exists bool
	Text   string // Empty for a folder.
}

// NewTree returns the Tree in which relative paths begin at root, or nil if root is empty.
func NewTree(root string) *Tree {
	if root == "" {
		return nil
	}
	if absolute, err := filepath.Abs(root); err == nil {
		root = absolute
	}
	return &Tree{root: root, seen: map[string]Seen{}}
}

// Read returns a file's decoded text, and whether anything of that name exists.
func (t *Tree) Read(name string) (text string, exists bool) {
	if t == nil {
		return "", false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	found, known := t.seen[name]
	if !known {
		if info, err := os.Stat(t.absolute(name)); err == nil && info.Mode().IsRegular() {
			content, err := textfile.Read(t.absolute(name), maxManifestBytes)
			found = Seen{err == nil, string(content)}
		} else {
			found.Exists = err == nil
		}
		t.seen[name] = found
	}
	return found.Text, found.Exists
}

// Asked returns the answers that Read has given, on which results may depend.
func (t *Tree) Asked() map[string]Seen {
	if t == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.seen)
}

func (t *Tree) absolute(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(t.root, name)
}

// Above yields a folder and those above it, up to the root of its checkout, each with the way from there down to the first.
// A nil Tree goes up only as far as the path itself does.
func (t *Tree) Above(dir string) iter.Seq2[string, string] {
	return func(yield func(folder, down string) bool) {
		for folder, down := path.Clean(dir), "."; yield(folder, down); folder = path.Join(folder, "..") {
			name := path.Base(folder)
			if t != nil {
				name = filepath.Base(t.absolute(folder))
			}
			if _, isCheckout := t.Read(path.Join(folder, ".git")); isCheckout || name == "." || name == ".." || os.IsPathSeparator(name[0]) {
				return
			}
			down = path.Join(name, down)
		}
	}
}
