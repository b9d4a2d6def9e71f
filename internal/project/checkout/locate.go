package checkout

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/base/textfile"
)

// Place is where a test lives. Both paths start at Root, and are empty when unknown.
type Place struct {
	// Module tells apart tests with one id. It is empty for the top module.
	Module string
	File   string
}

// CleanModule spells a module's folder as places do: "." is the top module, "".
func CleanModule(folder string) string {
	return strings.Trim(path.Clean("/"+filepath.ToSlash(folder)), "/")
}

// ModuleOf returns the module of a file that is named from Root.
func (c *Checkout) ModuleOf(file string) string {
	markers := scriptModuleFiles
	switch extension := path.Ext(file); {
	case extension == ".go" || extension == ".rs":
		// Their ids already hold the package.
		return ""
	case slices.Contains(jvmExtensions, extension):
		if i := strings.Index("/"+file, "/src/"); i >= 0 {
			return file[:max(0, i-1)]
		}
		markers = jvmBuildFiles
	}
	for dir := path.Dir(file); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if c.hasAny(dir, markers) {
			return dir
		}
	}
	return ""
}

// IsJVMModule reports whether a folder, named from Root, has a build file of Maven or Gradle.
func (c *Checkout) IsJVMModule(dir string) bool { return c.hasAny(dir, jvmBuildFiles) }

func (c *Checkout) hasAny(dir string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return c.Has(path.Join(dir, name)) })
}

// ContainerFiles returns the files that may hold a class, a Python module or a script.
// reported is the file that a report names, if any.
func (c *Checkout) ContainerFiles(ctx context.Context, container, reported string) []string {
	if reported != "" {
		return c.Find(ctx, reported)
	}
	if files := c.Find(ctx, container); files != nil && IsCode(files[0]) {
		return files
	}
	outer, _, _ := strings.Cut(container, "$")
	for stem := strings.ReplaceAll(outer, ".", "/"); stem != "." && stem != "/"; stem = path.Dir(stem) {
		for _, extension := range dottedExtensions {
			files := slices.DeleteFunc(c.Find(ctx, stem+extension), func(file string) bool { return len(file) < len(stem+extension) })
			if len(files) > 0 {
				return files
			}
		}
	}
	return nil
}

// maxSourceBytes is far above any source file written by a person.
const maxSourceBytes = 8 << 20

// Read returns the text of a file that is named from Root, or "" if it cannot be read.
func (c *Checkout) Read(file string) string {
	if !filepath.IsLocal(filepath.FromSlash(file)) {
		return ""
	}
	if info, err := os.Stat(c.Abs(file)); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	text, _ := textfile.Read(c.Abs(file), maxSourceBytes)
	return string(text)
}
