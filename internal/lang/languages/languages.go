// Package languages lists the front ends. Nothing else in the product names one.
package languages

import (
	"slices"
	"strings"
	"sync"

	"neuroflake/internal/lang"
	"neuroflake/internal/lang/golang"
	"neuroflake/internal/lang/java"
	"neuroflake/internal/lang/java/repairs"
	"neuroflake/internal/lang/kotlin"
	"neuroflake/internal/lang/python"
	"neuroflake/internal/lang/script"
	"neuroflake/internal/project/sourcetree"
)

// All holds the front ends. A new language is one more line.
var All = []lang.FrontEnd{
	java.FrontEnd{},
	kotlin.FrontEnd{},
	python.FrontEnd{},
	golang.FrontEnd{},
	script.JavaScript,
	script.TypeScript,
}

// Default reads code whose language no file name gives: standard input, and the rows of data sets.
var Default lang.SnippetFrontEnd = java.FrontEnd{}

// Layouts returns the layout of each front end, in the order of All.
var Layouts = sync.OnceValue(func() sourcetree.Layouts {
	var layouts sourcetree.Layouts
	for _, frontEnd := range All {
		layouts = append(layouts, frontEnd.Layout())
	}
	return layouts
})

// For returns the front end of a path's extension, or else Default.
func For(path string) lang.FrontEnd {
	if i := Layouts().Index(path); i >= 0 {
		return All[i]
	}
	return Default
}

// RepairerFor returns the repairer of a source's language, or nil if it has none.
func RepairerFor(path string) lang.Repairer {
	if _, isJava := For(path).(java.FrontEnd); isJava && Supports(path) {
		return repairs.Repairer{}
	}
	return nil
}

// NameOf returns the name that JSON gives the language of a path.
func NameOf(path string) string {
	return strings.ToLower(Layouts()[slices.Index(All, For(path))].Language)
}

// Supports reports whether a path names a source that some front end reads.
func Supports(path string) bool { return Layouts().Index(path) >= 0 }

// Platforms returns the platforms of the front ends, each once.
func Platforms() []*lang.Platform {
	var platforms []*lang.Platform
	for _, frontEnd := range All {
		if !slices.Contains(platforms, frontEnd.Platform()) {
			platforms = append(platforms, frontEnd.Platform())
		}
	}
	return platforms
}

// NewFinder returns a finder of the sources of every language.
func NewFinder(options sourcetree.Options) (*sourcetree.Finder, error) {
	return sourcetree.NewFinder(Layouts(), options)
}
