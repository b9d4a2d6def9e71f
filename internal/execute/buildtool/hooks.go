package buildtool

import (
	"embed"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

//go:embed hooks/*.*
var hooks embed.FS

// planVariable gives our hooks the path of their plan.
const planVariable = "NEUROFLAKE_BUILD_PLAN"

// plan is what the hooks inside a tool are told. They write their results beside it.
type plan struct {
	KeepGoing bool `json:"keepGoing"`
	// AddsDefault says that Vitest's default reporter is our choice, and not the user's.
	AddsDefault bool `json:"addsDefault"`
	// Only is nil except in a retry. It has the tests to run, by file or task.
	Only map[string][]string `json:"only"`
}

// scratch is a folder with the hooks and the plan of one call.
type scratch string

func (c command) newScratch(p plan) (scratch, error) {
	// Neither Jest nor Vitest transforms what lies under node_modules.
	s := scratch(filepath.Join(c.Host.Path("call"), "node_modules", "neuroflake"))
	text, err := json.Marshal(p)
	if err := errors.Join(err, os.CopyFS(string(s), hooks)); err != nil {
		return "", err
	}
	return s, os.WriteFile(s.path("plan.json"), text, 0o600)
}

func (s scratch) path(elements ...string) string {
	return filepath.Join(append([]string{string(s)}, elements...)...)
}

func (s scratch) variable() string { return planVariable + "=" + s.path("plan.json") }

// results returns the files that the hooks wrote, one for each process.
func (s scratch) results(ending string) (paths []string) {
	entries, _ := os.ReadDir(string(s)) // Without results, the call has a fault of its own.
	for _, entry := range entries {
		if matched, _ := filepath.Match("result-*"+ending, entry.Name()); matched {
			paths = append(paths, s.path(entry.Name()))
		}
	}
	return paths
}
