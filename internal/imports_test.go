package internal_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists the parts of the product from the top. A part imports only those of later rows.
var layers = [][]string{
	{"cmd", "bench", "testutil"},
	{"front"},
	{"app"},
	{"render"},
	{"execute"},
	{"track", "predict"},
	{"eval"},
	{"model", "datasets", "augment"},
	{"dtm", "tuning"},
	{"features"},
	{"lang"},
	{"analysis"},
	{"project"},
	{"core", "base"},
}

func partOf(pkg string) (name string, layer int) {
	name, _, _ = strings.Cut(strings.TrimPrefix(pkg, "internal/"), "/")
	return name, slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, name) })
}

// eachImport visits the imports of our own packages, by all code but tests.
func eachImport(t *testing.T, visit func(file, imported string)) {
	t.Helper()
	visits := 0
	err := fs.WalkDir(os.DirFS(".."), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && file != "." && (entry.Name() == "testdata" || entry.Name() == "examples" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go"):
			return nil
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), "../"+file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range parsed.Imports {
			quoted, _ := strconv.Unquote(spec.Path.Value)
			if imported, isOurs := strings.CutPrefix(quoted, "neuroflake/"); isOurs {
				visits++
				visit(file, imported)
			}
		}
		return nil
	})
	if err != nil || visits == 0 {
		t.Fatalf("%d imports were found: %v", visits, err)
	}
}

func TestImportsRunDown(t *testing.T) {
	t.Parallel()
	eachImport(t, func(file, imported string) {
		from, above := partOf(file)
		to, below := partOf(imported)
		if above < 0 || below < 0 || from != to && below <= above {
			t.Errorf("%s must not import %s", file, imported)
		}
	})
}

// A language's own packages are reached through a list of languages, so that no other code can come to assume it.
// The public package augment is the exception: its released API is about Java source.
func TestOnlyListsOfLanguagesNameOne(t *testing.T) {
	t.Parallel()
	eachImport(t, func(file, imported string) {
		part, _ := partOf(file)
		mayName := slices.Contains([]string{"lang", "augment", "bench", "testutil"}, part) || path.Base(file) == "languages.go"
		if strings.HasPrefix(imported, "internal/lang/java") && !mayName {
			t.Errorf("%s must not import %s", file, imported)
		}
	})
}
