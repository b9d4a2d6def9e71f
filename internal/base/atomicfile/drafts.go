package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

const draftPrefix = ".neuroflake-draft-"

// swept holds the folders that this process has cleared, so that writing many files into one lists it once.
var swept sync.Map

// DraftFolder makes a folder in parent for work that will be renamed into place.
// Its process holds a lock on it. A killed process loses the lock, and the next one that writes in parent removes the folder.
func DraftFolder(parent string) (folder string, remove func(), err error) {
	if err := os.MkdirAll(parent, newFolderMode); err != nil {
		return "", nil, err
	}
	if _, done := swept.LoadOrStore(parent, true); !done {
		removeAbandonedDrafts(parent)
	}
	for {
		if folder, err = os.MkdirTemp(parent, draftPrefix); err != nil {
			return "", nil, err
		}
		lock := lockOf(folder)
		// Where the file system has no locks, nobody else gets this one either, and the draft is safe.
		_ = lock.Lock()
		remove = func() {
			_ = lock.Close()
			_ = os.RemoveAll(folder)
		}
		// Another process may have taken the folder for abandoned in the moment before it was locked.
		if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
			return folder, remove, nil
		}
		remove()
	}
}

// removeAbandonedDrafts is a courtesy, so its failures stop nothing.
func removeAbandonedDrafts(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), draftPrefix) {
			continue
		}
		folder := filepath.Join(parent, entry.Name())
		lock := lockOf(folder)
		if free, _ := lock.TryLock(); free {
			_ = os.RemoveAll(folder)
		}
		_ = lock.Close()
	}
}
