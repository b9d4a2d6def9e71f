package javaedit

import (
	"path"
	"regexp"

	"neuroflake/internal/core"
)

// HasFile reports whether there is a file at a path from the module's folder.
func (p *Project) HasFile(file string) bool {
	_, err := p.sources.Read(path.Join(p.sources.Module, file))
	return err == nil
}

// AppendInResource puts ASCII text after each match in one of the tests' resources, whose path starts at the module's folder.
func (p *Patch) AppendInResource(project *Project, file string, pattern *regexp.Regexp, text string) {
	file = path.Join(project.sources.Module, file)
	content, _ := project.sources.Read(file) // What cannot be read has no match.
	for _, match := range pattern.FindAllIndex(content, -1) {
		p.inResources = append(p.inResources, core.Edit{File: file, Start: match[1], End: match[1], Text: text})
	}
}
