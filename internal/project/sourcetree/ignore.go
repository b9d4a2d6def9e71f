package sourcetree

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/project/gitrepo"
)

const (
	ignoreFile     = ".gitignore"
	maxIgnoreBytes = 1 << 20
)

// pattern is one line of a .gitignore file.
type pattern struct {
	glob                       string
	negated, anchored, dirOnly bool
}

func parsePattern(line string) (pattern, bool) {
	if trimmed := strings.TrimRight(line, " "); strings.HasSuffix(trimmed, `\`) && trimmed != line {
		line = trimmed + " "
	} else {
		line = trimmed
	}
	if strings.HasPrefix(line, "#") {
		return pattern{}, false
	}
	var p pattern
	line, p.negated = strings.CutPrefix(line, "!")
	line, p.dirOnly = strings.CutSuffix(line, "/")
	p.anchored = strings.Contains(line, "/")
	// To git, braces are plain, and a/** matches what is in a but not a itself.
	p.glob = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`).Replace(strings.TrimPrefix(line, "/"))
	if strings.HasSuffix(p.glob, "/**") {
		p.glob += "/*"
	}
	return p, p.glob != ""
}

// lastMatch applies patterns to a path from their folder. The last one that matches decides.
func lastMatch(patterns []pattern, relative string, isDir bool) (matched, ignored bool) {
	name := path.Base(relative)
	for _, p := range slices.Backward(patterns) {
		subject := name
		if p.anchored {
			subject = relative
		}
		if (isDir || !p.dirOnly) && doublestar.MatchUnvalidated(p.glob, subject) {
			return true, !p.negated
		}
	}
	return false, false
}

// ignoreRules holds the patterns of one folder, and leads to those of the folders above. Nil ignores nothing.
type ignoreRules struct {
	dir      string
	patterns []pattern
	parent   *ignoreRules
}

// inheritedRules reads the rules above dir, up to the top of its checkout.
func inheritedRules(dir string) *ignoreRules {
	root := gitrepo.FindRoot(dir)
	if root == "" {
		return nil
	}
	var above []string
	for at := dir; at != root; {
		at = filepath.Dir(at)
		above = append(above, at)
	}
	rules := (*ignoreRules)(nil).extend(root, filepath.Join(root, ".git", "info", "exclude"))
	for _, at := range slices.Backward(above) {
		rules = rules.extend(at, filepath.Join(at, ignoreFile))
	}
	// Rules that ignore the folder itself were overruled by naming it.
	for _, at := range append(above, dir) {
		if rules.ignores(at, true) {
			return nil
		}
	}
	return rules
}

// extend adds the patterns of a file. One that cannot be read ignores nothing, so no test is lost.
func (r *ignoreRules) extend(dir, file string) *ignoreRules {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return r
	}
	text, err := textfile.Read(file, maxIgnoreBytes)
	if err != nil {
		return r
	}
	extended := &ignoreRules{dir: strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator), parent: r}
	for line := range strings.SplitSeq(string(text), "\n") {
		if p, ok := parsePattern(line); ok && doublestar.ValidatePattern(p.glob) {
			extended.patterns = append(extended.patterns, p)
		}
	}
	return extended
}

func (r *ignoreRules) ignores(absolute string, isDir bool) bool {
	for ; r != nil; r = r.parent {
		if relative, inside := strings.CutPrefix(absolute, r.dir); inside {
			if matched, ignored := lastMatch(r.patterns, filepath.ToSlash(relative), isDir); matched {
				return ignored
			}
		}
	}
	return false
}

// trackedFiles knows the sources that git tracks although a rule matches them, since git does not ignore those.
// It asks git only when an ignored entry turns up.
type trackedFiles struct {
	ctx     context.Context
	dir     string
	layouts Layouts
	paths   map[string]bool // The files, and the folders that lead to them.
}

func (t *trackedFiles) has(absolute string) bool {
	if t.paths == nil {
		t.paths = map[string]bool{}
		// Without git or a checkout, nothing is tracked.
		listed, _ := (&gitrepo.Repo{Root: t.dir}).Run(t.ctx, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
		for name := range strings.SplitSeq(string(listed), "\x00") {
			for at := name; t.layouts.isSource(name) && at != "."; at = path.Dir(at) {
				t.paths[filepath.Join(t.dir, at)] = true
			}
		}
	}
	return t.paths[absolute]
}
