// Package perturbtree writes perturbed copies of source files.
package perturbtree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"neuroflake/augment"
	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/project/sourcetree"
)

// Report says what a form did to some files.
type Report struct {
	Schema  int       `json:"schema"`
	Form    string    `json:"form"`
	Seed    uint64    `json:"seed"`
	Files   []File    `json:"files"`
	Skipped []Skipped `json:"skipped"`

	options  augment.Options
	encoding textfile.Encoding
}

// File is one perturbed source. It has an Output, or else its Source.
type File struct {
	File    string `json:"file"`
	Changed bool   `json:"changed"`
	// ErrorLine is the line of a syntax error. Methods with one are left as they are.
	ErrorLine int    `json:"error_line,omitempty"`
	Output    string `json:"output,omitempty"`
	Source    string `json:"source,omitempty"`
}

// Skipped is a file or folder that was not copied.
type Skipped struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// NewReport starts an empty report for a form. The sources are in the given encoding, and their copies in UTF-8.
func NewReport(form string, options augment.Options, encoding textfile.Encoding) *Report {
	return &Report{Schema: 1, Form: form, Seed: options.Seed, Files: []File{}, Skipped: []Skipped{}, options: options, encoding: encoding}
}

// Add perturbs one source and keeps the result in the report.
func (r *Report) Add(name string, source []byte) error {
	text, err := r.encoding.Decode(source)
	if err != nil {
		return err
	}
	if textfile.LostBytes(source, text) {
		return fmt.Errorf("it is not %s, and a copy would lose characters; name its encoding with --encoding", r.encoding)
	}
	parsed, err := augment.Parse(text)
	if err != nil {
		return err
	}
	result, err := parsed.Apply(r.Form, r.options)
	if err != nil {
		return err
	}
	r.Files = append(r.Files, File{File: name, Changed: result.Changed, ErrorLine: parsed.ErrorLine(), Source: string(result.Source)})
	return nil
}

// Plan pairs the source files under some paths with their places in an output folder.
type Plan struct {
	sources, outputs []string
	omitted          []sourcetree.Omission
}

// NewPlan keeps the files' places below the folder that holds all the paths. It refuses to overwrite a source.
func NewPlan(ctx context.Context, paths []string, out string) (*Plan, error) {
	finder, err := languages.NewFinder(sourcetree.Options{})
	if err != nil {
		return nil, err
	}
	plan := &Plan{}
	if plan.sources, plan.omitted, err = finder.Find(ctx, paths...); err != nil {
		return nil, err
	}
	if len(plan.sources) == 0 {
		return nil, fmt.Errorf("no %s files in %s", languages.Layouts().Names(), paths[0])
	}
	root, inputs := commonFolder(paths), map[string]bool{}
	for _, source := range plan.sources {
		inputs[resolved(source)] = true
	}
	for _, source := range plan.sources {
		relative, err := filepath.Rel(root, absolute(source))
		if err != nil {
			return nil, err
		}
		output := filepath.Join(out, relative)
		if inputs[resolved(output)] {
			return nil, fmt.Errorf("%s is an input and would be overwritten: choose an output folder outside the inputs", output)
		}
		plan.outputs = append(plan.outputs, output)
	}
	return plan, nil
}

// Write carries out a plan. A file that cannot be read is skipped; one that cannot be written is an error.
func (r *Report) Write(ctx context.Context, plan *Plan) error {
	for _, omission := range plan.omitted {
		r.Skipped = append(r.Skipped, Skipped{omission.Path, omission.Reason})
	}
	for i, path := range plan.sources {
		if err := ctx.Err(); err != nil {
			return err
		}
		source, err := textfile.ReadRaw(path, lang.MaxSourceBytes)
		if err == nil {
			err = r.Add(path, source)
		}
		if err != nil {
			r.Skipped = append(r.Skipped, Skipped{path, sourcetree.Cause(err)})
			continue
		}
		file := &r.Files[len(r.Files)-1]
		if err := atomicfile.WriteBytes(plan.outputs[i], []byte(file.Source)); err != nil {
			return err
		}
		file.Output, file.Source = filepath.ToSlash(plan.outputs[i]), ""
	}
	return nil
}

func commonFolder(paths []string) string {
	root := absolute(paths[0])
	if info, err := os.Stat(root); err == nil && !info.IsDir() {
		root = filepath.Dir(root)
	}
	for _, path := range paths[1:] {
		for !holds(root, absolute(path)) && root != filepath.Dir(root) {
			root = filepath.Dir(root)
		}
	}
	return root
}

func holds(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(absolute(path)); err == nil {
		return target
	}
	return absolute(path)
}
