package languages

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// snippets gives, for each name that JSON has for a language, a file name under which its runners would look for tests.
var snippets = map[string]string{
	"java": "%s.java", "kotlin": "%sTest.kt", "python": "test_%s.py", "go": "%s_test.go", "javascript": "%s.test.jsx", "typescript": "%s.test.ts",
}

var aliases = map[string]string{"kt": "kotlin", "py": "python", "golang": "go", "js": "javascript", "ts": "typescript"}

// Names returns the names that NameOf gives, in the order of All.
func Names() (names []string) {
	for _, extension := range Layouts().Extensions() {
		if name := NameOf(extension); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// DefaultName is the name of the Default language.
func DefaultName() string { return NameOf(Default.SnippetPath()) }

// ParseName returns the name that NameOf gives the language that a user means.
func ParseName(text string) (string, error) {
	name := strings.ToLower(strings.TrimSpace(text))
	if full, isAlias := aliases[name]; isAlias {
		name = full
	}
	if !slices.Contains(Names(), name) {
		return "", fmt.Errorf("unknown language %.40q: use one of %s", text, strings.Join(Names(), ", "))
	}
	return name, nil
}

// SnippetPath makes a test file's name of a label, such as stdin, for code in a named language.
func SnippetPath(label, language string) string {
	folder, stem := path.Split(label)
	return folder + fmt.Sprintf(snippets[language], stem)
}

// Title returns a language's name as messages spell it.
func Title(name string) string {
	for _, layout := range Layouts() {
		if strings.EqualFold(layout.Language, name) {
			return layout.Language
		}
	}
	return name
}
