package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// replace does by hand what renameio offers only on Unix.
func replace(path, drafts string, fill func(io.Writer) error) error {
	draft, err := os.Create(filepath.Join(drafts, "draft"))
	if err != nil {
		return err
	}
	if err := errors.Join(buffered(draft, fill), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// lockOf uses a file, since Windows cannot lock a folder.
func lockOf(folder string) *flock.Flock { return flock.New(filepath.Join(folder, "lock")) }

// duplicate is never reached, as no Windows path names a descriptor.
func duplicate(int, string) (*os.File, error) { return nil, errors.ErrUnsupported }
