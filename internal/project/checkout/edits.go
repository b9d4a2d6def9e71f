package checkout

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"neuroflake/internal/project/gitrepo"
)

// edits hashes the uncommitted changes, so that a failure, a fix and a pass
// on one commit do not look like a flake.
func (c *Checkout) edits(ctx context.Context, outputs []string) string {
	var isOutput map[string]bool
	edits, err := hashEdits(ctx, c.Repo, func(file string) bool {
		// Resolving thousands of paths is wasted on a clean checkout.
		if isOutput == nil {
			isOutput = map[string]bool{}
			for _, output := range outputs {
				isOutput[gitrepo.RealPath(output)] = true
			}
		}
		return isOutput[file]
	})
	if err != nil {
		// Results on unknown code must be compared with no others.
		return strconv.FormatInt(time.Now().UnixNano(), 16)
	}
	return edits
}

// hashEdits returns "" for a checkout without changes to its code.
func hashEdits(ctx context.Context, repo *gitrepo.Repo, isOutput func(absolute string) bool) (string, error) {
	status, err := repo.Status(ctx)
	if err != nil {
		return "", err
	}
	hash, changed := sha256.New(), false
	for _, entry := range status {
		file := filepath.Join(repo.Root, filepath.FromSlash(entry.Path))
		if !isEdit(entry) || isOutput(file) {
			continue
		}
		if !entry.Nested {
			changed = true
			fmt.Fprintf(hash, "%s\x00", entry.Path)
			hashFile(hash, file, entry.ModeChanged)
			continue
		}
		commit, edits, err := nestedState(ctx, file, isOutput)
		if err != nil {
			return "", err
		}
		if entry.Moved || edits != "" {
			changed = true
			fmt.Fprintf(hash, "%s\x00%s\x00%s\x00", entry.Path, commit, edits)
		}
	}
	if !changed {
		return "", nil
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8]), nil
}

// nestedState returns the commit and the edits of a submodule, or nothing if it is not checked out.
func nestedState(ctx context.Context, folder string, isOutput func(string) bool) (commit, edits string, err error) {
	if gitrepo.FindRoot(folder) != folder {
		return "", "", nil
	}
	nested := &gitrepo.Repo{Root: folder}
	commit, _ = nested.Commit(ctx, "HEAD") // A new checkout has none.
	edits, err = hashEdits(ctx, nested, isOutput)
	return commit, edits, err
}

// hashFile adds nothing for a deleted file, whose name says all.
func hashFile(hash io.Writer, file string, modeChanged bool) {
	if modeChanged {
		fmt.Fprint(hash, "mode\x00")
	}
	if target, err := os.Readlink(file); err == nil {
		fmt.Fprintf(hash, "%s\x00", target)
	}
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return
	}
	if content, err := os.Open(file); err == nil {
		_, _ = io.Copy(hash, content) // What cannot be read, the tests could not read either.
		content.Close()
	}
}

// isEdit passes over what a run leaves behind: of the untracked files, only code, resources and test data count.
func isEdit(entry gitrepo.Uncommitted) bool {
	switch file := entry.Path; {
	case strings.HasPrefix(path.Base(file), ".neuroflake") || strings.Contains("/"+file, "/.neuroflake/"):
		return false
	case !entry.Untracked:
		return true
	case entry.Nested:
		return !isBuilt(file + "/")
	default:
		return !isBuilt(file) && (IsCode(file) || strings.Contains("/"+file, "/src/") && strings.Contains(file, "/resources/") || strings.Contains("/"+file, "/testdata/"))
	}
}

func isBuilt(file string) bool {
	return IsInstalled(file) || !strings.Contains("/"+file, "/src/") && (strings.Contains("/"+file, "/target/") || strings.Contains("/"+file, "/build/"))
}
