package jvm

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

// Top implements runner.Patchable.
func (f *Finder) Top(dir string) string {
	root, _ := f.buildOf(dir)
	return root.dir
}

// Libraries implements runner.Recompiler.
func (s *suite) Libraries() []string { return slices.Concat(s.fork.ClassPath, s.fork.ModulePath) }

// IsCode implements runner.Recompiler.
func (*suite) IsCode(path string) bool { return isSource(path) || filepath.Ext(path) == ".class" }

// Recompile implements runner.Recompiler, with a call of javac for each folder of classes that the files belong to.
func (s *suite) Recompile(ctx context.Context, before map[string][]byte) error {
	var folders, resources []string
	byFolder := map[string][]string{}
	for _, file := range s.withDependents(before) {
		if !isSource(file) {
			resources = append(resources, file)
			continue
		}
		folder := s.project.classesOf(file)
		if folder == "" {
			return runner.Unavailablef("the build made no class of %s", filepath.Base(file))
		}
		if byFolder[folder] == nil {
			folders = append(folders, folder)
		}
		byFolder[folder] = append(byFolder[folder], file)
	}
	// What comes later on the class path is what the earlier depends on.
	slices.SortStableFunc(folders, func(a, b string) int { return s.fork.rankOf(b) - s.fork.rankOf(a) })
	var outputs []string
	defer func() {
		for _, output := range outputs {
			_ = os.RemoveAll(output) // The host removes what is left.
		}
	}()
	for _, folder := range folders {
		outputs = append(outputs, s.project.host.Path("classes"))
		if err := s.compile(ctx, byFolder[folder], folder, outputs); err != nil {
			return err
		}
	}
	for i, folder := range folders {
		if err := installClasses(outputs[i], folder); err != nil {
			return err
		}
	}
	for _, file := range resources {
		if err := s.installResource(file); err != nil {
			return err
		}
	}
	return nil
}

// installResource replaces the build's copy of a resource: the file on the class path that shares the longest end of its path.
func (s *suite) installResource(file string) error {
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	parts := strings.Split(runner.Within(s.fork.Module, file), "/")
	for i := range parts {
		for _, folder := range s.fork.ClassPath {
			if name := filepath.Join(parts[i:]...); isWithin(s.fork.Module, folder) && runner.Exists(folder, name) {
				return os.WriteFile(filepath.Join(folder, name), content, 0o666)
			}
		}
	}
	return nil // The tests read it where it is.
}

// rankOf puts a folder that is not on the class path, as that of a module is not, after those that are.
func (f *fork) rankOf(folder string) int {
	if i := slices.Index(f.ClassPath, folder); i >= 0 {
		return i
	}
	return len(f.ClassPath)
}

// classFileOf returns the path of a source's main class within a folder of classes.
func classFileOf(source string) string {
	name := strings.TrimSuffix(filepath.Base(source), filepath.Ext(source)) + ".class"
	return filepath.Join(strings.ReplaceAll(packageOf(readSource(source)), ".", string(filepath.Separator)), name)
}

// classesOf returns the folder into which the build compiled a source, or "".
func (p *project) classesOf(source string) string {
	class := classFileOf(source)
	for _, module := range p.Modules {
		if !slices.ContainsFunc(module.Sources, func(root string) bool { return isWithin(root, source) }) {
			continue
		}
		if i := slices.IndexFunc(module.Classes, func(folder string) bool { return runner.Exists(folder, class) }); i >= 0 {
			return module.Classes[i]
		}
	}
	return ""
}

// compile writes into the last of outputs, and lets the files see the others.
func (s *suite) compile(ctx context.Context, files []string, folder string, outputs []string) error {
	javac, err := findJavac(s.fork.JavaHome)
	if err != nil {
		return err
	}
	output := outputs[len(outputs)-1]
	options := slices.Concat(optionsLike(files, folder), []string{"-g", "-nowarn", "-implicit:none", "-sourcepath", output, "-d", output,
		"-cp", joinPaths(slices.Concat(outputs, []string{folder}, s.fork.ClassPath, s.fork.ModulePath)...)}, files)
	if err := errors.Join(os.Mkdir(output, 0o700), writeArgumentFile(output+".args", options...)); err != nil {
		return err
	}
	args := []string{javac, "-J" + quickStart, "-J-XX:+UseSerialGC", "-J-Duser.language=en", "@" + output + ".args"}
	exit, err := s.project.host.Run(ctx, proc.Command{Args: args, Dir: s.fork.Module, Limits: recordingLimits})
	if err != nil || exit.OK() {
		return err
	}
	if match := javacError.FindStringSubmatch(exit.Tail(256 << 10)); match != nil {
		return runner.Unavailable("not compiled: " + match[1])
	}
	return runner.Compiled(exit, nil)
}

var javacError = regexp.MustCompile(`(?m)([^/\\\r\n]+:\d+: error: [^\r\n]*)`)

// optionsLike reads from the build's own classes how it compiled some files.
func optionsLike(files []string, folder string) []string {
	// A class file's major version stands at this offset, and is that much above the version of Java.
	const versionAt, versionOffset = 6, 44
	encoding, version, namesParameters := "UTF-8", 0, false
	for _, file := range files {
		if source, _ := os.ReadFile(file); !utf8.Valid(source) { // The compiler reports a file that cannot be read.
			encoding = "ISO-8859-1"
		}
		if class, _ := os.ReadFile(filepath.Join(folder, classFileOf(file))); len(class) >= versionAt+2 {
			version = int(binary.BigEndian.Uint16(class[versionAt:])) - versionOffset
			namesParameters = namesParameters || bytes.Contains(class, []byte("MethodParameters"))
		}
	}
	options := []string{"-encoding", encoding}
	if version > 0 {
		options = append(options, "-source", strconv.Itoa(version), "-target", strconv.Itoa(version))
	}
	if namesParameters {
		options = append(options, "-parameters")
	}
	return options
}

// installClasses makes the classes older than any source, so that the build tool does not take them for its own work.
func installClasses(from, to string) error {
	longAgo := time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) != ".class" {
			return err
		}
		class, err := os.ReadFile(path)
		target := filepath.Join(to, strings.TrimPrefix(path, from))
		return errors.Join(err, os.MkdirAll(filepath.Dir(target), 0o777), os.WriteFile(target, class, 0o666), os.Chtimes(target, longAgo, longAgo))
	})
}
