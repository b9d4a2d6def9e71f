package jvm

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// constantField matches the fields whose value a compiler may copy into the classes that use them.
var constantField = regexp.MustCompile(`(private\s+(?:static\s+)?)?\bfinal\s+(?:static\s+)?(?:String|int|long|short|byte|char|boolean|float|double)\s+(\w+)\s*=[^;]*;`)

// changedConstants names those that other files can use, and that two texts of a source declare differently.
func changedConstants(before, after []byte) (names []string) {
	for _, texts := range [][2][]byte{{before, after}, {after, before}} {
		for _, match := range constantField.FindAllSubmatch(texts[0], -1) {
			if match[1] == nil && !bytes.Contains(texts[1], match[0]) && !slices.Contains(names, string(match[2])) {
				names = append(names, string(match[2]))
			}
		}
	}
	return names
}

// withDependents returns the changed files, and the module's sources whose classes may hold an old copy of one of their constants.
func (s *suite) withDependents(before map[string][]byte) []string {
	files := slices.Sorted(maps.Keys(before))
	var names []string
	for _, file := range files {
		if isSource(file) {
			after, _ := os.ReadFile(file) // The compiler reports a file that cannot be read.
			names = append(names, changedConstants(before[file], after)...)
		}
	}
	if len(names) == 0 {
		return files
	}
	for _, file := range slices.Concat(slices.Collect(maps.Values(s.project.sources()))...) {
		if _, isChanged := before[file]; isChanged || !isWithin(s.fork.Module, file) || filepath.Ext(file) != ".java" {
			continue
		}
		text := readSource(file)
		if slices.ContainsFunc(names, func(name string) bool { return bytes.Contains(text, []byte(name)) }) && s.project.classesOf(file) != "" {
			files = append(files, file)
		}
	}
	return files
}
