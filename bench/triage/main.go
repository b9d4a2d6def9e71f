// Command benchmark measures triage on faults that it injects into small git
// projects, whose tests it runs with the real runners. It needs Linux.
//
//	benchmark generate FOLDER development|held-out
//	benchmark score    FOLDER development|held-out
//
// It runs the neuroflake on PATH.
package main

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

//go:embed testdata
var projectFiles embed.FS

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 3 || args[0] != "generate" && args[0] != "score" {
		return errors.New("usage: benchmark generate|score FOLDER development|held-out")
	}
	folder, err := filepath.Abs(args[1])
	if err != nil {
		return err
	}
	if args[0] == "score" {
		return score(os.Stdout, filepath.Join(folder, args[2]))
	}
	return generate(folder, args[2])
}
