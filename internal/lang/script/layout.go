package script

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/project/sourcetree"
)

// maxHeaderBytes holds a file's licence and pragmas, and the first lines after them.
const maxHeaderBytes = 4 << 10

func (f *frontEnd) Layout() sourcetree.Layout {
	return sourcetree.Layout{
		Language:     f.language,
		Extensions:   f.extensions,
		ToolFolders:  strings.Fields(".yarn .pnpm-store .next .nuxt .svelte-kit .turbo .angular .output .vercel .cache .parcel-cache .nyc_output"),
		LeaveOut:     whyNotSourceFolder,
		LeaveOutFile: whyNotSourceFile,
	}
}

func whyNotSourceFolder(dir string) string {
	switch filepath.Base(dir) {
	case "vendor", "vendored", "third_party", "bower_components", "jspm_packages", "site-packages":
		return "vendored code"
	case "testdata":
		return "test data"
	case "dist", "build", "out", "target", "coverage", "storybook-static", "playwright-report":
		// Tools write no TypeScript there, and nothing into a folder of sources or tests.
		written, _ := sourcetree.Peek(dir, func(file string) bool { return filepath.Ext(file) == ".ts" && !isDeclaration(file) })
		if parent := filepath.Base(filepath.Dir(dir)); written == "" && parent != "src" && !slices.Contains(testFolders, parent) {
			return "build output"
		}
	}
	return ""
}

func isDeclaration(file string) bool {
	return strings.HasSuffix(strings.TrimSuffix(file, filepath.Ext(file)), ".d")
}

// minifiedLine is a judgement: people seldom begin a file with lines of this length on average.
const minifiedLine = 1000

var generatedHeader = lazy.Regexp(`(?m)^\s*(//|/?\*+)\s*(@generated\b|Code generated .*DO NOT EDIT|This file (was|is) (automatically |auto-?)generated)`)

func whyNotSourceFile(file string) string {
	switch stem := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)); {
	case isDeclaration(file):
		return "type declarations"
	case strings.HasSuffix(stem, ".min"), strings.HasSuffix(stem, ".bundle"), stem == ".pnp":
		return "generated code"
	case testName().MatchString(stem):
		return ""
	}
	opened, err := os.Open(file)
	if err != nil {
		return "" // Reading it for the scan reports the cause.
	}
	defer opened.Close()
	start, _ := io.ReadAll(io.LimitReader(opened, maxHeaderBytes))
	header := string(start)
	isMinified := len(header) == maxHeaderBytes && strings.Count(header, "\n") < maxHeaderBytes/minifiedLine
	if isMinified || strings.Contains(header, "generated") && generatedHeader().MatchString(header) {
		return "generated code"
	}
	return ""
}

var (
	testFolders = strings.Fields("test tests __tests__ __mocks__ spec specs e2e test-utils testing")
	testName    = lazy.Regexp(`(^|[._-])(tests?|specs?|e2e)($|[._-])|[a-z](Test|Spec)s?$|^(jest|vitest)[.-]setup|^setupTests$`)
)

// isTestPath follows the runners' default patterns, and takes the helpers beside the tests too.
func isTestPath(file string) bool {
	return testName().MatchString(path.Base(withoutExtension(file))) ||
		slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool { return slices.Contains(testFolders, folder) })
}

// checksTypesOnly recognises the files whose tests are given to a compiler, and never run.
func checksTypesOnly(file string) bool {
	stem := withoutExtension(file)
	return strings.HasSuffix(stem, ".test-d") || strings.HasSuffix(stem, ".spec-d") || strings.HasSuffix(stem, ".tst")
}

func withoutExtension(file string) string {
	switch extension := path.Ext(file); strings.ToLower(extension) {
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return strings.TrimSuffix(file, extension)
	}
	return file
}
