package runner

import (
	"context"
	"path/filepath"
	"strings"
)

// Recompiler is a Suite that can take in changed sources sooner than its build tool would.
type Recompiler interface {
	// Recompile makes later processes run the present text of some sources and resources, which are given by path with their last text.
	// It only comes near what the build does,
	// so the build has the last word. A refusal of the compiler is an Unavailable, and changes nothing.
	// No process of the same build may be running.
	Recompile(ctx context.Context, before map[string][]byte) error
	// Libraries returns the paths of those that its tests are compiled against.
	Libraries() []string
	// IsCode reports whether a file is a source, or what the compiler makes of one.
	IsCode(path string) bool
}

// Patchable is a SuiteFinder whose builds work in a copy of the tree, and whose suites are Recompilers.
type Patchable interface {
	// Top returns the outermost folder of the build that a folder is part of, or "".
	Top(dir string) string
}

// IsMade reports whether a folder holds only what a build or a package manager makes again.
func IsMade(dir string) bool {
	name := filepath.Base(dir)
	return name == ".gradle" || name == ".venv" || !strings.HasPrefix(name, ".") && isForeign(dir)
}
