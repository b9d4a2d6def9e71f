package javaedit

import (
	"slices"
	"strings"
	"unicode"
)

// imported is one import. The name of a wildcard ends in ".*".
type imported struct {
	name   string
	static bool
	node   *Node // Nil for one that a patch adds.
}

func (i imported) code() string {
	if i.static {
		return "import static " + i.name + ";"
	}
	return "import " + i.name + ";"
}

func (f *File) imports() []imported {
	var imports []imported
	for _, n := range f.Root.Parts {
		if n.Is("import_declaration") {
			name := n.Part(0).Text()
			if n.First("asterisk") != nil {
				name += ".*"
			}
			imports = append(imports, imported{name, n.First("static") != nil, n})
		}
	}
	return imports
}

// Imports reports whether the file imports a class or a member, or anything from a package or a class.
func (f *File) Imports(name string) bool {
	return slices.ContainsFunc(f.imports(), func(i imported) bool { return i.name == name || strings.HasPrefix(i.name, name+".") })
}

// importOf returns the full name under which a simple one is imported, or "".
func (f *File) importOf(simple string, static bool) string {
	for _, i := range f.imports() {
		if i.static == static && simpleName(i.name) == simple {
			return i.name
		}
	}
	return ""
}

func (f *File) importsAllOf(owner string, static bool) bool {
	return slices.ContainsFunc(f.imports(), func(i imported) bool { return i.static == static && i.name == owner+".*" })
}

// Owners returns the classes that a static call may come from, by the file's imports. Only wildcards give several.
func (n *Node) Owners() []string {
	if receiver := n.Receiver(); receiver != nil {
		if name := n.File.importOf(receiver.Text(), false); name != "" {
			return []string{name}
		}
		return append(n.File.wildcards(false, "."+receiver.Text()), receiver.Text())
	}
	if name := n.File.importOf(n.Name(), true); name != "" {
		return []string{strings.TrimSuffix(name, "."+n.Name())}
	}
	return n.File.wildcards(true, "")
}

func (f *File) wildcards(static bool, suffix string) []string {
	var names []string
	for _, i := range f.imports() {
		if owner, isWildcard := strings.CutSuffix(i.name, ".*"); isWildcard && i.static == static {
			names = append(names, owner+suffix)
		}
	}
	return names
}

// Type returns how code at a node can name a class, and imports it if need be.
// The name stays qualified when its simple form means another class there.
func (p *Patch) Type(at *Node, qualified string) string {
	f, simple := at.File, simpleName(qualified)
	pkg := strings.TrimSuffix(qualified, "."+simple)
	taken := p.importOf(f, simple, false)
	if own := at.ClassNamed(simple); taken == "" && own != nil {
		taken = own.QualifiedName()
	}
	switch {
	case taken != "" && taken != qualified:
		return qualified
	case taken == "" && pkg != "java.lang" && pkg != f.Package && pkg != qualified && !f.importsAllOf(pkg, false):
		p.draft(f).imports = append(p.draft(f).imports, imported{name: qualified})
	}
	return simple
}

// Static returns how code at a node can name a static method or field, and imports it if need be.
// It follows a file that names the class instead of importing its members.
func (p *Patch) Static(at *Node, class, member string) string {
	f, qualified := at.File, class+"."+member
	taken := p.importOf(f, member, true)
	isHidden := len(at.Class().Methods(member)) > 0 || at.Framework() == JUnit3 && strings.HasPrefix(member, "assert")
	switch {
	case at.Framework() == JUnit3 && class == JUnit3.Assertions():
		return member
	case !isHidden && (taken == qualified || taken == "" && f.importsAllOf(class, true)):
		return member
	case isHidden || taken != "" || f.importOf(simpleName(class), false) == class:
		return p.Type(at, class) + "." + member
	}
	p.draft(f).imports = append(p.draft(f).imports, imported{name: qualified, static: true})
	return member
}

