// Package scanreport writes a scan for people and for CI systems.
package scanreport

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"neuroflake/internal/predict/scan"
)

// The values of Report.Top that are no number of tests.
const (
	ShortView   = 0
	AllFindings = -1
)

// Report is a document with what its formats need to know about their surroundings.
// It is not safe for concurrent use.
type Report struct {
	*scan.Document
	View
	Locator *scan.Locator
	// Top is the number of tests that the text and Markdown formats list: ShortView, AllFindings, or any other.
	Top int
	// Hint, if set, closes a text report that lists a test.
	Hint func(*scan.Test) string
}

// Format is one way to write a Report.
type Format struct {
	Name      string
	Extension string
	Write     func(*Report, io.Writer) error
}

// Formats lists the formats, the default first.
func Formats() []Format {
	return []Format{
		{"text", ".txt", (*Report).writeText},
		{"json", ".json", func(r *Report, w io.Writer) error { return r.WriteJSON(w) }},
		{"sarif", ".sarif", (*Report).writeSARIF},
		{"github", "", (*Report).writeAnnotations},
		{"gitlab", ".json", (*Report).writeCodeQuality},
		{"markdown", ".md", (*Report).WriteMarkdown},
		{"csv", ".csv", (*Report).writeCSV},
		{"html", ".html", (*Report).writeHTML},
	}
}

// FormatNamed finds a format by its name.
func FormatNamed(name string) (Format, bool) {
	for _, format := range Formats() {
		if format.Name == name {
			return format, true
		}
	}
	return Format{}, false
}

// Output is a file to write.
type Output struct {
	Format Format
	Path   string
}

// ParseOutput reads "FORMAT=FILE" or "FILE". A bare file takes the preferred
// format, if there is one, unless its extension belongs to another.
func ParseOutput(text, preferred string) (Output, error) {
	name, path, _ := strings.Cut(text, "=")
	if format, named := FormatNamed(name); named && name != text {
		if path == "" {
			return Output{}, fmt.Errorf("output %q names no file", text)
		}
		return Output{format, path}, nil
	}
	byExtension, known := formatOfFile(text)
	if format, ok := FormatNamed(preferred); ok && (!known || strings.EqualFold(filepath.Ext(text), format.Extension)) {
		return Output{format, text}, nil
	}
	if !known {
		return Output{}, fmt.Errorf("cannot tell the format of output %q: write FORMAT=FILE, as in sarif=%s", text, text)
	}
	return Output{byExtension, text}, nil
}

func formatOfFile(path string) (Format, bool) {
	path = strings.ToLower(path)
	if strings.HasSuffix(path, ".sarif.json") {
		return FormatNamed("sarif")
	}
	for _, format := range Formats() {
		if format.Extension != "" && strings.HasSuffix(path, format.Extension) {
			return format, true
		}
	}
	return Format{}, false
}
