package app

import (
	"fmt"
	"io/fs"
	"os"

	"neuroflake/internal/lang/languages"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/project/gitrepo"
	"neuroflake/internal/track/quarantine"
)

// CheckOutputs refuses a file to write that is a folder, a source file, another output, or one of the inputs under any name.
// A command calls it before its work, as soon as it knows which files it reads.
func CheckOutputs(outputs, inputs []string) error {
	targets := map[string]bool{}
	for _, output := range outputs {
		target := gitrepo.RealPath(output)
		if targets[target] {
			return BadInput(fmt.Errorf("two outputs would go to %s", output))
		}
		targets[target] = true
		if existing, err := os.Stat(output); err == nil {
			if refusal := refuseToReplace(output, existing, inputs); refusal != nil {
				return BadInput(refusal)
			}
		}
	}
	return nil
}

func refuseToReplace(output string, existing fs.FileInfo, inputs []string) error {
	switch {
	case existing.IsDir():
		return fmt.Errorf("%s is a folder: name a file to write", output)
	case !existing.Mode().IsRegular():
		return nil
	case languages.Supports(output) || languages.Supports(gitrepo.RealPath(output)):
		return fmt.Errorf("%s is a source file: writing to it would destroy it", output)
	}
	for _, input := range inputs {
		if read, err := os.Stat(input); err == nil && os.SameFile(read, existing) {
			return fmt.Errorf("%s is an input: writing to it would destroy it", output)
		}
	}
	return nil
}

// ProjectFiles lists the files in which the project of the working folder keeps its records, whether or not a command reads them.
func ProjectFiles(history HistorySource) []string {
	files := []string{quarantine.DefaultPath(checkout.RootOf("."))}
	for _, source := range []HistorySource{{}, {Location: history.Location}} {
		path := source.Path(".")
		if path == "" {
			continue
		}
		// SQLite keeps the latest runs beside the database.
		for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
			files = append(files, path+suffix)
		}
	}
	return files
}
