//go:build unix

package atomicfile

import (
	"io"
	"os"
	"syscall"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

func replace(path, drafts string, fill func(io.Writer) error) error {
	draft, err := renameio.NewPendingFile(path, renameio.WithTempDir(drafts), renameio.WithPermissions(newFileMode), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer func() { _ = draft.Cleanup() }()
	if err := buffered(draft, fill); err != nil {
		return err
	}
	return draft.CloseAtomicallyReplace()
}

func lockOf(folder string) *flock.Flock { return flock.New(folder, flock.SetFlag(os.O_RDONLY)) }

// duplicate shares the descriptor's position, where opening its path would start again at the top of the file.
func duplicate(descriptor int, name string) (*os.File, error) {
	own, err := syscall.Dup(descriptor)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(own), name), nil
}
