package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagAliases maps other spellings to the one name that a flag has in every command.
var flagAliases = map[string]string{"out": "output", "report": "output", "limit": "top"}

// acceptAliases lets each command take the aliases of its flags, unless it has a flag of that very name.
// They work on the command line only.
func acceptAliases(cmd *cobra.Command) {
	own := map[string]string{}
	for alias, name := range flagAliases {
		if cmd.Flags().Lookup(alias) == nil && cmd.Flags().Lookup(name) != nil {
			own[alias] = name
		}
	}
	// Elsewhere a report is what a test runner wrote, and must not be taken for a file to overwrite.
	if cmd.Name() != "eval" {
		delete(own, "report")
	}
	cmd.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if canonical, isAlias := own[name]; isAlias {
			name = canonical
		}
		return pflag.NormalizedName(name)
	})
	for _, sub := range cmd.Commands() {
		acceptAliases(sub)
	}
}
