package jvm

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// maxResourceBytes bounds the copies that are held in memory. Files past it stay as the tests leave them.
const maxResourceBytes = 64 << 20

// resources is what the folders of classes held, besides classes, before any test ran. Those folders are the
// build's own output, so putting them back can lose nothing of the user's.
type resources struct {
	folders []string
	saved   map[string]savedFile
}

type savedFile struct {
	fs.FileInfo
	// content is nil where it could not be kept.
	content []byte
}

func saveResources(folders []string) *resources {
	r, room := &resources{saved: map[string]savedFile{}}, int64(maxResourceBytes)
	for _, folder := range folders {
		err := filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
			if err != nil {
				return err
			}
			file := savedFile{FileInfo: info}
			if info.Mode().IsRegular() && filepath.Ext(path) != ".class" && info.Size() <= room {
				room -= info.Size()
				file.content, err = os.ReadFile(path)
			}
			r.saved[path] = file
			return err
		})
		if err == nil { // Of a folder that was not read whole, nothing is known to be new.
			r.folders = append(r.folders, folder)
		}
	}
	return r
}

// restore puts back those of the paths that lie in the folders.
func (r *resources) restore(paths []string) error {
	var failures []error
	for _, path := range paths {
		path = filepath.Clean(path)
		if r.holds(path) {
			failures = append(failures, r.restoreOne(path))
		}
	}
	return errors.Join(failures...)
}

// holds follows no link, since what lies behind one was not saved.
func (r *resources) holds(path string) bool {
	if slices.Contains(r.folders, path) {
		return true
	}
	parent := filepath.Dir(path)
	info, err := os.Lstat(parent)
	return parent != path && (err != nil || info.IsDir()) && r.holds(parent)
}

func (r *resources) restoreOne(path string) error {
	file, existed := r.saved[path]
	switch {
	case !existed:
		return os.RemoveAll(path)
	case file.IsDir():
		return os.MkdirAll(path, file.Mode().Perm())
	case file.content == nil:
		return nil
	}
	// Left alone, a file that is as it was stays readable to other processes.
	if now, err := os.Lstat(path); err == nil && now.Size() == file.Size() && now.ModTime().Equal(file.ModTime()) {
		return nil
	}
	if err := errors.Join(os.RemoveAll(path), os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(path, file.content, file.Mode().Perm()), os.Chtimes(path, file.ModTime(), file.ModTime()))
}
