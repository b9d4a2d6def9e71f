// Package settings fills the flags that a command line left out: first from
// NEUROFLAKE_* variables, then from .neuroflake.yaml.
package settings

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const (
	configFlag = "config"
	// exclusiveGroups is where cobra keeps the groups of MarkFlagsMutuallyExclusive.
	exclusiveGroups = "cobra_annotation_mutually_exclusive"
)

// Install adds --config to root, and makes every command under it take settings.
func Install(root *cobra.Command) {
	root.PersistentFlags().String(configFlag, "", "read settings from this `FILE`, not from the nearest "+fileName)
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error { return apply(cmd) }
}

func apply(cmd *cobra.Command) error {
	path := strings.Fields(cmd.CommandPath())[1:]
	if len(path) == 0 || slices.Contains([]string{"help", "version", "completion", cobra.ShellCompRequestCmd}, path[0]) {
		return nil // These must work while the settings are broken.
	}
	if err := fill(cmd.Flags(), func(flag *pflag.Flag) *setting { return fromEnvironment(path, flag) }); err != nil {
		return err
	}
	config, err := load(cmd.Flag(configFlag).Value.String(), cmd.Root())
	if err != nil || config == nil {
		return err
	}
	return fill(cmd.Flags(), func(flag *pflag.Flag) *setting { return config.lookup(path, flag) })
}

// setting is a flag's values, and where they were written.
type setting struct {
	values []string
	origin string
}

func fill(flags *pflag.FlagSet, lookup func(*pflag.Flag) *setting) error {
	var open []*pflag.Flag
	flags.VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed && flag.Name != "help" && !isOverruled(flags, flag) {
			open = append(open, flag)
		}
	})
	for _, flag := range open {
		found := lookup(flag)
		if found == nil {
			continue
		}
		if len(found.values) > 1 && !isList(flag) {
			return fmt.Errorf("%s: %s takes one value, not a list", found.origin, flag.Name)
		}
		for _, value := range found.values {
			if err := flags.Set(flag.Name, value); err != nil {
				return fmt.Errorf("%s: %w", found.origin, err)
			}
		}
	}
	return nil
}

// isOverruled reports whether a stronger source set a flag that excludes this one.
func isOverruled(flags *pflag.FlagSet, flag *pflag.Flag) bool {
	return slices.ContainsFunc(flag.Annotations[exclusiveGroups], func(group string) bool {
		return slices.ContainsFunc(strings.Fields(group), flags.Changed)
	})
}

func isList(flag *pflag.Flag) bool {
	_, ok := flag.Value.(pflag.SliceValue)
	return ok
}

// fromEnvironment tries the most specific name first: NEUROFLAKE_SCAN_FORMAT, then NEUROFLAKE_FORMAT.
// An empty variable counts as unset, because CI systems pass unset inputs that way.
func fromEnvironment(path []string, flag *pflag.Flag) *setting {
	for depth := len(path); depth >= 0; depth-- {
		words := slices.Concat([]string{"neuroflake"}, path[:depth], []string{flag.Name})
		name := strings.ToUpper(strings.ReplaceAll(strings.Join(words, "_"), "-", "_"))
		switch value := os.Getenv(name); {
		case strings.TrimSpace(value) == "":
		case isList(flag):
			return &setting{nonBlankLines(value), name}
		default:
			return &setting{[]string{value}, name}
		}
	}
	return nil
}

func nonBlankLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
