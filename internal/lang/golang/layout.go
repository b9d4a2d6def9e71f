package golang

import (
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"strings"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/project/sourcetree"
)

// The package clause follows the licence and the package's documentation, nearly always within this many bytes.
const maxHeaderBytes = 16 << 10

// Layout follows the go command, which builds nothing in testdata or under a name that begins with a dot or an underscore.
func (FrontEnd) Layout() sourcetree.Layout {
	return sourcetree.Layout{Language: "Go", Extensions: []string{".go"}, LeaveOut: whyNoPackage, LeaveOutFile: whyNotSource}
}

const ignoredByGo = "ignored by the go command"

func isIgnoredName(path string) bool { return strings.ContainsAny(filepath.Base(path)[:1], "._") }

func whyNoPackage(dir string) string {
	switch name := filepath.Base(dir); {
	case name == "vendor":
		return "vendored"
	case name == "testdata", isIgnoredName(name):
		return ignoredByGo
	}
	return ""
}

func whyNotSource(path string) string {
	if isIgnoredName(path) {
		return ignoredByGo
	}
	file, err := os.Open(path)
	if err != nil {
		return "" // Reading it reports that.
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, maxHeaderBytes))
	head, _ = textfile.Encoding{}.Decode(head)
	header, _ := parser.ParseFile(token.NewFileSet(), "", head, parser.PackageClauseOnly|parser.ParseComments)
	if ast.IsGenerated(header) {
		return "generated"
	}
	for _, group := range header.Comments {
		for _, comment := range group.List {
			if needs, err := constraint.Parse(comment.Text); err == nil && needs.String() == "ignore" {
				return ignoredByGo
			}
		}
	}
	return ""
}
