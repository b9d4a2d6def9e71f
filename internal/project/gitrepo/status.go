package gitrepo

import (
	"context"
	"fmt"
	"strings"
)

// Uncommitted is a path that differs from HEAD, in the index or in the working tree.
type Uncommitted struct {
	Path      string
	Untracked bool
	// ModeChanged is true for a file that gained or lost its executable bit, or became a link.
	ModeChanged bool
	// Nested marks a submodule, or an untracked checkout inside this one.
	Nested bool
	// Moved marks a nested checkout that is at another commit than HEAD records for it.
	Moved bool
}

// Status lists what is not committed. It shows submodules even where the configuration hides them.
func (r *Repo) Status(ctx context.Context) ([]Uncommitted, error) {
	out, err := r.Run(ctx, "status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none")
	if err != nil {
		return nil, err
	}
	var entries []Uncommitted
	for _, record := range splitNUL(out) {
		if record[0] == '#' {
			continue
		}
		entry, err := parseStatus(record)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// parseStatus reads "? path", "1 XY sub mode mode mode blob blob path", or the longer "u" record of a conflict.
func parseStatus(record string) (Uncommitted, error) {
	const noMode = "000000"
	count := map[byte]int{'?': 2, '1': 9, 'u': 11}[record[0]]
	fields := strings.SplitN(record, " ", count)
	if count == 0 || len(fields) < count {
		return Uncommitted{}, fmt.Errorf("git status: unexpected record %q", record)
	}
	path, isFolder := strings.CutSuffix(fields[count-1], "/")
	if record[0] == '?' {
		return Uncommitted{Path: path, Untracked: true, Nested: isFolder, Moved: isFolder}, nil
	}
	isStaged, submodule, oldMode, newMode := !strings.HasPrefix(fields[1], "."), fields[2], fields[3], fields[5]
	entry := Uncommitted{Path: path, Nested: strings.HasPrefix(submodule, "S")}
	entry.Moved = entry.Nested && (isStaged || strings.HasPrefix(submodule, "SC") || newMode == noMode)
	entry.ModeChanged = oldMode != newMode && oldMode != noMode && newMode != noMode
	return entry, nil
}
