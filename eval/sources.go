package eval

import (
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/lang"
)

// sourceReader returns a function that gives the text of a tree's file. All later steps so work on UTF-8.
func (o Options) sourceReader() (func(path string) ([]byte, error), error) {
	encoding, err := textfile.ParseEncoding(o.Encoding)
	return func(path string) ([]byte, error) { return encoding.Read(path, lang.MaxSourceBytes) }, err
}
