package java

import (
	_ "embed"
	"sync"

	"neuroflake/internal/analysis/library"
)

//go:embed library.csv
var libraryRows []byte

// builtinLibrary returns the table of the JDK and common libraries.
var builtinLibrary = sync.OnceValue(func() *library.Table {
	table, err := library.Parse("library.csv", libraryRows)
	if err != nil {
		panic(err) // The table is compiled in, and every test of a rule reads it.
	}
	return table
})
