// Package golang is the Go front end. It writes Go's statements as the calls that library.csv describes,
// and finds the tests, examples and fuzz targets that go test runs.
package golang

import (
	_ "embed"
	"sync"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/lang"
)

// FrontEnd implements lang.FrontEnd.
type FrontEnd struct{}

//go:embed library.csv
var libraryRows []byte

var platform = &lang.Platform{
	Library: sync.OnceValue(func() *library.Table {
		table, err := library.Parse("library.csv", libraryRows)
		if err != nil {
			panic(err) // The table is compiled in, and every test of this package reads it.
		}
		return table
	}),
	Locate: locate,
	Words: map[string]string{
		"waiting":     "millisecond second deadline ticker timer",
		"network":     "dial listen conn httptest grpc tcp udp addr",
		"futures":     "chan select",
		"threads":     "go goroutine errgroup",
		"locks":       "waitgroup rwmutex",
		"clocks":      "since unix",
		"collections": "marshal",
		"persistence": "setenv chdir",
	},
}

// Platform returns the Go runtime.
func (FrontEnd) Platform() *lang.Platform { return platform }

// TestID returns import/path#TestName.
func (FrontEnd) TestID(test *ir.Test) string { return test.ID }

// Header is empty, as nothing stands before the name of a Go test.
func (FrontEnd) Header(string) lang.Header { return lang.Header{} }
