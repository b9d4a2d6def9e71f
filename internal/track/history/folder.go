package history

import (
	"os"
	"path/filepath"

	"neuroflake/internal/base/atomicfile"
)

// StateFolder lies at the top of a checkout, and holds its history and its spool.
const StateFolder = ".neuroflake"

// MakeFolder makes the folder of a history's file, and keeps what a StateFolder holds out of git.
func MakeFolder(folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	ignore := filepath.Join(folder, ".gitignore")
	if _, err := os.Stat(ignore); err != nil && filepath.Base(folder) == StateFolder {
		// This is a courtesy only, so it may fail.
		_ = atomicfile.WriteBytes(ignore, []byte(".gitignore\nhistory.db*\n"))
	}
	return nil
}
