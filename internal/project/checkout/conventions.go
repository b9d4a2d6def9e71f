package checkout

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// This file holds how ecosystems name and place their files. Reports come from
// more languages than have a front end, so it goes by names and parses nothing.

var (
	jvmExtensions    = []string{".java", ".kt", ".groovy", ".scala"}
	scriptExtensions = []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}
	otherExtensions  = []string{".go", ".py", ".rs", ".vue", ".svelte", ".c", ".h", ".cc", ".cpp", ".cs", ".rb", ".php"}
	// dottedExtensions are those of files that an id names by a dotted path, the commonest first.
	dottedExtensions = slices.Concat(jvmExtensions[:1], []string{".py"}, jvmExtensions[1:])

	jvmBuildFiles     = []string{"pom.xml", "build.gradle", "build.gradle.kts"}
	scriptModuleFiles = []string{"package.json", "pyproject.toml", "setup.py", "pytest.ini"}
	otherManifests    = []string{"libs.versions.toml", "go.mod", "package.json", "package-lock.json", "yarn.lock", "pnpm-lock.yaml",
		"pyproject.toml", "setup.py", "setup.cfg", "Cargo.toml", "Cargo.lock"}

	testFolders  = []string{"test", "tests", "__tests__", "__mocks__", "__snapshots__", "testdata", "spec", "integrationTest", "androidTest", "testFixtures"}
	testSuffixes = []string{"_test", ".test", ".spec", "Test", "Tests"}
)

const (
	// outputFolder is where Maven and Cargo put what they build.
	outputFolder = "target"
	// functionKeyword matches the word before the name of a test function.
	functionKeyword = `\b(?:void|def|func|fn|fun)`
)

var functionStart = regexp.MustCompile(`^(?:[\w@]+ )*` + functionKeyword + ` |^(?:it|test)\b[.(]`)

// StartsFunction reports whether a line, without its indentation, looks like the first of a test function.
func StartsFunction(line string) bool { return functionStart.MatchString(line) }

// IsInstalled reports whether a file belongs to a dependency or a cache.
func IsInstalled(file string) bool {
	return strings.Contains(file, "node_modules/") || strings.Contains(file, "site-packages/") || strings.Contains(file, "__pycache__/")
}

// IsCode reports whether a file's name is that of source code.
func IsCode(file string) bool {
	extension := path.Ext(file)
	return slices.Contains(jvmExtensions, extension) || IsScript(file) || slices.Contains(otherExtensions, extension)
}

// IsJVM reports whether a file is source code for the JVM.
func IsJVM(file string) bool { return slices.Contains(jvmExtensions, path.Ext(file)) }

// IsScript reports whether a file is JavaScript or TypeScript.
func IsScript(file string) bool { return slices.Contains(scriptExtensions, path.Ext(file)) }

// IsManifest reports whether a file lists a project's dependencies.
func IsManifest(file string) bool {
	name := path.Base(file)
	isRequirements := strings.HasPrefix(name, "requirements") && strings.HasSuffix(name, ".txt")
	return isRequirements || slices.Contains(jvmBuildFiles, name) || slices.Contains(otherManifests, name)
}

// IsTest reports whether, by its ecosystem's conventions, a file is a test or
// a test's helper or data.
func IsTest(file string) bool {
	if strings.Contains("/"+file, "/src/main/") {
		return false
	}
	name := path.Base(file)
	if path.Ext(name) == ".go" {
		return strings.HasSuffix(name, "_test.go") || strings.Contains("/"+file, "/testdata/")
	}
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if slices.Contains(testFolders, folder) {
			return true
		}
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	return name == "conftest.py" || name == "tests.rs" || strings.HasPrefix(name, "test_") ||
		slices.ContainsFunc(testSuffixes, func(end string) bool { return strings.HasSuffix(stem, end) })
}
