package sourcetree

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"neuroflake/internal/base/textfile"
)

const (
	java = "Java"
	// A look into a folder that is not scanned stops after this many entries.
	maxPeekEntries = 2000
	// A package declaration follows the licence header, well within this many bytes.
	maxHeaderBytes = 16 << 10
)

// languageOf returns the JVM language of a file, or "".
func languageOf(path string) string {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".java":
		return java
	case ".kt":
		return "Kotlin"
	case ".groovy":
		return "Groovy"
	case ".scala":
		return "Scala"
	}
	return ""
}

func isSource(path string) bool { return languageOf(path) != "" }

// IsJava reports whether a path names a Java source.
func IsJava(path string) bool { return languageOf(path) == java }

// Unsupported returns the reason why a source in another JVM language is not analysed, or "".
func Unsupported(path string) string {
	if language := languageOf(path); language != "" && language != java {
		return language + " is not supported"
	}
	return ""
}

// isToolFolder recognises folders that never hold a project's own sources.
func isToolFolder(name string) bool {
	switch name {
	case ".git", ".hg", ".svn", ".gradle", ".idea", ".neuroflake", "node_modules":
		return true
	}
	return false
}

func hasOutputName(dir string) bool {
	name := filepath.Base(dir)
	return name == "target" || name == "build" || name == "out"
}

func isBuildOutput(dir string) bool {
	return hasOutputName(dir) && !isModule(dir) && !isPackage(dir)
}

// isPackageNamedLikeOutput recognises the packages that a line such as "build/" in .gitignore hits by accident.
func isPackageNamedLikeOutput(dir string) bool {
	return hasOutputName(dir) && isPackage(dir)
}

// isResourceFolder recognises src/test/resources and its like, where tools keep Java files as test input.
func isResourceFolder(dir string) bool {
	return filepath.Base(dir) == "resources" && filepath.Base(filepath.Dir(filepath.Dir(dir))) == "src" && !isPackage(dir)
}

func isModule(dir string) bool {
	for _, name := range []string{"pom.xml", "build.gradle", "build.gradle.kts", "src/main", "src/test"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return true
		}
	}
	return false
}

var (
	sourceRoot         = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`/src/[^/]+/(java|kotlin|groovy|scala)(/\w+)+$`) })
	packageDeclaration = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(?:^|\*/)\s*package\s+([\pL\pN_$.]+)\s*;`) })
)

// isPackage reports whether a folder's name is part of a Java package: it lies in
// a standard source root, or the first source in it declares a package that spells its path.
func isPackage(dir string) bool {
	if sourceRoot().MatchString(filepath.ToSlash(dir)) && !isModule(filepath.Dir(dir)) {
		return true
	}
	source, _ := peek(dir, IsJava)
	if source == "" {
		return false
	}
	spelled, err := filepath.Rel(filepath.Dir(dir), filepath.Dir(source))
	return err == nil && strings.HasSuffix("."+declaredPackage(source), "."+strings.ReplaceAll(filepath.ToSlash(spelled), "/", "."))
}

func declaredPackage(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	header, _ := textfile.ReadFrom(io.LimitReader(file, maxHeaderBytes), maxHeaderBytes) // Unreadable means no package.
	if match := packageDeclaration().FindSubmatch(header); match != nil {
		return string(match[1])
	}
	return ""
}

func mayHoldSource(dir string) bool {
	source, complete := peek(dir, isSource)
	return source != "" || !complete
}

// peek returns the first wanted file under dir. It reports false if it gave up early.
func peek(dir string, wanted func(path string) bool) (found string, complete bool) {
	visited := 0
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Type().IsRegular() && wanted(path) {
			found = path
		}
		if visited++; found != "" || visited > maxPeekEntries {
			return filepath.SkipAll
		}
		return nil
	})
	return found, visited <= maxPeekEntries
}
