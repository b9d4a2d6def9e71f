package checkout

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"neuroflake/internal/core"
)

// Declaration is where a test is written.
type Declaration struct {
	File string
	// Line is 0 when the file does not name the test: it is inherited, generated or gone.
	Line int
}

// Declaration finds the test with an id. A known place narrows the search.
// File is empty when no file fits.
func (c *Checkout) Declaration(ctx context.Context, id string, place Place) Declaration {
	container, name := core.SplitID(id)
	files := c.ContainerFiles(ctx, container, place.File)
	// Only a file that names the test counts among those that merely may hold it.
	certain := files != nil
	if !certain {
		files = c.possibleFiles(ctx, container)
	}
	if inModule := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return c.ModuleOf(file) != place.Module }); len(inModule) > 0 {
		files = inModule
	}
	for _, file := range files {
		if line := declaringLine(file, c.Read(file), name); line > 0 {
			return Declaration{file, line}
		}
	}
	if certain && c.Has(files[0]) {
		return Declaration{File: files[0]}
	}
	return Declaration{}
}

// MayHaveTestMain reports whether the package of a Go test has a TestMain, or cannot be found.
func (c *Checkout) MayHaveTestMain(ctx context.Context, testID string) bool {
	isDeclared := func(id string) bool { return c.Declaration(ctx, id, Place{}).Line > 0 }
	return !isDeclared(testID) || isDeclared(core.JoinID(core.ContainerOf(testID), "TestMain"))
}

// possibleFiles returns the test files of a Go package, or else the Rust files
// and the test scripts, whose ids name no file.
func (c *Checkout) possibleFiles(ctx context.Context, container string) []string {
	if c.unnamed == nil {
		c.unnamed = c.groupUnnamed(ctx)
	}
	if files, isPackage := c.unnamed[container]; isPackage {
		return files
	}
	// In a Rust id, the last part of the binary's name is often the file's.
	likely := "/" + container[strings.LastIndex(container, ":")+1:] + ".rs"
	files := slices.Clone(c.unnamed[""])
	if i := slices.IndexFunc(files, func(file string) bool { return strings.HasSuffix(file, likely) }); i > 0 {
		files[0], files[i] = files[i], files[0]
	}
	return files
}

func (c *Checkout) groupUnnamed(ctx context.Context) map[string][]string {
	groups := map[string][]string{}
	for _, file := range c.Files(ctx) {
		switch extension := path.Ext(file); {
		case strings.HasSuffix(file, "_test.go"):
			if importPath := c.GoImportPath(path.Dir(file)); importPath != "" {
				groups[importPath] = append(groups[importPath], file)
			}
		case extension == ".rs", IsTest(file) && IsScript(file):
			groups[""] = append(groups[""], file)
		}
	}
	return groups
}

// GoImportPath returns the import path of a folder, or "" outside a Go module.
func (c *Checkout) GoImportPath(dir string) string {
	for root := dir; ; root = path.Dir(root) {
		if file := path.Join(root, "go.mod"); c.Has(file) {
			if module := modfile.ModulePath([]byte(c.Read(file))); module != "" {
				if root != "." {
					dir = strings.TrimPrefix(dir, root)
				}
				return path.Join(module, dir)
			}
		}
		if root == "." {
			return ""
		}
	}
}

func declaringLine(file, source, name string) int {
	if IsScript(file) {
		return titleLine(source, name)
	}
	name = name[strings.LastIndex(name, ":")+1:]
	if name == "" || !strings.Contains(source, name) {
		return 0
	}
	pattern, err := regexp.Compile(functionKeyword + `\s+[\x60"]?` + regexp.QuoteMeta(name) + `[\x60"]?\s*\(`)
	if err != nil {
		return 0
	}
	if at := pattern.FindStringIndex(source); at != nil {
		return 1 + strings.Count(source[:at[0]], "\n")
	}
	return 0
}

// titleLine finds the longest quoted title with which a test's full title ends.
func titleLine(source, title string) int {
	for title != "" {
		for _, quote := range []string{"'", `"`, "`"} {
			if at := strings.Index(source, quote+title+quote); at >= 0 {
				return 1 + strings.Count(source[:at], "\n")
			}
		}
		_, title, _ = strings.Cut(title, " ")
	}
	return 0
}
