package testreport

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"neuroflake/internal/base/parallel"
)

// Files is the set of files that some arguments stand for.
type Files struct {
	Paths []string
	// Missing has an error for each argument that led to no file.
	Missing []error
	// Ignored lists the files of a folder that are no reports. Reports adds to it.
	Ignored []string
	// PartSize, if not 0, makes Reports give a larger report in Partial pieces of
	// about so many tests, before its last piece or its error. A test may recur in them.
	PartSize int
	// searched maps each file that came from a folder to that argument.
	searched    map[string]string
	seen, named map[string]bool
	wanted      func(path string) bool
}

// ErrEmptyFolder is the error for a folder without a report.
var ErrEmptyFolder = errors.New("the folder holds no report")

// Find expands files, folders and patterns such as **/TEST-*.xml. "-" stands for standard input.
func Find(args []string) *Files { return FindAmong(args, func(string) bool { return true }) }

// FindAmong is Find as if only the wanted files existed.
func FindAmong(args []string, wanted func(path string) bool) *Files {
	f := &Files{searched: map[string]string{}, seen: map[string]bool{}, named: map[string]bool{}, wanted: wanted}
	for _, arg := range args {
		matches := []string{arg}
		if _, err := os.Stat(arg); err != nil && strings.ContainsAny(arg, "*?[{") {
			// A malformed pattern matches nothing.
			if matches, _ = doublestar.FilepathGlob(arg); len(matches) == 0 {
				f.Missing = append(f.Missing, fmt.Errorf("%s: no file matches", arg))
			}
		}
		for _, match := range matches {
			if info, err := os.Stat(match); err != nil || !info.IsDir() {
				if f.named[filepath.Clean(match)] = true; wanted(match) {
					f.add(match)
				}
			} else if f.search(match, match) == 0 {
				f.Missing = append(f.Missing, fmt.Errorf("%s: %w", match, ErrEmptyFolder))
			}
		}
	}
	f.Paths = PreferNamed(f.Paths)
	return f
}

func (f *Files) add(path string) (isNew bool) {
	if path = filepath.Clean(path); f.seen[path] {
		return false
	}
	f.seen[path] = true
	f.Paths = append(f.Paths, path)
	return true
}

// search adds the likely reports under a folder, and returns how many there are.
func (f *Files) search(arg, dir string) (found int) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		f.Missing = append(f.Missing, err)
	}
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !e.IsDir() && !f.wanted(filepath.Join(dir, e.Name())) })
	entries = withoutTestNGCopies(dir, entries)
	for _, entry := range entries {
		switch name, path := entry.Name(), filepath.Join(dir, entry.Name()); {
		case entry.IsDir() && name != "node_modules" && name != ".git":
			found += f.search(arg, path)
		case slices.Contains([]string{".xml", ".json", ".jsonl", ".ndjson"}, strings.ToLower(filepath.Ext(name))):
			found++
			if f.add(path) {
				f.searched[path] = arg
			}
		case strings.HasSuffix(name, ".dump") && strings.Contains(name, "jvmRun"):
			f.Missing = append(f.Missing, fmt.Errorf("%s: Surefire's test process crashed, so reports are missing", path))
		}
	}
	return found
}

// Reports gives the files' reports in order. It gives an error for each argument
// and each file that yields no report, and goes on.
func (f *Files) Reports(stdin io.Reader) iter.Seq2[*Report, error] {
	return func(yield func(*Report, error) bool) {
		for _, err := range f.Missing {
			if !yield(nil, err) {
				return
			}
		}
		candidates := map[string]int{}
		for _, path := range f.Paths {
			candidates[f.searched[path]]++
		}
		var ahead []readAhead
		for i, path := range f.Paths {
			if i%filesAtOnce == 0 {
				ahead = f.readSmall(f.Paths[i:min(i+filesAtOnce, len(f.Paths))])
			}
			wanted, report, err := true, ahead[i%filesAtOnce].report, ahead[i%filesAtOnce].err
			if report == nil && err == nil {
				report, err = f.read(path, stdin, func(part *Report) { wanted = wanted && yield(part, nil) })
			}
			if !wanted {
				return
			}
			arg, searched := f.searched[path]
			onlyFound := searched && !f.named[path] && !isSurefireReport(filepath.Base(path))
			if onlyFound && errors.Is(err, errOtherFormat) {
				f.Ignored = append(f.Ignored, path)
				candidates[arg]--
				if candidates[arg] > 0 {
					continue
				}
				err = fmt.Errorf("%s: %w", arg, ErrEmptyFolder)
			}
			if !yield(report, err) {
				return
			}
		}
	}
}

// filesAtOnce and smallFileBytes are judgements, which bound the memory of reading ahead.
const (
	filesAtOnce    = 64
	smallFileBytes = 512 << 10
)

type readAhead struct {
	report *Report
	err    error
}

// readSmall reads on all cores the files that are small and come in one part. It leaves the others' places empty.
func (f *Files) readSmall(paths []string) []readAhead {
	read := make([]readAhead, len(paths))
	parallel.For(len(paths), func(i int) {
		info, err := os.Stat(paths[i])
		if err != nil || paths[i] == "-" || !info.Mode().IsRegular() || info.Size() > smallFileBytes {
			return
		}
		inParts := false
		if report, err := f.read(paths[i], nil, func(*Report) { inParts = true }); !inParts {
			read[i] = readAhead{report, err}
		}
	})
	return read
}

func (f *Files) read(path string, stdin io.Reader, take func(*Report)) (*Report, error) {
	var split *parts
	if f.PartSize > 0 {
		split = &parts{f.PartSize, take}
	}
	if path == "-" {
		return readParts(StandardInput, stdin, split)
	}
	return readFile(path, split)
}
