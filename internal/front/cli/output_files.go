package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"neuroflake/internal/base/atomicfile"
)

// formatEndings lists the ends of file names that stand for each format. An earlier row wins, unless --format names a later one.
var formatEndings = []struct{ format, ending string }{
	{"sarif", ".sarif"}, {"sarif", ".sarif.json"},
	{"text", ".txt"},
	{"json", ".json"}, {"gitlab", ".json"},
	{"jsonl", ".jsonl"},
	{"markdown", ".md"},
	{"junit", ".xml"},
	{"csv", ".csv"},
	{"diff", ".diff"}, {"diff", ".patch"},
	{"html", ".html"}, {"html", ".htm"},
}

var errUnknownFormat = errors.New("cannot tell the format of output")

// outputFile is a file to write, and the name of its format.
type outputFile struct{ format, path string }

// parseOutput reads "FORMAT=FILE" or "FILE", for a command that has --format.
// A bare file gets the format of its extension, or else the one that --format was given.
func parseOutput(cmd *cobra.Command, text string) (outputFile, error) {
	if named, isNamed := namedOutput(cmd, text); isNamed {
		if named.path == "" {
			return outputFile{}, badInput(fmt.Errorf("output %q names no file", text))
		}
		return named, nil
	}
	if isStdout(text) {
		return outputFile{cmd.Flags().Lookup("format").Value.String(), text}, nil
	}
	formats := formatsOf(cmd)
	var fitting []string
	for _, row := range formatEndings {
		if slices.Contains(formats, row.format) && strings.HasSuffix(strings.ToLower(text), row.ending) {
			fitting = append(fitting, row.format)
		}
	}
	switch given := givenFileFormat(cmd); {
	case given != "" && (fitting == nil || slices.Contains(fitting, given)):
		return outputFile{given, text}, nil
	case fitting != nil:
		return outputFile{fitting[0], text}, nil
	}
	example := formats[min(2, len(formats)-1)]
	return outputFile{}, badInput(fmt.Errorf("%w %q: write FORMAT=FILE, as in %s=%s", errUnknownFormat, text, example, text))
}

// namedOutput reads "FORMAT=FILE".
func namedOutput(cmd *cobra.Command, text string) (file outputFile, isNamed bool) {
	file.format, file.path, isNamed = strings.Cut(text, "=")
	return file, isNamed && slices.Contains(formatsOf(cmd), file.format)
}

func formatsOf(cmd *cobra.Command) []string {
	if flag := cmd.Flags().Lookup("format"); flag != nil {
		if formats, isChoice := flag.Value.(*choice); isChoice {
			return formats.allowed
		}
	}
	return nil
}

func isStdout(path string) bool {
	descriptor, _ := atomicfile.Descriptor(path)
	return path == "-" || descriptor == 1
}

// givenFileFormat returns --format if the user set it. GitHub reads annotations from stdout alone, so they are never meant for a file.
func givenFileFormat(cmd *cobra.Command) string {
	if flag := cmd.Flags().Lookup("format"); flag.Changed && flag.Value.String() != "github" {
		return flag.Value.String()
	}
	return ""
}

// outputFlags are --format and a repeatable --output.
type outputFlags struct {
	format *string
	names  []string
	// keepsStdout prints --format on stdout even when a file has that format too. Otherwise stdout then gets text.
	keepsStdout bool

	// prepare fills these.
	stdout string
	files  []outputFile
}

// addOutputFlags offers text, json and any further formats.
func addOutputFlags(cmd *cobra.Command, more ...string) *outputFlags {
	f := &outputFlags{format: formatFlag(cmd, more...)}
	cmd.Flags().StringArrayVarP(&f.names, "output", "o", nil, "write a report to a `FILE`, in the format of its extension or as FORMAT=FILE (repeatable)")
	return f
}

// prepare reads the flags. Call it first, so that a mistake is reported before long work.
func (f *outputFlags) prepare(cmd *cobra.Command) error {
	f.stdout = *f.format
	var askedOfStdout string
	for _, name := range f.names {
		file, err := parseOutput(cmd, name)
		if err != nil {
			return err
		}
		if isStdout(file.path) {
			if askedOfStdout != "" {
				return badInput(errors.New("two outputs would go to stdout"))
			}
			askedOfStdout = file.format
			continue
		}
		if !f.keepsStdout && file.path == name && file.format == givenFileFormat(cmd) {
			f.stdout = "text"
		}
		f.files = append(f.files, file)
	}
	f.stdout = cmp.Or(askedOfStdout, f.stdout)
	return nil
}

// paths lists the files to write, for app.CheckOutputs.
func (f *outputFlags) paths() []string {
	var paths []string
	for _, file := range f.files {
		paths = append(paths, file.path)
	}
	return paths
}

// write renders a result into each file, and then onto stdout. One that fails does not cost the others.
func (f *outputFlags) write(cmd *cobra.Command, render func(w io.Writer, format string) error) error {
	var failures []error
	for _, file := range f.files {
		failures = append(failures, atomicfile.Write(file.path, func(w io.Writer) error { return render(w, file.format) }))
	}
	return errors.Join(append(failures, render(cmd.OutOrStdout(), f.stdout))...)
}

// writeSummary is write for a command with ciformat's formats. Annotations on stdout come with a job summary.
func (f *outputFlags) writeSummary(cmd *cobra.Command, document any, render func(w io.Writer, format string) error) error {
	err := f.write(cmd, func(w io.Writer, format string) error {
		if format == "json" {
			return writeJSON(w, document)
		}
		return render(w, format)
	})
	if f.stdout == "github" {
		err = errors.Join(err, appendJobSummary(func(w io.Writer) error { return render(w, "markdown") }))
	}
	return err
}

// appendJobSummary adds Markdown to the summary of a GitHub job, if this is one.
func appendJobSummary(write func(io.Writer) error) error {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return fmt.Errorf("job summary: %w", err)
	}
	return errors.Join(write(file), file.Close())
}
