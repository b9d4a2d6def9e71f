package java

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/project/sourcetree"
)

const (
	extension = ".java"
	// A package declaration follows the licence header, well within this many bytes.
	maxHeaderBytes = 16 << 10
)

// Layout follows the conventions of Maven, Gradle and IntelliJ.
func (FrontEnd) Layout() sourcetree.Layout {
	return sourcetree.Layout{
		Language:          "Java",
		Extensions:        []string{extension},
		Neighbours:        map[string]string{".groovy": "Groovy", ".scala": "Scala"},
		ToolFolders:       []string{".gradle"},
		LeaveOut:          whyNotSource,
		IgnoredByAccident: isPackageNamedLikeOutput,
	}
}

func whyNotSource(dir string) string {
	switch {
	case hasOutputName(dir) && !isModule(dir) && !isPackage(dir):
		return "build output"
	case isResourceFolder(dir):
		return "resources, which are not compiled"
	}
	return ""
}

func hasOutputName(dir string) bool {
	name := filepath.Base(dir)
	return name == "target" || name == "build" || name == "out"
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
	sourceRoot         = lazy.Regexp(`/src/[^/]+/(java|kotlin|groovy|scala)(/\w+)+$`)
	packageDeclaration = lazy.Regexp(`(?m)(?:^|\*/)\s*package\s+([\pL\pN_$.]+)\s*;`)
)

// isPackage reports whether a folder's name is part of a Java package: it lies in
// a standard source root, or the first source in it declares a package that spells its path.
func isPackage(dir string) bool {
	if sourceRoot().MatchString(filepath.ToSlash(dir)) && !isModule(filepath.Dir(dir)) {
		return true
	}
	source, _ := sourcetree.Peek(dir, func(path string) bool { return strings.EqualFold(filepath.Ext(path), extension) })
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
