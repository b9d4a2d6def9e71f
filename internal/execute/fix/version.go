package fix

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/lang"
)

// maxSourceBytes is far above any file that people edit.
const maxSourceBytes = 16 << 20

// version is the user's files with some patches: it holds, by name, the content of those that they change.
type version map[string][]byte

// read returns a file as it is in a version.
func (t *tree) read(v version, name string) ([]byte, error) {
	if content, isPatched := v[name]; isPatched {
		return content, nil
	}
	if content, isKnown := t.originals[name]; isKnown {
		return content, nil
	}
	copied, wasCopied := t.stamps[name]
	if !wasCopied {
		return nil, fs.ErrNotExist
	}
	// The copy will not do, since a build may format its sources.
	content, err := textfile.ReadRaw(t.path(name), maxSourceBytes)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(t.path(name)); err != nil || stampOf(info) != copied {
		t.edited = runner.Relative(t.path(name))
		return nil, fmt.Errorf("%s was changed during the work", t.edited)
	}
	t.originals[name] = content
	return content, nil
}

// path returns the user's file with a name.
func (t *tree) path(name string) string { return filepath.Join(t.root, filepath.FromSlash(name)) }

// with returns a version after some edits.
func (t *tree) with(v version, edits []core.Edit) (version, error) {
	edited := version{}
	maps.Copy(edited, v)
	done := map[string]bool{}
	for _, edit := range edits {
		if done[edit.File] {
			continue
		}
		content, err := t.read(v, edit.File)
		if err == nil {
			edited[edit.File], err = core.ApplyEdits(edit.File, content, edits)
		}
		if done[edit.File] = true; err != nil {
			return nil, err
		}
	}
	return edited, nil
}

// changes returns what differs between two versions, by name.
func (t *tree) changes(from, to version) []Change {
	names := slices.AppendSeq(slices.Collect(maps.Keys(from)), maps.Keys(to))
	slices.Sort(names)
	var changes []Change
	for _, name := range slices.Compact(names) {
		// Only a file that has been read can be in a version.
		before, _ := t.read(from, name)
		after, _ := t.read(to, name)
		if !bytes.Equal(before, after) {
			changes = append(changes, Change{t.path(name), name, before, after})
		}
	}
	return changes
}

func (t *tree) diff(from, to version) (diff string) {
	for _, change := range t.changes(from, to) {
		diff += change.diff()
	}
	return diff
}

// follow returns where a place in one version is in another.
func (t *tree) follow(place lang.Place, from, to version) lang.Place {
	for _, change := range t.changes(from, to) {
		if change.Name == place.File && place.Line > 0 {
			place.Line = change.lineAfter(place.Line)
		}
	}
	return place
}

// put writes a version into the copy, and returns, by path, the last content of the files that changed.
func (t *tree) put(v version) (before map[string][]byte, err error) {
	before = map[string][]byte{}
	for _, change := range t.changes(t.held, v) {
		before[t.inCopy(change.Path)] = change.Before
		err = errors.Join(err, os.WriteFile(t.inCopy(change.Path), change.After, 0o666))
	}
	t.held = v
	return before, err
}
