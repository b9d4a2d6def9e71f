// Command fix measures neuroflake fix, on Maven modules for which bench/hunt has left its results in DIR.
//
//	fix -out DIR CHECKOUT[:MODULE]...   repair each module's flakes, audit the patches, and keep the results in DIR
//	fix -out DIR -aside NAME,...        print the figures, with those of some checkouts apart
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	out := flag.String("out", "hunt-results", "the `folder` of results")
	aside := flag.String("aside", "", "the `names` of the checkouts that were set aside")
	flag.Parse()
	if err := run(*out, strings.Split(*aside, ","), flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(out string, aside, modules []string) error {
	if len(modules) == 0 {
		return score(os.Stdout, out, aside)
	}
	out, err := filepath.Abs(out)
	if err != nil {
		return err
	}
	for _, name := range modules {
		checkout, folder, _ := strings.Cut(name, ":")
		m := module{root: checkout, folder: filepath.Clean(folder), results: filepath.Join(out, filepath.Base(checkout))}
		if err := m.measure(); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
		}
	}
	return nil
}
