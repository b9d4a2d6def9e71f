package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"neuroflake/augment"
	"neuroflake/features"
	"neuroflake/internal/app"
	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/render/stressreport"
)

type augmentFlags struct {
	options       app.AugmentOptions
	list          bool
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
	cmd.Flags().StringVar(&f.options.Form, "form", "rename+dead-code", "the `FORM`, or several joined by +")
	cmd.Flags().BoolVar(&f.list, "list", false, "list the forms")
	cmd.Flags().Uint64Var(&f.options.Seed, "seed", 1, "seed of the random choices")
	cmd.Flags().StringVar(&f.options.Method, "method", "", "change only the methods of this `NAME`")
	cmd.Flags().StringVarP(&f.options.Out, "output", "o", "", "`FOLDER` for the perturbed copies")
	addEncodingFlag(cmd, &f.options.Encoding)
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

func (f *augmentFlags) run(cmd *cobra.Command, paths []string) error {
	out := cmd.OutOrStdout()
	if f.list {
		return writeTextOrJSON(cmd, *f.format, &stressreport.Forms{Schema: 1, Forms: augment.Forms()})
	}
	f.options.Paths, f.options.Stdin, f.options.Label, f.options.Warn = paths, cmd.InOrStdin(), features.Class(*f.label), warnings(cmd)
	result, err := app.Augment(cmd.Context(), f.options)
	if err != nil {
		return err
	}
	switch files := result.Report.Files; {
	case *f.format == "json":
		return writeJSON(out, result.Report)
	case f.options.Out != "":
		_, err = fmt.Fprintf(out, "Wrote to %s: %d changed, %d unchanged.\n", plaintext.Line(f.options.Out), result.Changed, len(files)-result.Changed)
	case isTerminal(out):
		_, err = io.WriteString(out, plaintext.Lines(files[0].Source))
	default:
		_, err = io.WriteString(out, files[0].Source)
	}
	return err
}
