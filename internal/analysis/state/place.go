package state

import (
	"cmp"

	"neuroflake/internal/analysis/ir"
)

type rootKind uint8

const (
	inputRoot   rootKind = iota // The receiver or a parameter of the method that is being summarised.
	staticRoot                  // A static field.
	settingRoot                 // A setting of the process.
	foreignRoot                 // The static state of a class that was not given.
	serviceRoot
	instanceRoot  // The one object that runs all tests of a class.
	containerRoot // The project's objects in a container.
	beanRoot      // A library's object in a container.
	databaseRoot
	fileRoot
	mockRoot // The interception of a class's static methods or constructors.
)

// root is where a path to state starts. Equal roots are one pointer; see Analysis.root.
type root struct {
	kind      rootKind
	input     int // 0 for the receiver, and then the parameters.
	name      string
	field     *ir.Field
	class     *ir.Class
	container *root
	// inSessions is set for a database that is reached through sessions, whose changes are often never committed.
	inSessions bool
}

var (
	inputs = func() (roots [numInputs]root) {
		for i := range roots {
			roots[i].input = i
		}
		return roots
	}()
	// made stands for an object that a summarised method makes, and that its caller may get.
	made  = &root{input: -1}
	files = &root{kind: fileRoot, name: "the file"}
)

func (a *Analysis) root(r root) *root {
	if known, ok := a.roots.Load(r); ok {
		return known.(*root)
	}
	fresh := r
	known, _ := a.roots.LoadOrStore(r, &fresh)
	return known.(*root)
}

// stores says under which heading a framework would set the root's state back.
func (r *root) stores() ir.Stores {
	switch r.kind {
	case settingRoot:
		return ir.Settings
	case containerRoot, beanRoot:
		return ir.Beans
	case databaseRoot:
		return ir.Database
	case staticRoot:
		return ir.Statics
	case mockRoot:
		return ir.Interception
	}
	return 0
}

// place is an object or a variable that is reached from a root. Of the fields on the way it keeps the first and the last.
type place struct {
	root      *root // Nil for an object that no other test can see.
	via, part *ir.Field
	// inEntry is set when the way leads through one entry of a collection, so that two equal places may be two objects.
	inEntry bool
}

func (p place) isShared() bool { return p.root != nil && p.root.kind != inputRoot }

// isParameter reports whether the place is what a caller passed, or part of it.
func (p place) isParameter() bool { return p.root != nil && p.root.input > 0 }

// class returns the class of a constant's object, if it is known.
func (p place) class() *ir.Class {
	if p.root == nil || p.root.kind != staticRoot || p.part != nil || p.inEntry || !p.root.field.Is(ir.Final) {
		return nil
	}
	return p.root.field.Made()
}

// child returns the place of a field of the object at p.
func (a *Analysis) child(p place, field *ir.Field) place {
	container := p.root.container
	if p.root.kind == containerRoot {
		container = p.root
	}
	switch {
	case container == nil:
		return place{p.root, cmp.Or(p.via, field), field, p.inEntry}
	case field.Injected || field.Class.File.Dialect.Service(field.Type) != ir.Service{}:
		return a.bean(container, field.Type, field.Class.File.Dialect)
	}
	// A container holds one object of each class, however it is reached.
	return place{container, field, field, p.inEntry}
}

func (a *Analysis) bean(container *root, t ir.Type, dialect ir.Dialect) place {
	service := dialect.Service(t)
	r := root{kind: beanRoot, name: cmp.Or(service.Name, "the "+t.Name+" bean"), container: container}
	if service.IsDatabase {
		r.kind = databaseRoot
	}
	return place{root: a.root(r)}
}

// key says which part of a place is meant: one of the constants, an entry that a parameter names, or the entry with that literal name.
type key string

const (
	variable key = ""      // The variable itself, and not what its object holds.
	contents key = "\x00*" // All entries.
	held     key = "\x00!" // The one object in a holder, as opposed to what that object holds.
	anEntry  key = "\x00?" // One whose name is not known.
	anyField key = "\x00#" // In the index of writers: any field of the object.
	anyKey   key = "\x00+" // In the index of writers: all of them but variable.
)

const inputKeys = "\x010\x011\x012\x013\x014\x015\x016\x017"

// fieldKeys begins the key of an entry that a field names. A test that has set the field knows which that is.
const fieldKeys = "\x00."

func inputKey(input int) key { return key(inputKeys[2*input : 2*input+2]) }

// input returns the parameter that names the entry, or 0.
func (k key) input() int {
	if len(k) == 2 && k[0] == inputKeys[0] && '0' <= k[1] && k[1] < '0'+numInputs {
		return int(k[1] - '0')
	}
	return 0
}

func (k key) isLiteral() bool { return k != variable && k[0] > inputKeys[0] }

// State is something that outlives a test. The zero value is none.
type State struct {
	root *root
	part *ir.Field
	key  key
}

// IsSetting reports whether the state belongs to the runtime, and not to a class of the project or a library.
func (s State) IsSetting() bool { return s.root.kind == settingRoot }

// IsMock reports whether the state is the interception of a class's static methods or constructors.
func (s State) IsMock() bool { return s.root.kind == mockRoot }

// IsFile reports whether the state is a file.
func (s State) IsFile() bool { return s.root.kind == fileRoot }

// Field returns the program's field that holds the state, or nil.
func (s State) Field() *ir.Field { return cmp.Or(s.part, s.root.field) }

func (s State) String() string {
	switch {
	case s.root == nil:
		return ""
	case s.root.kind == staticRoot && s.part != nil:
		return s.root.name + "." + s.part.Name
	case s.part != nil:
		return s.part.Class.Name + "." + s.part.Name
	case s.key.isLiteral() && (s.IsSetting() || s.IsFile()):
		return s.root.name + " " + string(s.key)
	case s.key.isLiteral():
		return s.root.name + " (" + string(s.key) + ")"
	}
	return s.root.name
}
