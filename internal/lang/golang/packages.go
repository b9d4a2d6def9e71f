package golang

import (
	"path"
	"regexp"
	"strings"

	"golang.org/x/mod/modfile"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/project/sourcetree"
)

// externalSuffix ends the ir.File.Space of a folder's external test package. That of any other package is its folder.
const externalSuffix = " test"

// importPath returns that of the package in a folder, by the nearest go.mod. Without one it is the folder, as go test takes it.
func importPath(tree *sourcetree.Tree, dir string) (name string, inModule bool) {
	for folder, down := range tree.Above(dir) {
		manifest, _ := tree.Read(path.Join(folder, "go.mod"))
		switch module := modfile.ModulePath([]byte(manifest)); module {
		case "":
		case "std": // The standard library's paths do not begin with its name.
			return down, true
		default:
			return path.Join(module, down), true
		}
	}
	if dir == "." || dir == ".." || path.IsAbs(dir) || strings.HasPrefix(dir, "../") {
		return dir, false
	}
	return "./" + dir, false
}

func locate(tree *sourcetree.Tree, files []*ir.File) func(*ir.File, string) []string {
	folders, seen, loose := map[string][]string{}, map[string]bool{}, map[string]bool{}
	for _, file := range files {
		if !seen[file.Module] {
			name, inModule := importPath(tree, file.Module)
			folders[name], seen[file.Module], loose[file.Module] = append(folders[name], file.Module), true, !inModule
		}
	}
	return func(from *ir.File, specifier string) []string {
		imported, _, _ := strings.Cut(specifier, ":")
		host, rest, _ := strings.Cut(imported, "/")
		found := folders[imported]
		// Without a go.mod, a folder is taken for the package whose path it ends.
		for isStandard := !strings.Contains(host, "."); found == nil && rest != "" && loose[from.Module] && !isStandard; _, rest, _ = strings.Cut(rest, "/") {
			found = folders["./"+rest]
		}
		return found
	}
}

// packageName matches the name within an import path, which may also hold a major version or the word go.
var packageName = regexp.MustCompile(`(?:^|/)(?:go-)?([^/.]+?)(?:[-.]go)?(?:\.[^/]*|/v(?:[2-9]|[1-9][0-9]))?$`)

// specifierOf returns the name by which an import is known unless it is given one, and a specifier whose last word that is.
func specifierOf(imported string) (name, specifier string) {
	name = path.Base(imported)
	if match := packageName.FindStringSubmatch(imported); match != nil && match[1] != name {
		name = strings.ReplaceAll(match[1], "-", "")
		return name, imported + ":" + name
	}
	return strings.ReplaceAll(name, "-", ""), imported
}
