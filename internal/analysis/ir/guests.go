package ir

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/library"
	"neuroflake/internal/base/parallel"
)

// GuestDialect is that of a language which shares another's platform, as Kotlin does Java's, and whose code
// does not show whether a member is a field or a pair of accessors, nor whose member a bare name is.
//
// Its front end spells a.x as a Call of the getter, and a.x = v as a Write to a Read that has the setter's name.
// A Local that takes up no text is an implicit receiver: a member that it lacks is looked for as a bare name.
// The first Parameter operation of an Extension is its receiver, which its Parameters do not list.
// Program.Settle then turns each operation into what it proves to be, in the guest's files and in those that call them.
type GuestDialect interface {
	// Library returns the rows that hold in the language's own files, over those of the platform.
	Library() *library.Table
	// IsInstance reports whether a member of a class only names the class's one object.
	IsInstance(member string) bool
}

func (f *File) guest() GuestDialect {
	guest, _ := f.Dialect.(GuestDialect)
	return guest
}

// libraryOf returns the platform's table as a file's language sees it.
func (p *linkPool) libraryOf(file *File, platform *library.Table) *library.Table {
	guest := file.guest()
	if guest == nil {
		return platform
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.libraries == nil {
		p.libraries = map[*library.Table]*library.Table{}
	}
	own := guest.Library()
	if p.libraries[own] == nil {
		p.libraries[own] = platform.With(own)
	}
	return p.libraries[own]
}

// involvesGuest reports whether a member is named in a guest language, or belongs to a class of one.
func (l *linker) involvesGuest(key linkKey) bool {
	return l.file.guest() != nil || key.receiver.Class != nil && key.receiver.Class.File.guest() != nil
}

func isImplicitReceiver(m *Method, ref Ref) bool {
	return ref != None && m.Ops[ref].Kind == Local && m.Ops[ref].Start == m.Ops[ref].End && m.Class.File.guest() != nil
}

// resolveMember resolves a Read or a Call that involves a guest language.
func (l *linker) resolveMember(key linkKey, name string) Link {
	link := l.resolveInReceiver(key, name)
	if key.implicit && link.Field == nil && link.Declared == nil {
		bare := key
		bare.hasTarget, bare.onClass, bare.receiver = false, false, Type{}
		if outer := l.resolveInReceiver(bare, name); outer.Field != nil || outer.Declared != nil {
			return outer
		}
	}
	return link
}

func (l *linker) resolveInReceiver(key linkKey, name string) Link {
	holder := key.receiver.Class
	isGuest, callsGuest := l.file.guest() != nil, holder != nil && holder.File.guest() != nil
	switch {
	case key.kind == Read && callsGuest && key.onClass && holder.File.guest().IsInstance(name):
		return Link{Type: key.receiver, IsClass: true}
	case key.kind == Read && isGuest && IsCapitalized(strings.TrimPrefix(name, "set")) && l.file.Dialect.Property(name) != "":
		key.args.count = 1
		return l.resolveAccessor(key, name)
	case key.kind == Read:
		link := l.resolveRead(key, name)
		if isGuest && !key.hasTarget && link.Field == nil && !link.IsClass && name != "" {
			if getter := l.resolveGetter(key, name); getter.Declared != nil {
				return getter
			}
		}
		return link
	case (isGuest || callsGuest) && key.args.count == 0:
		return l.resolveAccessor(key, name)
	}
	link := l.resolveCall(key, name)
	if link.Declared == nil && callsGuest && !isGuest && holder.Is(Namespace) { // The first argument may be an extension's receiver.
		key.args = argumentTypes{count: key.args.count - 1}
		if extension := l.resolveCall(key, name); extension.Declared != nil && extension.Declared.Is(Extension) {
			return extension
		}
	}
	return link
}

func (l *linker) resolveGetter(key linkKey, property string) Link {
	if IsCapitalized(strings.TrimPrefix(property, "is")) {
		return l.resolveCall(key, property)
	}
	return l.resolveCall(key, "get"+strings.ToUpper(property[:1])+property[1:])
}

// resolveAccessor links the call of a getter or a setter, or else the field that it stands for.
func (l *linker) resolveAccessor(key linkKey, name string) Link {
	call, property := l.resolveCall(key, name), l.file.Dialect.Property(name)
	if call.Declared != nil && !call.Declared.Is(Extension) || property == "" {
		return call
	}
	for _, candidate := range []string{property, "is" + strings.ToUpper(property[:1]) + property[1:]} {
		if l.findField(key, candidate) != nil {
			return l.resolveRead(key, candidate)
		}
	}
	return call
}

// Settle turns the operations of a linked program into what they have proved to be; see GuestDialect. It must be called once.
func (p *Program) Settle() { parallel.For(len(p.Methods), func(i int) { p.Methods[i].settle() }) }

func (m *Method) settle() {
	isGuest := m.Class.File.guest() != nil
	for i := range m.Ops {
		op := &m.Ops[i]
		link := m.Link(op)
		if (op.Kind == Read || op.Kind == Call) && isImplicitReceiver(m, op.Target) && !belongsTo(link, m.LinkAt(op.Target).Type.Class) {
			op.Target = None
		}
		switch {
		case op.Kind == Call && link.Field != nil:
			op.Kind = Read
		case op.Kind == Read && link.Declared != nil && op.Flags&Assigned == 0:
			op.Kind = Call
		case op.Kind == Write && isGuest:
			m.settleWrite(op)
		}
		if callee := m.Link(op).Declared; op.Kind == Call && isGuest && callee != nil && callee.Is(Extension) {
			operands := append([]Ref{op.Target}, m.Args(op)...)
			op.FirstArg, op.NumOperands = uint32(len(m.Operands)), uint16(len(operands))
			m.Operands = append(m.Operands, operands...)
		}
	}
}

func (m *Method) settleWrite(write *Op) {
	setter := &m.Ops[write.Target]
	if m.Link(setter).Field != nil || setter.Target == None || !strings.HasPrefix(m.NameOf(setter), "set") {
		return
	}
	write.Kind, write.Name, write.Target, write.link = Call, setter.Name, setter.Target, setter.link
	setter.Kind, setter.Name, setter.Target, setter.link = Null, 0, None, 0
}

// belongsTo is false for a member that was found in a class which the receiver is not.
func belongsTo(link *Link, receiver *Class) bool {
	var holder *Class
	switch {
	case link.Field != nil:
		holder = link.Field.Class
	case link.Declared != nil && !link.Declared.Is(Extension):
		holder = link.Declared.Class
	default:
		return true
	}
	return receiver != nil && slices.Contains(receiver.Lineage, holder)
}
