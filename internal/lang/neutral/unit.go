package neutral

import (
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/syntax"
)

// Style is what lowering must know of a language. Its sets hold calls as "owner.name", where the owner is the simple name of an
// import, the last name of any other receiver, or ir.Global for a bare name. A construction is "Type.new". "owner.*" holds for all of an owner's.
type Style struct {
	Comments lang.CommentMarks
	// ImplicitThis is set if a bare name may mean a member of the class around it. The front end then fills the
	// file's Package, Imports, StaticImports and Wildcards as Java does, with a package's name standing for its namespace.
	ImplicitThis bool
	// FunctionScope is set if blocks have no scope, and assigning to a name in a function declares it.
	FunctionScope bool
	// Logging holds the calls that only print their arguments.
	Logging map[string]bool
	// Idle holds the calls that do nothing unless their result is used.
	Idle map[string]bool
	// LabelsAreFields is set if a Labelled argument of a New sets the field of that name.
	LabelsAreFields bool
	// Branch, if set, may return statements to stand for an If whose condition is not constant. Its three kids are bound and simplified.
	Branch func(u *Unit, n *Node) []*Node
}

// Unit collects the declarations of one file. Bodies are lowered by Finish, so imports and fields may come in any order.
type Unit struct {
	File *ir.File

	tree     *syntax.File
	style    *Style
	options  lang.Options
	comments []lang.Comment
	symbols  map[string]ir.Symbol
	imports  map[string]imported
	pending  []pending
	inits    map[initialiser]*Node
	fields   map[member]*ir.Field

	// Buffers.
	nodes    []Node
	kids     []*Node
	ops      []ir.Op
	operands []ir.Ref
	tokens   []ir.Token
	scope    map[string]*variable
}

type imported struct{ specifier, member string }

type member struct {
	class *ir.Class
	name  string
}

type initialiser struct {
	class  *ir.Class
	static bool
}

type pending struct {
	method     *ir.Method
	source     *syntax.Node // Only of what could be a test.
	body       *Node
	parameters []*Node
}

// NewUnit begins a file, of which Path, Dialect and Space must be set. name is that of its namespace.
func NewUnit(tree *syntax.File, style *Style, file *ir.File, name string, options lang.Options) *Unit {
	u := &Unit{File: file, tree: tree, style: style, options: options, comments: lang.Comments(tree, style.Comments),
		symbols: map[string]ir.Symbol{}, imports: map[string]imported{}, inits: map[initialiser]*Node{},
		fields: map[member]*ir.Field{}, scope: map[string]*variable{}}
	u.symbol("")
	if !style.ImplicitThis {
		file.Package = file.Space // Keeps qualified names apart.
	}
	file.Namespace = u.Class(nil, ir.Declaration{Name: name, Line: 1, NameLine: 1, EndLine: tree.Root.EndLine, Modifiers: ir.Namespace})
	return u
}

func (u *Unit) symbol(text string) ir.Symbol {
	symbol, ok := u.symbols[text]
	if !ok {
		symbol = ir.Symbol(len(u.File.Symbols))
		u.File.Symbols = append(u.File.Symbols, strings.Clone(text))
		u.symbols[u.File.Symbols[symbol]] = symbol
	}
	return symbol
}

// Keep returns a copy of a part of the source, which the file can hold without keeping all of it alive.
func (u *Unit) Keep(text string) string {
	symbol := u.symbol(text)
	return u.File.Symbols[symbol]
}

// Import makes a name stand for a member of the namespace that a specifier means, or with an empty member, for the namespace itself.
// Other files can import the name in turn, so this also declares a re-export. With the specifier "", it is another name for one of the file's own.
func (u *Unit) Import(name, specifier, member string) { u.imports[name] = imported{specifier, member} }

// ImportAll makes all members of a namespace visible here, and to the files that import this one.
func (u *Unit) ImportAll(specifier string) {
	u.File.Wildcards = append(u.File.Wildcards, ir.Imported(specifier))
}

// Imported returns what Import was told of a name.
func (u *Unit) Imported(name string) (specifier, member string, ok bool) {
	found, ok := u.imports[name]
	return found.specifier, found.member, ok
}

// Declaration returns one with the place of a node, and the given name at that of another.
func (u *Unit) Declaration(name string, at, nameAt *syntax.Node, modifiers ir.Modifiers) ir.Declaration {
	d := ir.Declaration{Name: u.Keep(name), Line: at.Line, NameLine: at.Line, EndLine: at.EndLine, Modifiers: modifiers}
	if nameAt != nil {
		d.NameLine = nameAt.Line
	}
	return d
}

// Class declares a class within another, or with nil, at the top of the file. Set its Extends and Implements to types as written.
func (u *Unit) Class(outer *ir.Class, d ir.Declaration) *ir.Class {
	d.Name = u.Keep(d.Name)
	if outer == u.File.Namespace {
		outer = nil
	}
	class := &ir.Class{Declaration: d, File: u.File, Outer: outer}
	u.File.Classes = append(u.File.Classes, class)
	return class
}

