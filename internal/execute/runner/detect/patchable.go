package detect

import (
	"slices"

	"neuroflake/internal/execute/runner"
)

// Patchable returns the project with only the runners whose builds can be patched in a copy.
func (p *Project) Patchable() *Project {
	return &Project{dir: p.dir, finders: slices.DeleteFunc(slices.Clone(p.finders), func(finder runner.Finder) bool {
		_, isPatchable := finder.(runner.Patchable)
		return !isPatchable
	})}
}

// Top returns the outermost folder of the patchable build that the project's folder is part of, or else that folder.
func (p *Project) Top() string {
	for _, finder := range p.finders {
		if finder, isPatchable := finder.(runner.Patchable); isPatchable && finder.Top(p.dir) != "" {
			return finder.Top(p.dir)
		}
	}
	return p.dir
}
