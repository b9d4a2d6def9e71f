package triage

import (
	"path"
	"slices"
	"strings"

	"neuroflake/internal/project/checkout"
)

// traceModule finds out whether a module that cannot be loaded was the
// project's own, is a declared dependency, or was only just asked for.
func (c *code) traceModule(module string, window int) missingName {
	m := missingName{name: module, isModule: true}
	stem := module
	if checkout.IsScript(module) {
		stem = strings.TrimSuffix(module, path.Ext(module))
	} else if !strings.Contains(module, "/") {
		stem = strings.ReplaceAll(module, ".", "/")
	}
	last := path.Base(stem)
	c.eachFileChange(window, func(age int, ch *change, f *fileChange) bool {
		old := strings.TrimSuffix(f.old, path.Ext(f.old))
		if f.old != f.path && checkout.IsCode(f.old) && (path.Base(old) == last || path.Base(path.Dir(old)) == last && !c.project.Has(path.Dir(old))) {
			m.lost, m.successor, m.inTests = edits{{age: age, file: f.old}}, f.path, checkout.IsTest(f.old)
			m.deliberate = isDeliberate(ch, f, last)
		}
		return m.lost != nil
	})
	c.eachFileChange(window, func(age int, _ *change, f *fileChange) bool {
		holds := func(line string) bool { return mentionsModule(line, last) }
		for _, h := range f.hunks {
			added, removed := slices.ContainsFunc(h.added, holds), slices.ContainsFunc(h.removed, holds)
			if added && !removed && checkout.IsCode(f.name()) || removed && !added && checkout.IsManifest(f.name()) {
				m.imported = append(m.imported, edit{age: age, file: f.name()})
			}
		}
		return false
	})
	m.local = m.lost != nil || c.isOwnModule(module, stem)
	m.declared = !m.local && slices.ContainsFunc(c.all, func(file string) bool {
		return checkout.IsManifest(file) && strings.Contains(normalPackage(c.project.Read(file)), normalPackage(packageOf(module)))
	})
	return m
}

func mentionsModule(line, name string) bool {
	return strings.Contains(line, name) && (wordPattern().FindString(name) != name || mentions([]string{line}, name))
}

func normalPackage(text string) string { return strings.ToLower(strings.ReplaceAll(text, "_", "-")) }

// packageOf returns the part of a module's name that a manifest would list.
func packageOf(module string) string {
	parts := strings.Split(module, "/")
	switch {
	case strings.HasPrefix(module, "@"):
		return path.Join(parts[:min(len(parts), 2)]...)
	case len(parts) > 1 && strings.Contains(parts[0], "."):
		return path.Join(parts[:min(len(parts), 3)]...)
	}
	parts = strings.FieldsFunc(module+".", func(r rune) bool { return r == '.' || r == '/' })
	if len(parts) > 2 && slices.Contains([]string{"org", "com", "io", "net"}, parts[0]) {
		return strings.Join(parts[:2], ".")
	}
	return append(parts, module)[0]
}

func (c *code) isOwnModule(module, stem string) bool {
	if strings.HasPrefix(module, ".") || strings.HasPrefix(module, "/") {
		return !checkout.IsInstalled(module)
	}
	if own := c.project.GoImportPath("."); own != "" && strings.HasPrefix(module, own+"/") {
		return true
	}
	// Its parent package is here, so it should be too.
	parent := "/" + path.Dir(stem) + "/"
	return parent != "/./" && slices.ContainsFunc(c.all, func(file string) bool { return checkout.IsCode(file) && strings.Contains("/"+file, parent) })
}
