package runner

import (
	"context"
	"strings"

	"neuroflake/internal/execute/proc"
)

// OtherLocales returns the locales that experiments try: Turkish changes the
// case of the letter i, and German the separators of numbers and dates.
func OtherLocales() []string { return []string{"tr_TR", "de_DE"} }

// HasLocales reports whether the C library has OtherLocales. A program that
// asks it for a missing one would fail for a reason that is not its own.
func HasLocales(ctx context.Context, host *proc.Host) bool {
	exit, err := host.Run(ctx, proc.Command{Args: []string{"locale", "-a"}})
	if err != nil {
		return false
	}
	installed := strings.ToLower(strings.ReplaceAll(exit.Tail(1<<20), "-", ""))
	for _, locale := range OtherLocales() {
		if !strings.Contains(installed, strings.ToLower(locale)+".utf8") {
			return false
		}
	}
	return true
}
