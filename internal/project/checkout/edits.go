package checkout

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path"
	"strconv"
	"strings"
	"time"
)

// edits hashes the uncommitted changes, so that a failure, a fix and a pass
// on one commit do not look like a flake.
func (c *Checkout) edits(ctx context.Context, outputs []string) string {
	status, err := c.Repo.Run(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
	if err != nil {
		// Results on unknown code must be compared with no others.
		return strconv.FormatInt(time.Now().UnixNano(), 16)
	}
	skip := map[string]bool{}
	for _, output := range outputs {
		if file, inside := c.Relative(output); inside && len(status) > 0 {
			skip[file] = true
		}
	}
	hash, changed := sha256.New(), false
	for entry := range strings.SplitSeq(string(status), "\x00") {
		if len(entry) < 4 {
			continue
		}
		file, untracked := entry[3:], entry[0] == '?'
		if skip[file] || strings.HasPrefix(path.Base(file), ".neuroflake") || untracked && (!IsCode(file) || isBuilt(file)) {
			continue
		}
		changed = true
		fmt.Fprintf(hash, "%s\x00", file)
		if content, err := os.Open(c.Abs(file)); err == nil {
			_, _ = io.Copy(hash, content) // A submodule has no content to read.
			content.Close()
		}
	}
	if !changed {
		return ""
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

func isBuilt(file string) bool {
	return IsInstalled(file) || !strings.Contains("/"+file, "/src/") && (strings.Contains("/"+file, "/target/") || strings.Contains("/"+file, "/build/"))
}
