package main

import (
	"context"
	_ "embed" // For the list.
	"encoding/gob"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/project/gitrepo"
)

//go:embed repositories.csv
var repositoryList string

// idoft is the group of Python projects whose labels are IDoFT's. All other labels are mined.
const idoft = "idoft"

var (
	groups         = []string{"kotlin", "python", idoft, "go", "script"}
	groupLanguages = map[string][]string{"kotlin": {"kotlin"}, "python": {"python"}, idoft: {"python"}, "go": {"go"}, "script": {"javascript", "typescript"}}
)

type repository struct {
	group, name string
	// commit ends the history that is mined, or is the one that IDoFT lists.
	commit string
	// isUnread says that nobody read its code or its results while writing the front ends, the rules or the model.
	isUnread bool
}

func repositories() (all []repository) {
	for _, line := range strings.Fields(repositoryList)[1:] {
		cells := strings.Split(line, ",")
		all = append(all, repository{cells[0], cells[1], cells[2], cells[3] == "unread"})
	}
	return all
}

func (r repository) hasLanguageOf(file string) bool {
	return languages.Supports(file) && slices.Contains(groupLanguages[r.group], languages.NameOf(file))
}

func (r repository) open(ctx context.Context, clones string) (*gitrepo.Repo, error) {
	return gitrepo.OpenHistory(ctx, filepath.Join(clones, r.name))
}

// file names where a step keeps its result.
func (r repository) file(work, step string) string {
	return filepath.Join(work, strings.ReplaceAll(r.name, "/", "+")+"."+step)
}

func save(path string, value any) error {
	return atomicfile.Write(path, func(w io.Writer) error { return gob.NewEncoder(w).Encode(value) })
}

func load(path string, value any) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return gob.NewDecoder(file).Decode(value)
}
