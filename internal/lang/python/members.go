package python

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
)

// members is what Python finds under each name in a class or a module, with all that it inherits or imports.
type members struct {
	names     []string // In the order of their first definition.
	functions map[string]*ir.Method
	classes   map[string]*ir.Class
	marks     []ir.Annotation
	collected string // The value of __test__.

	isTestCase, isAbstract bool
	ancestry               []*ir.Class // In the order in which Python looks through them.
}

func (m *members) set(name string, function *ir.Method, class *ir.Class) {
	if _, known := m.functions[name]; !known {
		m.names = append(m.names, name)
	}
	m.functions[name], m.classes[name] = function, class
}

func (d *discovery) membersOf(class *ir.Class) *members {
	if known := d.members[class]; known != nil {
		return known
	}
	m := &members{functions: map[string]*ir.Method{}, classes: map[string]*ir.Class{}, ancestry: []*ir.Class{class}}
	d.members[class] = m // Before it is complete, since imports may go round in a circle.
	if class.Is(ir.Namespace) {
		d.addImported(m, class)
	} else {
		d.addBases(m, class)
	}
	for _, ancestor := range slices.Backward(m.ancestry) {
		d.addOwn(m, ancestor)
	}
	for _, function := range m.functions {
		m.isAbstract = m.isAbstract || function != nil && unfinished.on(&function.Declaration) && usesABC(m.ancestry)
	}
	return m
}

func usesABC(ancestry []*ir.Class) bool {
	return slices.ContainsFunc(ancestry, func(class *ir.Class) bool {
		return slices.ContainsFunc(basesOf(class), func(base string) bool { return ir.SimpleName(base) == "ABC" })
	})
}

func basesOf(class *ir.Class) []string {
	if class.Extends == "" {
		return nil
	}
	return append([]string{class.Extends}, class.Implements...)
}

// maxAncestry bounds the work for each class, as ir does for its lineage.
const maxAncestry = 64

// addBases puts a class that several bases share after all of them, as Python's own order does.
func (d *discovery) addBases(m *members, class *ir.Class) {
	for _, name := range basesOf(class) {
		base := d.FindClass(&ir.Class{File: class.File, Outer: class.Outer}, name)
		if base == nil || base == class {
			m.isTestCase = m.isTestCase || strings.HasSuffix(name, "TestCase") || strings.HasSuffix(name, "Test")
			continue
		}
		inherited := d.membersOf(base)
		m.isTestCase = m.isTestCase || inherited.isTestCase
		m.ancestry = append(slices.DeleteFunc(m.ancestry, func(earlier *ir.Class) bool { return slices.Contains(inherited.ancestry, earlier) }), inherited.ancestry...)
		m.ancestry = m.ancestry[:min(len(m.ancestry), maxAncestry)]
	}
}

func (d *discovery) addImported(m *members, module *ir.Class) {
	for _, source := range d.appendNamespaces(nil, module.File, importsAll.words(&module.Declaration)) {
		all := d.membersOf(source)
		for _, name := range all.names {
			if !strings.HasPrefix(name, "_") {
				m.set(name, all.functions[name], all.classes[name])
			}
		}
	}
	for _, name := range imports.words(&module.Declaration) {
		if class := d.FindClass(module, ir.OwnNamespace+"."+name); class != nil && !class.Is(ir.Namespace) {
			m.set(name, nil, class)
		} else if specifier, member, ok := importOf(module.File, name); ok {
			if source := d.FindNamespace(module.File, specifier); source != nil {
				m.set(name, d.membersOf(source).functions[member], nil)
			}
		}
	}
}

func importOf(file *ir.File, name string) (specifier, member string, ok bool) {
	return strings.Cut(strings.TrimPrefix(file.Imports.Of(name), `"`), `".`)
}

func (d *discovery) addOwn(m *members, class *ir.Class) {
	for _, field := range class.Fields {
		if _, hides := m.functions[field.Name]; hides && !field.Is(ir.Implicit) {
			m.set(field.Name, nil, nil)
		}
	}
	for _, method := range class.Methods {
		if fixture := provides.words(&method.Declaration); fixture != nil && method.Name == ir.Constructor {
			m.set(fixture[0], method, nil)
		} else if !tearsDown.on(&method.Declaration) {
			m.set(method.Name, method, nil)
		}
	}
	for _, inner := range d.innerClasses(class) {
		m.set(inner.Name, nil, inner)
	}
	for _, name := range deleted.words(&class.Declaration) {
		m.set(name, nil, nil)
	}
	if values := collected.words(&class.Declaration); values != nil {
		m.collected = values[len(values)-1]
	}
	for _, annotation := range class.Annotations {
		if kind := note(annotation.Words[0]); kind == skipped || kind == parametrised || kind == uses {
			m.marks = append(m.marks, annotation)
		}
	}
}

func (d *discovery) innerClasses(class *ir.Class) []*ir.Class {
	if _, indexed := d.inner[class.File.Namespace]; !indexed {
		d.inner[class.File.Namespace] = nil
		for _, one := range class.File.Classes {
			outer := one.Outer
			if outer == nil {
				outer = class.File.Namespace
			}
			if one != outer {
				d.inner[outer] = append(d.inner[outer], one)
			}
		}
	}
	return d.inner[class]
}