// Field declares a field, unless the class has it, and assigns it a value if one is given. A Final one that is set to a literal is a constant.
// A field that a method assigns through This needs no declaration.
func (u *Unit) Field(class *ir.Class, d ir.Declaration, typeName string, nameAt *syntax.Node, value *Node) *ir.Field {
	field := u.fields[member{class, d.Name}]
	if field == nil {
		field = u.addField(class, d, typeName)
		if nameAt != nil {
			field.NameStart, field.NameEnd = nameAt.Start, nameAt.End
		}
	}
	switch {
	case value == nil:
	case field.Is(ir.Final) && (value.Is(Text) || value.Is(Number)):
		constant := placed(ir.Op{Kind: literalKinds[value.Kind], Name: u.symbol(value.Name)}, value)
		field.Constant = &constant
	default:
		target := u.Beside(Member, field.Name, value, u.Beside(This, "", value))
		u.Initialise(class, field.Is(ir.Static), u.Beside(Assign, "", value, target, value))
	}
	return field
}

func (u *Unit) addField(class *ir.Class, d ir.Declaration, typeName string) *ir.Field {
	d.Name = u.Keep(d.Name)
	if class.Is(ir.Namespace) {
		d.Modifiers |= ir.Static
	}
	field := &ir.Field{Declaration: d, Class: class, TypeName: typeName}
	class.Fields, u.fields[member{class, d.Name}] = append(class.Fields, field), field
	return field
}

// Initialise adds statements to those that run when a class or namespace is loaded, or else when an object is made.
func (u *Unit) Initialise(class *ir.Class, static bool, statements ...*Node) {
	block := u.inits[initialiser{class, static}]
	if block == nil {
		block = u.node(Block, "")
		method := &ir.Method{Class: class, Declaration: ir.Declaration{Name: ir.Constructor}}
		if static {
			method.Modifiers, class.StaticInit = ir.Static, method
		} else {
			class.InstanceInit = method
		}
		u.inits[initialiser{class, static}], u.pending = block, append(u.pending, pending{method: method, body: block})
	}
	block.Kids = append(block.Kids, statements...)
}

// Method adds a method, of which the Declaration and perhaps ResultName, as written, are set. A constructor is named ir.Constructor.
// The receiver is none of the parameters. Without a body it is abstract. asTest is the syntax of what could be a test, and else nil.
func (u *Unit) Method(class *ir.Class, method *ir.Method, asTest *syntax.Node, body *Node, parameters ...*Node) *ir.Method {
	method.Class, method.Name = class, u.Keep(method.Name)
	if class.Is(ir.Namespace) {
		method.Modifiers |= ir.Static
	}
	if body == nil {
		method.Modifiers |= ir.Abstract
	}
	class.Methods = append(class.Methods, method)
	u.pending = append(u.pending, pending{method, asTest, body, parameters})
	return method
}

// Finish lowers the bodies. The syntax tree can be released afterwards.
func (u *Unit) Finish() lang.Lowered {
	for _, p := range u.pending {
		u.lower(p)
	}
	for _, class := range u.File.Classes {
		class.Extends = u.typeName(class.Extends)
		for i, name := range class.Implements {
			class.Implements[i] = u.typeName(name)
		}
		for _, field := range class.Fields {
			field.TypeName = u.typeName(field.TypeName)
		}
	}
	if !u.style.ImplicitThis {
		names := make(map[string]string, len(u.imports))
		for name, from := range u.imports {
			names[u.Keep(name)] = from.qualified("")
		}
		u.File.Imports = ir.NewImports(names)
	}
	return lang.Lowered{File: u.File, ErrorLine: u.tree.ErrorLine, Comments: u.comments}
}

func (u *Unit) lower(p pending) {
	method := p.method
	method.ResultName, method.Extended = u.typeName(method.ResultName), u.Keep(method.Extended)
	for _, parameter := range p.parameters {
		method.Parameters = append(method.Parameters, u.typeName(parameter.Type))
	}
	switch {
	case p.body == nil:
	case u.options.Raw:
		method.Canonical = u.rawTokens(p.source)
	default:
		u.bind(method, p.parameters, p.body)
		body := u.simplify(p.body)
		u.emit(method, p.parameters, body)
		if p.source != nil || u.options.AllTokens {
			method.Canonical = u.print(method.Class, body)
		}
	}
}

func (from imported) qualified(rest string) string {
	name := ir.Imported(from.specifier)
	for _, part := range []string{from.member, rest} {
		if part != "" {
			name += "." + part
		}
	}
	return name
}

// typeName spells a type so that the linker finds it whatever the file calls it.
func (u *Unit) typeName(written string) string {
	if written == "" || written[0] == '"' || u.style.ImplicitThis {
		return u.Keep(written)
	}
	first, rest, _ := strings.Cut(written, ".")
	if from, ok := u.imports[first]; ok {
		return u.Keep(from.qualified(rest))
	}
	return u.Keep(ir.OwnNamespace + "." + written)
}
