package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"neuroflake/augment"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/lang"
	"neuroflake/internal/predict/perturbtree"
)

// AugmentOptions are the options of Augment.
type AugmentOptions struct {
	augment.Options
	// Form is a form's name, or several joined by +.
	Form string
	// Paths are files and folders, or "-" for Stdin.
	Paths []string
	Stdin io.Reader
	// Encoding names that of the sources; the default is UTF-8.
	Encoding string
	// Out is the folder for the copies. Without it, the one source is returned in the report.
	Out  string
	Warn Warn
}

// AugmentResult is the result of Augment.
type AugmentResult struct {
	Report *perturbtree.Report
	// Changed counts the files that the form changed.
	Changed int
}

// Augment perturbs source without changing what it does.
func Augment(ctx context.Context, options AugmentOptions) (*AugmentResult, error) {
	form, err := lookUpForm(options.Form)
	if err != nil {
		return nil, err
	}
	encoding, err := textfile.ParseEncoding(options.Encoding)
	if err != nil {
		return nil, BadInput(err)
	}
	report := perturbtree.NewReport(options.Form, options.Options, encoding)
	switch {
	case len(options.Paths) == 0:
		err = BadInput(errors.New("name a source file, a folder, or - for standard input"))
	case options.Out != "":
		err = options.copyTree(ctx, report)
	default:
		err = BadInput(options.perturbOne(report))
	}
	if err != nil {
		return nil, err
	}
	if !form.Compiles {
		options.Warn.Printf("the output of %s does not compile", form.Name)
	}
	changed := options.warnOfUnchanged(report)
	if len(report.Files) == 0 {
		return nil, BadInput(errors.New("no file could be read"))
	}
	return &AugmentResult{report, changed}, nil
}

func lookUpForm(name string) (augment.Form, error) {
	form, err := augment.Lookup(name)
	if err != nil {
		err = BadInput(fmt.Errorf("%w: `neuroflake augment --list` shows the forms", err))
	}
	return form, err
}

func (o AugmentOptions) copyTree(ctx context.Context, report *perturbtree.Report) error {
	if slices.Contains(o.Paths, "-") {
		return BadInput(errors.New("standard input is printed, and cannot go with --output"))
	}
	plan, err := perturbtree.NewPlan(ctx, o.Paths, o.Out)
	if err != nil {
		return BadInput(err)
	}
	return report.Write(ctx, plan)
}

func (o AugmentOptions) perturbOne(report *perturbtree.Report) error {
	path := o.Paths[0]
	info, err := os.Stat(path)
	if len(o.Paths) > 1 || err == nil && info.IsDir() {
		return errors.New("a folder, or more than one file, needs --output")
	}
	var source []byte
	if path == "-" {
		source, err = textfile.ReadBytes(o.Stdin, lang.MaxSourceBytes)
	} else {
		source, err = textfile.ReadRaw(path, lang.MaxSourceBytes)
	}
	if err != nil {
		return err
	}
	if err := report.Add(path, source); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// warnOfUnchanged names what was left alone, and returns the number of changed files.
func (o AugmentOptions) warnOfUnchanged(report *perturbtree.Report) (changed int) {
	for _, skipped := range report.Skipped {
		o.Warn.Printf("%s: skipped: %s", skipped.File, skipped.Reason)
	}
	for _, file := range report.Files {
		if file.ErrorLine > 0 {
			o.Warn.Printf("%s:%d: syntax error; a method with one is left as it is", file.File, file.ErrorLine)
		}
		if file.Changed {
			changed++
		}
	}
	if changed == 0 && len(report.Files) > 0 {
		o.Warn.Printf("%s found nothing to change", report.Form)
	}
	return changed
}
