package ir

import (
	"cmp"
	"slices"

	"neuroflake/internal/analysis/library"
)

// Link is what an operation refers to.
type Link struct {
	Type Type // Of the operation's value.
	// Owner is the simple name of the class that a call or constructor belongs to, if known.
	Owner           string
	OwnerIsNamesake bool // See Type.Namesake.
	Effect          library.Effect
	Use             library.Use
	IsClass         bool   // A Read that names a class, not a value.
	Traits          Traits // Of Type, and of the member that the operation names.
	Field           *Field
	// Declared is the method that a call names, and Callees are those that it may run.
	Declared *Method
	Callees  []Callee
}

// linkKey holds everything that a link depends on, so equal operations share one link.
type linkKey struct {
	scope     *Class
	receiver  Type
	args      argumentTypes
	name      Symbol
	kind      OpKind
	hasTarget bool
	onClass   bool // The target names a class or a namespace.
	implicit  bool // See GuestDialect.
}

type linker struct {
	*Program
	library *library.Table // As the file's language sees it.
	file    *File
	pool    *linkPool
	known   map[linkKey]uint32
}

func (p *Program) linkFile(file *File, pool *linkPool) {
	file.links = append(make([]*Link, 0, 32), pool.share(Link{}))
	l := linker{p, pool.libraryOf(file, p.library), file, pool, map[linkKey]uint32{}}
	for _, class := range file.Classes {
		for method := range class.Bodies {
			for i := range method.Ops {
				method.Ops[i].link = l.link(method, &method.Ops[i])
			}
		}
	}
	file.links = slices.Clone(file.links) // Drops the spare capacity.
}

func (l *linker) link(m *Method, op *Op) uint32 {
	key := linkKey{scope: m.Class, name: op.Name, kind: op.Kind}
	switch op.Kind {
	case Null, Write, Element, Combine, Lambda, Return, Number:
		return 0
	case Text:
		key.name = 0
	case Local:
		if op.Target != None && l.prefersValueType(m, op) {
			return l.valueLink(m.LinkAt(op.Target).Type)
		}
	case Read, Call, New:
		key.hasTarget = op.Target != None
		if key.hasTarget {
			key.receiver, key.onClass = m.LinkAt(op.Target).Type, m.LinkAt(op.Target).IsClass
			key.implicit = isImplicitReceiver(m, op.Target)
		}
		key.args.count = int(op.NumOperands)
		for i, arg := range m.Args(op)[:min(key.args.count, len(key.args.first))] {
			if arg != None {
				key.args.first[i] = m.LinkAt(arg).Type.Name
			}
		}
	}
	return l.intern(key)
}

// prefersValueType reports whether a local's value tells more than its declaration.
func (l *linker) prefersValueType(m *Method, local *Op) bool {
	value := &m.Ops[local.Target]
	return local.Name == 0 || value.Kind == New && local.NumOperands == 0 && m.Link(value).Type.Class != nil
}

func (l *linker) valueLink(t Type) uint32 { return l.intern(linkKey{kind: Element, receiver: t}) }

func (l *linker) intern(key linkKey) uint32 {
	index, ok := l.known[key]
	if !ok {
		index = uint32(len(l.file.links))
		link := l.resolve(key)
		link.Traits = l.file.Dialect.TypeTraits(link.Type.Name)
		if key.kind == Call || key.kind == Read {
			link.Traits |= l.file.Dialect.MemberTraits(l.file.Symbols[key.name])
		}
		l.file.links = append(l.file.links, l.pool.share(link))
		l.known[key] = index
	}
	return index
}

func (l *linker) resolve(key linkKey) Link {
	name := l.file.Symbols[key.name]
	if (key.kind == Read || key.kind == Call) && l.involvesGuest(key) {
		return l.resolveMember(key, name)
	}
	switch key.kind {
	case Element:
		return Link{Type: key.receiver}
	case Text, ClassLiteral:
		return Link{Type: Type{Name: l.file.Dialect.TypeOf(key.kind)}}
	case Super:
		return Link{Type: newType(l.file, key.scope.Extends, key.scope.super).exactly()}
	case This:
		return Link{Type: newType(l.file, key.scope.Name, key.scope)}
	case Read:
		return l.resolveRead(key, name)
	case Call:
		return l.resolveCall(key, name)
	case New:
		return l.resolveNew(key, l.typeOf(key.scope, name))
	}
	return l.declared(l.typeOf(key.scope, name))
}

func (l *linker) resolveNew(key linkKey, made Type) Link {
	key.receiver, key.hasTarget, key.onClass = made.exactly(), true, false
	link := l.resolveCall(key, Constructor)
	link.Type = key.receiver
	return link
}

