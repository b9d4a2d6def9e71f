package ir

import "cmp"

// linkNamespace links the name of a namespace.
func (l *linker) linkNamespace(scope *Class, name string) Link {
	if name == OwnNamespace {
		return Link{Type: Type{Name: Global}, IsClass: true}
	}
	return Link{Type: l.typeOf(scope, name), IsClass: true}
}

// redirect turns a reference to a member of a namespace into one to its declaration, which may lie in another
// and have another name. If the member is a class or a namespace, it returns that too.
func (l *linker) redirect(key linkKey, name string) (linkKey, string, *Class) {
	space := key.receiver.Class
	if !key.onClass || key.receiver.Name != Global && (space == nil || !space.Is(Namespace)) {
		return key, name, nil
	}
	found := l.exportIn(space, key.scope, name)
	switch {
	case found.holder != nil:
		key.receiver = classType(l.file, found.holder)
	case found.foreign != "" && found.member != "":
		key.receiver = newType(l.file, found.foreign, nil)
	}
	return key, cmp.Or(found.member, name), found.class
}

func classType(from *File, class *Class) Type { return newType(from, class.Name, class) }

// readIn links a read of a member, in a language where a capital does not tell a class.
func (l *linker) readIn(key linkKey, name string) Link {
	if key.onClass && l.library.Knows(name) {
		return Link{Type: newType(l.file, name, nil), IsClass: true}
	}
	row, _ := l.find(key.receiver, name, 0)
	return Link{Owner: key.receiver.Name, Type: Type{Name: row.Returns}}
}

// extensionFor finds a function of a namespace that is called as if it were a method of its receiver.
func (l *linker) extensionFor(key linkKey, name string) (holder *Class, overloads []*Method) {
	receiver := key.receiver
	key.hasTarget = false
	for class := range l.holders(key, name) {
		for _, method := range class.overloads(name, key.args) {
			if method.Is(Extension) && receiver.mayBe(method.Extended) {
				holder, overloads = class, append(overloads, method)
			}
		}
		if holder != nil {
			break
		}
	}
	return holder, overloads
}

// mayBe is false only for a class of the program that is known to be of another type.
func (t Type) mayBe(name string) bool {
	if name = SimpleName(name); t.Class == nil || len(name) <= 1 || t.Class.ForeignBase != "" {
		return true
	}
	for _, class := range t.Class.Lineage {
		if class.Name == name || SimpleName(class.Extends) == name {
			return true
		}
	}
	return len(t.Class.Implements) > 0
}
