package fix

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"neuroflake/internal/execute/runner"
)

// snapshot is a module's folder as its build left it, without the code. A test that uses up or leaves behind
// a file would otherwise fail in every later process, and each patch would get the blame.
type snapshot struct {
	folder, backups string
	isCode          func(path string) bool
	// saved has an entry for each file and folder.
	saved map[string]savedFile
}

type savedFile struct {
	info   fs.FileInfo
	backup string
}

// take forgets what the snapshot held before.
func (s *snapshot) take() error {
	s.saved = map[string]savedFile{}
	if err := errors.Join(os.RemoveAll(s.backups), os.Mkdir(s.backups, 0o700)); err != nil {
		return err
	}
	return s.walk(func(path string, info fs.FileInfo) error {
		backup := filepath.Join(s.backups, strconv.Itoa(len(s.saved)))
		if s.saved[path] = (savedFile{info, backup}); !info.Mode().IsRegular() {
			return nil
		}
		return copyFile(path, backup, info)
	})
}

func (s *snapshot) walk(visit func(path string, info fs.FileInfo) error) error {
	return filepath.Walk(s.folder, func(path string, info fs.FileInfo, err error) error {
		switch {
		case errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist): // A test's doing, which we cannot undo.
			return nil
		case err != nil:
			return err
		case info.IsDir() && info.Name() == ".git":
			return filepath.SkipDir
		case !info.IsDir() && s.isCode(path):
			return nil
		}
		return visit(path, info)
	})
}

// restore undoes what tests have done to the files since the snapshot. It does nothing to a nil one.
func (s *snapshot) restore() error {
	if s == nil {
		return nil
	}
	var litter []string
	isIntact := map[string]bool{}
	err := s.walk(func(path string, info fs.FileInfo) error {
		old := s.saved[path].info
		if isIntact[path] = old != nil && old.Mode().Type() == info.Mode().Type() && (info.IsDir() || stampOf(old) == stampOf(info)); !isIntact[path] {
			litter = append(litter, path)
		}
		return nil
	})
	for _, path := range slices.Backward(litter) {
		_ = os.Remove(path) // A folder stays if it holds code.
	}
	for path, old := range s.saved {
		switch {
		case isIntact[path]:
		case old.info.IsDir():
			err = errors.Join(err, os.MkdirAll(path, 0o777))
		case old.info.Mode().IsRegular():
			err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777), copyFile(old.backup, path, old.info))
		}
	}
	return err
}

// tidySuite starts each process from a snapshot, so it can run only one at a time.
type tidySuite struct {
	runner.Suite
	clean *snapshot
}

func (t tidySuite) Execute(ctx context.Context, plan runner.Plan) (*runner.Result, error) {
	if err := t.clean.restore(); err != nil {
		return nil, err
	}
	return t.Suite.Execute(ctx, plan)
}
