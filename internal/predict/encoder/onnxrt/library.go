// Package onnxrt finds, installs and runs ONNX Runtime. No other package needs its native library.
package onnxrt

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"neuroflake/internal/base/atomicfile"
)

const (
	// oldestVersion is the first with the C API that the Go binding asks for.
	oldestVersion = "1.23"
	// release is the version that Install gets.
	release = "1.23.2"
	// choiceFile, in the folder given to Find and Install, holds the path of a library outside it.
	choiceFile = "library.txt"
)

// ErrMissing means that no library was found.
var ErrMissing = errors.New("ONNX Runtime is not installed")

func libraryName() string {
	switch runtime.GOOS {
	case "windows":
		return "onnxruntime.dll"
	case "darwin":
		return "libonnxruntime.dylib"
	}
	return "libonnxruntime.so"
}

// ownLibrary names the platform, because a cache folder may travel between machines.
func ownLibrary(dir string) string {
	return filepath.Join(dir, release+"-"+runtime.GOOS+"-"+runtime.GOARCH, libraryName())
}

// Find returns the path of the library without loading it: the named file or the one
// in the named folder, else the one that Install chose or put in dir, else the system's.
func Find(dir, named string) (string, error) {
	if named != "" {
		if found := librariesIn(named); len(found) > 0 {
			named = found[0]
		}
		if !isFile(named) {
			return "", fmt.Errorf("%s is neither ONNX Runtime's library nor a folder with %s", named, libraryName())
		}
		return filepath.Abs(named)
	}
	if found := candidates(dir); len(found) > 0 {
		return found[0], nil
	}
	return "", ErrMissing
}

func candidates(dir string) []string {
	var found []string
	choice, _ := os.ReadFile(filepath.Join(dir, choiceFile)) // Most installations have none.
	for _, path := range []string{strings.TrimSpace(string(choice)), ownLibrary(dir)} {
		if isFile(path) {
			found = append(found, path)
		}
	}
	for _, folder := range systemFolders() {
		// A relative folder would load a library from the repository that is being scanned.
		if filepath.IsAbs(folder) {
			found = append(found, librariesIn(folder)...)
		}
	}
	return found
}

// systemFolders leaves out Windows' own folders, whose copy is too old.
func systemFolders() []string {
	folders := append(filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")), filepath.SplitList(os.Getenv("DYLD_LIBRARY_PATH"))...)
	if conda := os.Getenv("CONDA_PREFIX"); conda != "" {
		folders = append(folders, filepath.Join(conda, "lib"), filepath.Join(conda, "Library", "bin"))
	}
	return append(folders, "/opt/homebrew/lib", "/usr/local/lib", "/usr/lib64", "/usr/lib", "/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu")
}

func librariesIn(folder string) (found []string) {
	for _, suffix := range []string{"", ".1"} {
		if path := filepath.Join(folder, libraryName()+suffix); isFile(path) {
			found = append(found, path)
		}
	}
	return found
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// remember makes Find return path from now on.
func remember(dir, path string) error {
	choice := filepath.Join(dir, choiceFile)
	if path != ownLibrary(dir) {
		return atomicfile.WriteBytes(choice, []byte(path+"\n"))
	}
	if !isFile(choice) {
		return nil
	}
	return os.Remove(choice)
}
