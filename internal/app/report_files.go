package app

import (
	"strings"

	"neuroflake/internal/track/testreport"
)

// warnOfIgnoredFiles names the first few files that were found among the reports, and are none.
func warnOfIgnoredFiles(warn Warn, files *testreport.Files) {
	const named = 3
	if n := len(files.Ignored); n > 0 {
		warn.Printf("files passed over, for they are no test reports: %d, such as %s", n, strings.Join(files.Ignored[:min(n, named)], ", "))
	}
}
