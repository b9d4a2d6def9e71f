package bundle

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/track/history"
)

// maxSpoolBytes is a judgement: it holds some fifty million results.
const maxSpoolBytes = 1 << 30

// Spool holds the bundles that wait for one shared history. Processes share it without
// locks: a bundle appears whole, and counts once however often it is sent.
type Spool struct {
	Folder string
	// prefix keeps results from going to another history than the one that they were meant for.
	prefix string
}

// SpoolOf returns the spool of the project at root, for the history of that name.
func SpoolOf(root, name string) Spool {
	hash := sha256.Sum256([]byte(name))
	return Spool{filepath.Join(root, history.StateFolder, "spool"), fmt.Sprintf("%x-", hash[:6])}
}

// waiting lists the bundles, oldest first. A folder that cannot be read has none.
func (s Spool) waiting() (paths []string, bytes int64) {
	entries, _ := os.ReadDir(s.Folder)
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && info.Mode().IsRegular() && strings.HasPrefix(entry.Name(), s.prefix) && strings.HasSuffix(entry.Name(), Extension) {
			paths, bytes = append(paths, filepath.Join(s.Folder, entry.Name())), bytes+info.Size()
		}
	}
	return paths, bytes
}

// IsEmpty reports whether nothing waits.
func (s Spool) IsEmpty() bool {
	paths, _ := s.waiting()
	return paths == nil
}

// Keep adds a bundle, and returns its path.
func (s Spool) Keep(held *Held) (string, error) {
	content, err := held.Bundle()
	if err != nil {
		return "", err
	}
	if _, bytes := s.waiting(); bytes > maxSpoolBytes {
		return "", fmt.Errorf("%s is past its limit of %d bytes", s.Folder, maxSpoolBytes)
	}
	// An older state folder hides only the history's file from git.
	if err := errors.Join(history.MakeFolder(filepath.Dir(s.Folder)), atomicfile.WriteBytes(filepath.Join(s.Folder, ".gitignore"), []byte("*\n"))); err != nil {
		return "", err
	}
	path := filepath.Join(s.Folder, s.prefix+time.Now().UTC().Format("20060102T150405.000-")+rand.Text()[:8]+Extension)
	return path, atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
}

// Send stores each waiting bundle, and deletes it. One that is unusable is renamed, and told to warn.
func (s Spool) Send(ctx context.Context, store history.JobStore, warn func(format string, args ...any)) (sent history.Merged, err error) {
	paths, _ := s.waiting()
	for _, path := range paths {
		merged, err := store.Import(ctx, ReadFile(path))
		switch {
		case errors.Is(err, ErrInvalid):
			warn("%v; it is set aside as %s.rejected", err, filepath.Base(path))
			err = os.Rename(path, path+".rejected")
		case err == nil:
			sent.Add(merged)
			err = os.Remove(path)
		}
		// Another job may have sent it meanwhile.
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return sent, err
		}
	}
	return sent, nil
}
