// Command neuroflake predicts, confirms and tracks flaky tests.
package main

import (
	"os"

	"neuroflake/internal/front/cli"
)

func main() {
	os.Exit(cli.Main())
}
