package ir

import (
	"slices"
	"strings"
)

// Imports maps simple names to qualified ones. It is a sorted list, since a map would outweigh a small file.
type Imports []imported

type imported struct{ simple, qualified string }

// NewImports returns the Imports with the entries of a map.
func NewImports(bySimpleName map[string]string) Imports {
	imports := make(Imports, 0, len(bySimpleName))
	for simple, qualified := range bySimpleName {
		imports = append(imports, imported{simple, qualified})
	}
	slices.SortFunc(imports, func(a, b imported) int { return strings.Compare(a.simple, b.simple) })
	return imports
}

// Find returns what a simple name stands for, and whether it is imported.
func (imports Imports) Find(simple string) (qualified string, ok bool) {
	at, ok := slices.BinarySearchFunc(imports, simple, func(i imported, name string) int { return strings.Compare(i.simple, name) })
	if !ok {
		return "", false
	}
	return imports[at].qualified, true
}

// Of returns what a simple name stands for, or "".
func (imports Imports) Of(simple string) string {
	qualified, _ := imports.Find(simple)
	return qualified
}
