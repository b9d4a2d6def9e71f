// Command hunt measures neuroflake hunt beside its peers, on Maven modules that already build.
//
//	hunt -out DIR [-tools plain,nondex,...] CHECKOUT[:MODULE]...   run the tools, and keep each one's result in DIR
//	hunt -out DIR -labels checkouts.csv                            print the figures
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	out := flag.String("out", "hunt-results", "the `folder` of results")
	names := flag.String("tools", strings.Join(toolNames, ","), "the `tools` to run")
	labels := flag.String("labels", "", "IDoFT's list of flaky tests, a CSV `file` with a test column")
	flag.Parse()
	if err := run(*out, strings.Split(*names, ","), *labels, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(out string, tools []string, labels string, modules []string) error {
	if len(modules) == 0 {
		return score(os.Stdout, out, labels)
	}
	out, err := filepath.Abs(out) // The tools run in each checkout.
	if err != nil {
		return err
	}
	for _, name := range modules {
		checkout, folder, _ := strings.Cut(name, ":")
		root, err := filepath.Abs(checkout)
		if err != nil {
			return err
		}
		m := module{root: root, folder: filepath.Clean(folder), results: filepath.Join(out, filepath.Base(root))}
		for _, tool := range tools {
			if !slices.Contains(toolNames, tool) {
				return fmt.Errorf("%q is not one of %v", tool, toolNames)
			}
			measured, err := m.measure(tool)
			if err != nil {
				fmt.Fprintf(os.Stderr, "%s, %s: %v\n", name, tool, err)
				continue
			}
			fmt.Fprintf(os.Stderr, "%s, %s: %d failed, %.1f s\n", name, tool, len(measured.Failed), measured.Seconds)
		}
	}
	return nil
}
