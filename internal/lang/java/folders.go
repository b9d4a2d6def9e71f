package java

import (
	"path"
	"strings"
)

// InTestFolder recognises the folders that hold test helpers: the source sets of Maven and Gradle, and
// Ant's test folder. It starts from the root of the file's package, so the path need not reach up to src.
func InTestFolder(file, packageName string) bool {
	folder := "/" + path.Dir(file)
	root, inItsPackage := strings.CutSuffix(folder, "/"+strings.ReplaceAll(packageName, ".", "/"))
	if inItsPackage || packageName == "" {
		set, byLanguage := strings.CutSuffix(root, "/java")
		if name := path.Base(set); name == "test" || name == "tests" || byLanguage && isTestSet(name) {
			return true
		}
	}
	at := strings.LastIndex(folder, "/src/")
	if at < 0 {
		return false
	}
	set, _, _ := strings.Cut(folder[at+len("/src/"):], "/")
	return isTestSet(set)
}

func isTestSet(name string) bool {
	return name == "it" || strings.HasPrefix(name, "test") || strings.HasSuffix(name, "Test")
}

// moduleOf returns the folder that holds a file's src folder, which Maven and Gradle make a module.
func moduleOf(file string) string {
	return file[:max(strings.LastIndex(file, "/src/"), 0)]
}