// declared links a value to what the library says about its type.
func (l *linker) declared(t Type) Link {
	link := Link{Type: t}
	if t.Class == nil {
		row, _ := l.find(t, library.Declared, 0)
		link.Effect, link.Use = row.Effect, l.findUse(t, library.Declared, 0).Use
	}
	return link
}

func (l *linker) resolveRead(key linkKey, name string) Link {
	if _, member, ok := cutSpecifier(name); ok && member == "" {
		return l.linkNamespace(key.scope, name)
	}
	key, name, class := l.redirect(key, name)
	if class != nil {
		return Link{Type: classType(l.file, class), IsClass: true}
	}
	if field := l.findField(key, name); field != nil {
		link := l.declared(field.Type)
		link.Field, link.Type = field, cmp.Or(field.made, field.Type)
		return link
	}
	if key.receiver.Class != nil {
		class = key.receiver.Class.memberClass(name)
	} else if !key.hasTarget {
		class = l.FindClass(key.scope, name)
	}
	if class == nil && key.hasTarget && l.file.Namespace != nil {
		return l.readIn(key, name)
	}
	if class != nil || LooksLikeClass(SimpleName(name)) || l.library.Knows(SimpleName(name)) {
		return Link{Type: newType(l.file, name, class), IsClass: true}
	}
	return Link{Owner: key.receiver.Name}
}

func (l *linker) findField(key linkKey, name string) *Field {
	for class := range l.holders(key, name) {
		if field := class.Field(name); field != nil {
			return field
		}
	}
	return nil
}

// holders yields the classes in which to look for a member, nearest first.
func (l *linker) holders(key linkKey, name string) func(func(*Class) bool) {
	return func(yield func(*Class) bool) {
		if key.hasTarget {
			if key.receiver.Class != nil {
				yield(key.receiver.Class)
			}
			return
		}
		for class := key.scope; class != nil; class = class.Outer {
			if !yield(class) {
				return
			}
		}
		if l.file.Namespace == nil || yield(l.file.Namespace) {
			l.staticImporters(l.file, name)(yield)
		}
	}
}

func (l *linker) resolveCall(key linkKey, name string) Link {
	key, name, made := l.redirect(key, name)
	if made != nil {
		return l.resolveNew(key, classType(l.file, made))
	}
	link := Link{Owner: key.receiver.Name}
	if holder, overloads := l.findMethod(key, name); holder != nil {
		link.Declared, link.Type = overloads[0], overloads[0].Result
		link.Callees = callees(holder, overloads, key.receiver.Exact)
	}
	class := key.receiver.Class
	if name == Constructor && class != nil && class.InstanceInit != nil {
		link.Callees = append(link.Callees, Callee{class.InstanceInit, 1})
	}
	owner := key.receiver
	if holder, imported := l.file.StaticImports.Find(name); imported && !key.hasTarget {
		owner = l.typeOf(key.scope, holder)
	}
	link.OwnerIsNamesake = owner.Namesake
	row, exact := l.find(owner, name, key.args.count)
	if !exact && class != nil && class.ForeignBase != "" {
		row, _ = l.library.Find(class.ForeignBase, name, key.args.count)
	}
	link.Effect = row.Effect
	if owner.Namesake && !exact && link.Declared != nil && link.Effect == library.ReadsClock {
		link.Effect = library.None // Its own now() reads the clock only if its code does.
	}
	use := l.findUse(owner, name, key.args.count)
	link.Use, link.Type.Name = use.Use, cmp.Or(link.Type.Name, row.Returns, use.Returns)
	return link
}

func (l *linker) findMethod(key linkKey, name string) (holder *Class, overloads []*Method) {
	for class := range l.holders(key, name) {
		if overloads := class.overloads(name, key.args); len(overloads) > 0 {
			return class, overloads
		}
	}
	if key.hasTarget && l.file.Namespace != nil {
		return l.extensionFor(key, name)
	}
	return nil, nil
}

func (l *linker) find(owner Type, member string, arguments int) (row library.Row, exact bool) {
	if owner.Namesake {
		return l.library.FindForNamesake(owner.Name, member, arguments)
	}
	return l.library.Find(owner.Name, member, arguments)
}

func (l *linker) findUse(owner Type, member string, arguments int) library.Row {
	find := l.library.Uses().Find
	if owner.Namesake {
		find = l.library.Uses().FindForNamesake
	}
	row, exact := find(owner.Name, member, arguments)
	if !exact && owner.Class != nil && owner.Class.ForeignBase != "" {
		row, _ = l.library.Uses().Find(owner.Class.ForeignBase, member, arguments)
	}
	return row
}

// Has reports whether the link has any of the traits.
func (l *Link) Has(traits Traits) bool { return l.Traits&traits != 0 }
