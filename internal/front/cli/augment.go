package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"neuroflake/augment"
	"neuroflake/features"
	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/lang/java/javasyntax"
	"neuroflake/internal/predict/perturbtree"
)

type augmentFlags struct {
	form, out     string
	list          bool
	options       augment.Options
	label, format *string
}

func newAugmentCommand() *cobra.Command {
	var f augmentFlags
	cmd := &cobra.Command{
		Use:   "augment PATH...",
		Short: "Perturb Java source without changing what it does",
		Long: "Perturb the methods of Java files, or bare methods, without changing what they do.\n" +
			"One file, or - for standard input, is printed. With --output, files and folders are copied.",
		Example: "  neuroflake augment --list\n" +
			"  neuroflake augment --form rename+opaque-predicate --seed 7 CacheTest.java\n" +
			"  neuroflake augment --form all-removable --output perturbed src/test/java",
		RunE: f.run,
	}
	cmd.Flags().StringVar(&f.form, "form", "rename+dead-code", "the `FORM`, or several joined by +")
	cmd.Flags().BoolVar(&f.list, "list", false, "list the forms")
	cmd.Flags().Uint64Var(&f.options.Seed, "seed", 1, "seed of the random choices")
	cmd.Flags().StringVar(&f.options.Method, "method", "", "change only the methods of this `NAME`")
	cmd.Flags().StringVarP(&f.out, "output", "o", "", "`FOLDER` for the perturbed copies")
	labels := []string{string(features.NonFlaky)}
	for _, cause := range features.Causes() {
		labels = append(labels, string(cause))
	}
	f.label = choiceFlag(cmd, "label", "the code's class, which decoys will not suggest", labels...)
	f.format = formatFlag(cmd)
	_ = cmd.MarkFlagDirname("output")
	_ = cmd.RegisterFlagCompletionFunc("form", completeForms)
	return cmd
}

func completeForms(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	var names []string
	for _, form := range augment.Forms() {
		names = append(names, form.Name+"\t"+form.Summary)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func lookUpForm(name string) (augment.Form, error) {
	form, err := augment.Lookup(name)
	if err != nil {
		err = badInput(fmt.Errorf("%w: `neuroflake augment --list` shows the forms", err))
	}
	return form, err
}

func (f *augmentFlags) run(cmd *cobra.Command, paths []string) error {
	if f.list {
		return listForms(cmd.OutOrStdout(), *f.format)
	}
	form, err := lookUpForm(f.form)
	if err != nil {
		return err
	}
	f.options.Label = features.Class(*f.label)
	report := perturbtree.NewReport(f.form, f.options)
	if err := f.perturb(cmd, report, paths); err != nil {
		return err
	}
	if !form.Compiles {
		warn(cmd, "javac refuses the output of %s", form.Name)
	}
	changed := warnAboutPerturbed(cmd, report)
	switch {
	case len(report.Files) == 0:
		return badInput(errors.New("no file could be read"))
	case *f.format == "json":
		return writeJSON(cmd.OutOrStdout(), report)
	case f.out != "":
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote to %s: %d changed, %d unchanged.\n", plaintext.Line(f.out), changed, len(report.Files)-changed)
	case isTerminal(cmd.OutOrStdout()):
		_, err = io.WriteString(cmd.OutOrStdout(), plaintext.Lines(report.Files[0].Source))
	default:
		_, err = io.WriteString(cmd.OutOrStdout(), report.Files[0].Source)
	}
	return err
}

func (f *augmentFlags) perturb(cmd *cobra.Command, report *perturbtree.Report, paths []string) error {
	switch {
	case len(paths) == 0:
		return badInput(errors.New("name a Java file, a folder, or - for standard input"))
	case f.out != "" && slices.Contains(paths, "-"):
		return badInput(errors.New("standard input is printed, and cannot go with --output"))
	case f.out != "":
		plan, err := perturbtree.NewPlan(cmd.Context(), paths, f.out)
		if err != nil {
			return badInput(err)
		}
		return report.Write(cmd.Context(), plan)
	}
	if info, err := os.Stat(paths[0]); len(paths) > 1 || err == nil && info.IsDir() {
		return badInput(errors.New("a folder, or more than one file, needs --output"))
	}
	read := func() ([]byte, error) { return textfile.Read(paths[0], javasyntax.MaxBytes) }
	if paths[0] == "-" {
		read = func() ([]byte, error) { return textfile.ReadFrom(cmd.InOrStdin(), javasyntax.MaxBytes) }
	}
	source, err := read()
	if err != nil {
		return badInput(err)
	}
	if err := report.Add(paths[0], source); err != nil {
		return badInput(fmt.Errorf("%s: %w", paths[0], err))
	}
	return nil
}

// warnAboutPerturbed names what was left alone, and returns the number of changed files.
func warnAboutPerturbed(cmd *cobra.Command, report *perturbtree.Report) (changed int) {
	for _, skipped := range report.Skipped {
		warn(cmd, "%s: skipped: %s", skipped.File, skipped.Reason)
	}
	for _, file := range report.Files {
		if file.ErrorLine > 0 {
			warn(cmd, "%s:%d: syntax error; a method with one is left as it is", file.File, file.ErrorLine)
		}
		if file.Changed {
			changed++
		}
	}
	if changed == 0 && len(report.Files) > 0 {
		warn(cmd, "%s found nothing to change", report.Form)
	}
	return changed
}

type formsDocument struct {
	Schema int            `json:"schema"`
	Forms  []augment.Form `json:"forms"`
}

func listForms(w io.Writer, format string) error {
	if format == "json" {
		return writeJSON(w, formsDocument{1, augment.Forms()})
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FORM\tGROUP\tCHANGE")
	for _, form := range augment.Forms() {
		fmt.Fprintf(table, "%s\t%s\t%s\n", form.Name, form.Group, form.Summary)
	}
	return table.Flush()
}
