package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/lang/languages"
)

// sourceFlags choose what scan and explain read.
type sourceFlags struct{ app.Sources }

func addSourceFlags(cmd *cobra.Command) *sourceFlags {
	f, flags := &sourceFlags{}, cmd.Flags()
	flags.StringArrayVar(&f.Context, "context", nil, "also read this `PATH`, to follow calls into it, without reporting its tests (repeatable)")
	flags.StringArrayVar(&f.Exclude, "exclude", nil, "leave out what matches this .gitignore-style `PATTERN` (repeatable)")
	flags.BoolVar(&f.NoIgnore, "no-ignore", false, "also read ignored files, build output, and vendored and resource folders")
	flags.StringSliceVar(&f.Languages, "language", nil, "report only the tests in these `LANGUAGES`, such as java,go; one alone is also that of stdin (default: all)")
	_ = cmd.RegisterFlagCompletionFunc("language", cobra.FixedCompletions(languages.Names(), cobra.ShellCompDirectiveNoFileComp))
	addEncodingFlag(cmd, &f.Encoding)
	flags.StringVar(&f.StdinName, "stdin-name", "stdin", "the `PATH` under which stdin is reported; its extension gives the language")
	_ = cmd.MarkFlagFilename("context") // This fails only for a missing flag.
	return f
}

func addEncodingFlag(cmd *cobra.Command, name *string) {
	cmd.Flags().StringVar(name, "encoding", "", "the `NAME` of the sources' encoding, such as ISO-8859-1 or Shift_JIS (default: UTF-8)")
}

// sources tells paths from stdin. Only "-" means stdin: CI systems leave pipes open there, and a scan must not wait for them.
func (f *sourceFlags) sources(cmd *cobra.Command, args []string) app.Sources {
	sources := f.Sources
	sources.Paths = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-" })
	if len(args) == 0 {
		sources.Paths = []string{"."}
	}
	if slices.Contains(args, "-") {
		sources.Stdin = cmd.InOrStdin()
	}
	return sources
}

// scannerFlags choose how scan, explain and serve score tests.
type scannerFlags struct {
	app.ScannerOptions
	encoder *encoderFlags
}

func addScannerFlags(cmd *cobra.Command) *scannerFlags {
	f, flags := &scannerFlags{encoder: addEncoderFlags(cmd)}, cmd.Flags()
	flags.StringVar(&f.Model, "model", app.SymbolicModel, "symbolic, fused, tuned, or a `FILE` made by train")
	flags.StringVar(&f.Library, "library", "", "a `FILE` that adds to the table of library behaviour")
	flags.IntVarP(&f.Jobs, "jobs", "j", 0, "files or tests to work on at once (default: one for each core)")
	_ = cmd.MarkFlagFilename("library") // These fail only for a missing flag.
	_ = cmd.RegisterFlagCompletionFunc("model", cobra.FixedCompletions(app.BuiltInModels(), cobra.ShellCompDirectiveDefault))
	return f
}

func (f *scannerFlags) addBudget(cmd *cobra.Command) {
	cmd.Flags().DurationVar(&f.Budget, "budget", 0, "time for a fused model's encoder, which takes the riskiest tests first (default: no limit)")
}

func (f *scannerFlags) options(cmd *cobra.Command) app.ScannerOptions {
	options := f.ScannerOptions
	options.Encoder = f.encoder.options(cmd)
	return options
}
