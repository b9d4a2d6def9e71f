// Package ir is the seam between a language and the analysis: classes
// whose methods are flat lists of operations, and the links between them.
//
// A front end lowers each source file to a File, and gives it a Dialect. Build then
// resolves the names in all files against each other and against a library table.
package ir

import "neuroflake/internal/base/textfile"

// File is one lowered source file. A tag "-" marks what Store keeps in another way, or linking sets.
type File struct {
	Path    string
	Package string
	Dialect Dialect `msgpack:"-"`
	// Offsets maps places in the decoded text to the file as it was saved.
	Offsets textfile.Offsets `msgpack:"-"`
	// Imports and StaticImports map a simple name to the class that it is, or that holds it.
	Imports, StaticImports Imports `msgpack:"-"`
	// Wildcards are the packages and classes whose members are all imported.
	Wildcards []string
	Classes   []*Class // Nested ones included.
	// Namespace is the one of Classes that holds what stands outside classes. It is nil in a language that allows nothing there.
	// Space identifies it, and is the same for all files of one package. For a namespace that is a file or a folder, it is a path without an extension.
	// With those, Imports and Wildcards may begin with a namespace, and other files can import them in turn.
	Namespace *Class `msgpack:"-"`
	Space     string
	// Module names the part of the build that holds the file. The tests of different modules run in different processes.
	Module string
	// TestCode is set for tests and their helpers, as opposed to the code under test.
	TestCode bool
	Symbols  []string // Symbols[0] is "".

	links  []*Link // Shared with other files.
	number int     // In its program, from 1.
}

// Symbol is an index into File.Symbols. It keeps operations small and free of pointers.
type Symbol uint32

// Modifiers is a set of properties of a declaration.
type Modifiers uint16

// The modifiers.
const (
	Static Modifiers = 1 << iota
	Final
	Public
	Private
	Abstract
	Variadic
	Synchronized
	Asynchronous // A container runs calls to the method on another thread.
	AnnotationType
	Namespace // A class that only groups functions and variables, which are Static.
	Partial   // A class to which other files of its Space may add methods.
	Implicit  // Known only from its use: a field from an assignment, or the part of a class that does not declare it.
	Extension // A function that is called on a value of the type Extended, which is its This.
	AnyArity  // It may be called with fewer or more arguments than it has parameters.
)

// Annotation is an annotation with the arguments that matter to test frameworks.
type Annotation struct {
	Name      string // As written.
	Disabled  bool   // Its arguments switch the test off.
	DataGiven bool   // It names a data provider.
	Argument  string // The class named by a lone class literal.
	// Words holds the names and literals among its arguments, in their order.
	Words []string
}

// Declaration is what classes, fields and methods have in common.
type Declaration struct {
	Name                    string
	Annotations             []Annotation
	Line, NameLine, EndLine int32
	Modifiers               Modifiers
}

// Is reports whether the declaration has any of the modifiers.
func (d *Declaration) Is(modifiers Modifiers) bool { return d.Modifiers&modifiers != 0 }

// Class is a type that has fields and methods. Methods outside any class belong to one with no name.
type Class struct {
	Declaration
	File       *File  `msgpack:"-"`
	Outer      *Class `msgpack:"-"`
	Extends    string
	Implements []string
	Fields     []*Field
	Methods    []*Method
	// StaticInit and InstanceInit hold the field initialisers and initialiser blocks; either may be nil.
	StaticInit, InstanceInit *Method

	// Lineage is the class and then its ancestors in the program, superclasses first.
	Lineage []*Class `msgpack:"-"`
	// ForeignBase is the simple name of the nearest superclass that is not in the program.
	ForeignBase string `msgpack:"-"`

	super      *Class
	interfaces []*Class
	subtypes   []*Class
	nested     map[string]*Class
	index      *memberIndex // Nil in a small class.
	whole      *memberIndex // Of all parts, if other files hold some.
	mainPart   *Class       // The part that declares the class, if this one does not.
}

// QualifiedName returns the package, a dot, and the enclosing classes and the class joined by separator.
func (c *Class) QualifiedName(separator string) string {
	switch {
	case c.Outer != nil:
		return c.Outer.QualifiedName(separator) + separator + c.Name
	case c.File.Package != "" && c.Name != "":
		return c.File.Package + "." + c.Name
	}
	return c.Name
}

// HasConcreteSubtype reports whether a class that can be instantiated inherits from c.
func (c *Class) HasConcreteSubtype() bool {
	for _, sub := range c.subtypes {
		if !sub.Is(Abstract) {
			return true
		}
	}
	return false
}

// Field is a field of a class.
type Field struct {
	Declaration
	Class    *Class `msgpack:"-"`
	TypeName string
	Type     Type `msgpack:"-"`
	// Constant is the Text or Number operation that a Final field is set to.
	Constant *Op
	// Mock is set when a framework fills the field with a test double.
	Mock bool
	// Managed is set when a framework gives each test a fresh value and cleans it up.
	Managed bool
	// KeptForClass is set when that value is made once for all tests of the class, and not reset between them.
	KeptForClass bool
	// Injected is set when a container fills the field.
	Injected bool
	// Local is set when it stands for a local variable that tests share, whose name must not reach a model.
	Local bool
	// NameStart and NameEnd place the name, as an Op's Start and End do.
	NameStart, NameEnd int32

	made Type // The one implementation that it is ever set to, if there is one.
}

// Constructor is the name of constructors, and of calls to them.
const Constructor = "new"

// Method is a method, constructor or initialiser.
type Method struct {
	Declaration
	Class      *Class   `msgpack:"-"`
	ID         int      `msgpack:"-"` // Dense and stable for one set of files.
	Parameters []string // Their types' names.
	ResultName string   // As the language spells it.
	Result     Type     `msgpack:"-"`
	Extended   string   // See Extension.
	Ops        []Op     `msgpack:"-"`
	Operands   []Ref    `msgpack:"-"`
	// Canonical is kept only for methods that could be tests.
	Canonical Canonical
}

// Test is a method that a framework runs as a test of a class.
type Test struct {
	Class         *Class // The class that is instantiated; the method may be inherited.
	Method        *Method
	ID            string // Set by a front end whose ids do not follow from those two alone.
	Framework     string
	Disabled      bool
	Parameterized bool
	ExpectsError  bool // It passes only if its body raises one.
	// Cases are further methods that run after Method and are reported under its id, as those of a Go suite are.
	Cases     []*Method
	Fixtures  *Fixtures
	Isolation Isolation
}

// Fixtures are the methods that run around each test of a class, in their order.
type Fixtures struct {
	BeforeAll, BeforeEach, AfterEach, AfterAll []*Method
}
