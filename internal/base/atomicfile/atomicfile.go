// Package atomicfile replaces files so that a reader, or a crash, sees the old
// content or the new and never a part.
package atomicfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// The user's umask takes from these what it wants.
const (
	newFileMode   = 0o666
	newFolderMode = 0o777
)

// WriteBytes replaces the file at path with content.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// Write replaces the file at path with what fill writes, creating its folder if needed.
// It follows symbolic links, and keeps an existing file's permissions.
// A device, a pipe or an open descriptor such as /dev/stdout cannot be replaced, and is written to.
func Write(path string, fill func(io.Writer) error) error {
	if err := write(path, fill); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

func write(path string, fill func(io.Writer) error) error {
	path, err := followLinks(path)
	if err != nil {
		return err
	}
	stream, err := openStream(path)
	if err != nil {
		return err
	}
	if stream != nil {
		return errors.Join(buffered(stream, fill), stream.Close())
	}
	drafts, remove, err := DraftFolder(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer remove()
	return replace(path, drafts, fill)
}

// openStream returns nil for a path that a rename can replace.
func openStream(path string) (*os.File, error) {
	if descriptor, isOpen := descriptorOf(path); isOpen {
		return duplicate(descriptor, path)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.OpenFile(path, os.O_WRONLY, 0)
	}
	return nil, nil
}

func buffered(file io.Writer, fill func(io.Writer) error) error {
	w := bufio.NewWriterSize(file, 64<<10)
	if err := fill(w); err != nil {
		return err
	}
	return w.Flush()
}