func (p *Patch) importOf(f *File, simple string, static bool) string {
	for _, i := range p.draft(f).imports {
		if i.static == static && simpleName(i.name) == simple {
			return i.name
		}
	}
	return f.importOf(simple, static)
}

// importChanges adds the imports that the edited text uses, and drops those that only the old text did.
func (d *draft) importChanges(edited string) []change {
	f := d.file
	var changes []change
	existing := f.imports()
	for _, old := range existing {
		if simple := simpleName(old.name); simple != "*" && mentions(f.Text, simple) && !mentions(edited, simple) {
			changes = append(changes, removal(old.node))
		}
	}
	added := slices.DeleteFunc(slices.Clone(d.imports), func(i imported) bool { return !mentions(edited, simpleName(i.name)) })
	slices.SortFunc(added, func(a, b imported) int { return strings.Compare(a.name, b.name) })
	var types, statics []string
	for _, i := range added {
		peers := slices.DeleteFunc(slices.Clone(existing), func(old imported) bool { return old.static != i.static })
		switch {
		case len(peers) > 0:
			changes = append(changes, importAmong(peers, i))
		case i.static:
			statics = append(statics, i.code())
		default:
			types = append(types, i.code())
		}
	}
	return append(changes, f.importGroups(existing, statics, types)...)
}

// mentions reports whether a text uses a simple name outside its imports. A comment counts, as Javadoc may need the import.
func mentions(text, simple string) bool {
	isNamePart := func(at int) bool {
		return at >= 0 && at < len(text) && (text[at] == '_' || text[at] == '$' || unicode.IsLetter(rune(text[at])) || unicode.IsDigit(rune(text[at])))
	}
	for at := 0; ; at += len(simple) {
		next := strings.Index(text[at:], simple)
		if next < 0 || simple == "" {
			return false
		}
		at += next
		line := text[strings.LastIndexByte(text[:at], '\n')+1:]
		if !isNamePart(at-1) && !isNamePart(at+len(simple)) && !strings.HasSuffix(text[:at], ".") && !strings.HasPrefix(line, "import ") {
			return true
		}
	}
}

// importAmong puts an import in order among the peers that share most of its name, and so keeps the file's groups.
func importAmong(peers []imported, added imported) change {
	most := 0
	for _, peer := range peers {
		most = max(most, sharedParts(peer.name, added.name))
	}
	peers = slices.DeleteFunc(peers, func(peer imported) bool { return sharedParts(peer.name, added.name) < most })
	f := peers[0].node.File
	at := min(f.lineEnd(peers[len(peers)-1].node.End)+1, len(f.Text))
	if next := slices.IndexFunc(peers, func(peer imported) bool { return peer.name > added.name }); next >= 0 {
		at = f.lineStart(peers[next].node.Start)
	}
	return change{at, at, added.code() + "\n"}
}

func sharedParts(a, b string) int {
	left, right := strings.Split(a, "."), strings.Split(b, ".")
	shared := 0
	for shared < min(len(left), len(right)) && left[shared] == right[shared] {
		shared++
	}
	return shared
}

// importGroups adds the kinds of import that the file has none of yet: static ones first, the others last.
func (f *File) importGroups(existing []imported, statics, types []string) []change {
	var changes []change
	for i, group := range [][]string{statics, types} {
		code := strings.Join(group, "\n")
		switch pkg := f.Root.First("package_declaration"); {
		case code == "":
		case len(existing) > 0 && i == 0:
			at := f.lineStart(existing[0].node.Start)
			changes = append(changes, change{at, at, code + "\n\n"})
		case len(existing) > 0:
			at := min(f.lineEnd(existing[len(existing)-1].node.End)+1, len(f.Text))
			changes = append(changes, change{at, at, "\n" + code + "\n"})
		case pkg != nil:
			changes = append(changes, change{pkg.End, pkg.End, "\n\n" + code})
		default:
			changes = append(changes, change{0, 0, code + "\n\n"})
		}
	}
	return changes
}
