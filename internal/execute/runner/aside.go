package runner

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	asidePrefix = ".neuroflake-kept-"
	// absentPrefix marks a report that did not exist, so that ours is not mistaken for the build's after a crash.
	absentPrefix = ".neuroflake-none-"
)

// WithReportsAside moves the build's own reports, files or folders, out of the way
// while run writes and reads fresh ones at the same paths, and then puts them back.
// Reports that a killed command left aside are restored too. Commands that share a project take turns.
func WithReportsAside(ctx context.Context, project string, paths func() []string, run func() error) (err error) {
	if resolved, err := filepath.EvalSymlinks(project); err == nil {
		project = resolved
	}
	lock := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("neuroflake-%d-%.8x.lock", os.Getuid(), sha256.Sum256([]byte(project)))))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return fmt.Errorf("wait for another rerun in %s: %w", project, err)
	}
	defer lock.Close()
	for _, path := range paths() {
		if err := errors.Join(putBack(path), setAside(path)); err != nil {
			return fmt.Errorf("keep the report %s: %w", path, err)
		}
		defer func() { err = errors.Join(err, putBack(path)) }()
	}
	return run()
}

func beside(path, prefix string) string {
	return filepath.Join(filepath.Dir(path), prefix+filepath.Base(path))
}

func setAside(path string) error {
	if _, err := os.Lstat(beside(path, asidePrefix)); err == nil {
		return errors.New("an earlier copy is still set aside")
	}
	if err := os.Rename(path, beside(path, asidePrefix)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(beside(path, absentPrefix), nil, 0o666)
}

func putBack(path string) error {
	if _, err := os.Lstat(beside(path, asidePrefix)); err == nil {
		return errors.Join(os.RemoveAll(path), os.Rename(beside(path, asidePrefix), path))
	}
	if _, err := os.Lstat(beside(path, absentPrefix)); err == nil {
		return errors.Join(os.RemoveAll(path), os.Remove(beside(path, absentPrefix)))
	}
	return nil
}
