package scan

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"neuroflake/internal/base/textfile"
)

// maxDocumentBytes holds some 400,000 tests, at the usual kilobyte or so for each.
const maxDocumentBytes = 512 << 20

// ReadFile reads a document saved by `scan --format json`. Its errors name the file.
func ReadFile(path string) (*Document, error) {
	text, err := textfile.Read(path, maxDocumentBytes)
	if err != nil {
		return nil, err
	}
	document, err := parseDocument(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return document, nil
}

// Read is ReadFile for a stream.
func Read(r io.Reader) (*Document, error) {
	text, err := textfile.ReadFrom(r, maxDocumentBytes)
	if err != nil {
		return nil, err
	}
	return parseDocument(text)
}

func parseDocument(text []byte) (*Document, error) {
	const notAScan = "not the output of `neuroflake scan --format json`"
	var document Document
	// A wrong type does not stop decoding, so a newer schema is recognised whatever it changed.
	err := json.Unmarshal(text, &document)
	switch {
	case document.Schema > Schema:
		return nil, fmt.Errorf("has schema %d, and this release reads up to %d: upgrade neuroflake", document.Schema, Schema)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", notAScan, err)
	case document.Schema < 1:
		return nil, errors.New(notAScan + `: it has no "schema"`)
	case document.Tests == nil:
		return nil, errors.New(notAScan + `: it has no "tests"`)
	}
	for i := range document.Tests {
		if t := &document.Tests[i]; t.ID == "" || t.Risk < 0 || t.Risk > 1 {
			return nil, fmt.Errorf("test %d needs an id and a risk from 0 to 1", i+1)
		}
	}
	document.groupFindings()
	return &document, nil
}

// WriteJSON writes the document with one finding or test on each line. It encodes one
// at a time, since the whole text of a large scan is larger than the scan.
func (d *Document) WriteJSON(w io.Writer) error {
	head := *d
	head.Findings, head.Tests = nil, []Test{}
	head.Skipped, head.Warnings, head.Suppressions = orEmpty(d.Skipped), orEmpty(d.Warnings), orEmpty(d.Suppressions)
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(&head); err != nil {
		return err
	}
	out := bufio.NewWriter(w)                                                       // It keeps its first error for Flush.
	_, _ = out.Write(bytes.TrimSuffix(text.Bytes(), []byte(`"tests": []`+"\n}\n"))) // That is the last field.
	encoder.SetIndent("", "")
	writeList := func(name string, length int, item func(i int) any, ending string) error {
		fmt.Fprintf(out, "%q: [", name)
		for i := range length {
			text.Reset()
			if err := encoder.Encode(item(i)); err != nil {
				return err
			}
			separator := ","
			if i == length-1 {
				separator = "\n  "
			}
			fmt.Fprintf(out, "\n    %s%s", bytes.TrimSuffix(text.Bytes(), []byte("\n")), separator)
		}
		_, err := out.WriteString(ending)
		return err
	}
	if d.ListsFindings() {
		if err := writeList("findings", len(d.Findings), func(i int) any { return &d.Findings[i] }, "],\n  "); err != nil {
			return err
		}
	}
	err := writeList("tests", len(d.Tests), func(i int) any {
		test := d.Tests[i]
		test.Evidence = orEmpty(test.Evidence)
		return &test
	}, "]\n}\n")
	return cmp.Or(err, out.Flush())
}

// orEmpty makes a nil list encode as [] and not as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
