package app

import (
	"fmt"
	"io/fs"
	"os"
)

// CheckOutputs refuses a file to write that is a folder, or is one of the inputs under any name.
// A command calls it before its work, as soon as it knows which files it reads.
func CheckOutputs(outputs, inputs []string) error {
	existing := map[string]fs.FileInfo{}
	for _, output := range outputs {
		info, err := os.Stat(output)
		switch {
		case err != nil:
		case info.IsDir():
			return BadInput(fmt.Errorf("%s is a folder: name a file to write", output))
		case info.Mode().IsRegular():
			existing[output] = info
		}
	}
	if len(existing) == 0 {
		return nil
	}
	for _, input := range inputs {
		read, err := os.Stat(input)
		if err != nil {
			continue
		}
		for output, written := range existing {
			if os.SameFile(read, written) {
				return BadInput(fmt.Errorf("%s is an input: writing to it would destroy it", output))
			}
		}
	}
	return nil
}
