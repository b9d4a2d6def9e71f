package golang

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

var style = &neutral.Style{
	Comments: lang.CommentMarks{Leading: "/*", Closing: "*/"},
	Logging: lang.NameSet(`fmt.Print fmt.Printf fmt.Println log.Print log.Printf log.Println global.print global.println
		slog.Debug slog.Info slog.Warn slog.Error T.Log T.Logf T.Helper TB.Log TB.Logf TB.Helper F.Log F.Logf B.Helper`),
	Idle:            lang.NameSet("slice.new array.new map.new chan.new fmt.Sprint fmt.Sprintf fmt.Sprintln fmt.Errorf errors.New time.Duration"),
	LabelsAreFields: true,
	Branch:          asAssertion,
}

// unit converts one file.
type unit struct {
	*neutral.Unit
	tree       *syntax.File
	isTestFile bool
	classes    map[string]*ir.Class
	// types and results hold what the file itself declares: each type's definition, and each function's result.
	types, results map[string]*syntax.Node
	// pointers holds the file's variables that are such, and servers its functions and methods that loop without end.
	pointers, servers map[string]bool
	body
}

// takesTest recognises a package of helpers, whose functions are given the test.
var takesTest = regexp.MustCompile(`\btesting\.(T|TB)\b|\.TestingT\b|\bsuite\.Suite\b`)

// Lower implements lang.FrontEnd.
func (f FrontEnd) Lower(name string, text []byte, options lang.Options) (lang.Lowered, error) {
	tree, err := f.Parse(name, text)
	if err != nil {
		return lang.Lowered{}, err
	}
	defer tree.Release()
	dir, isTestFile := path.Dir(name), strings.HasSuffix(name, "_test.go")
	file := &ir.File{Path: name, Space: dir, Module: dir, Dialect: f.Dialect(), TestCode: isTestFile}
	packageName, isExternal := strings.CutSuffix(tree.Text(tree.Root.First("package_clause").Operand()), "_test")
	if isExternal && isTestFile {
		file.Space += externalSuffix
	}
	if packageName == "" {
		packageName = "main"
	}
	u := &unit{Unit: neutral.NewUnit(tree, style, file, packageName, options), tree: tree, isTestFile: isTestFile,
		classes: map[string]*ir.Class{}, types: map[string]*syntax.Node{}, results: map[string]*syntax.Node{},
		pointers: map[string]bool{}, servers: map[string]bool{}}
	u.eachDeclaration(tree.Root, u.survey)
	u.eachDeclaration(tree.Root, u.declare)
	return u.Finish(), nil
}

// eachDeclaration looks through groups, and through what a syntax error has wrapped.
func (u *unit) eachDeclaration(under *syntax.Node, visit func(*syntax.Node)) {
	for n := range under.Parts {
		switch n.Kind {
		case "ERROR", "import_declaration", "import_spec_list", "type_declaration", "const_declaration", "var_declaration", "var_spec_list":
			u.eachDeclaration(n, visit)
		default:
			visit(n)
		}
	}
}

// survey notes what converting the bodies needs to know, wherever in the file it stands.
func (u *unit) survey(n *syntax.Node) {
	switch name := u.text(n.Child("name")); n.Kind {
	case "import_spec":
		usual, specifier := specifierOf(strings.Trim(u.text(n.Child("path")), "\"`"))
		switch name {
		case "":
			u.Import(usual, specifier, "")
			u.Import(ir.SimpleName(ir.Imported(strings.TrimSuffix(specifier, ":"+usual))), specifier, "")
		case ".":
			u.ImportAll(specifier)
		default:
			u.Import(name, specifier, "")
		}
		if !u.File.TestCode && (specifier == "testing" || strings.Contains(specifier, "/testify/")) {
			u.File.TestCode = takesTest.MatchString(u.tree.Source)
		}
	case "type_spec", "type_alias":
		u.types[name] = n.Child("type")
	case "var_spec":
		u.pointers[name] = u.isPointer(n)
	case "function_declaration":
		u.results[name] = n.Child("result")
		fallthrough
	case "method_declaration":
		u.servers[name] = u.servers[name] || serves(n)
	}
}

func (u *unit) declare(n *syntax.Node) {
	switch n.Kind {
	case "type_spec", "type_alias":
		u.begin(n)
		u.declareType(u.text(n.Child("name")), n, n.Child("type"))
	case "const_spec", "var_spec":
		u.begin(n)
		u.declareVariables(n)
	case "function_declaration", "method_declaration":
		u.begin(n)
		u.declareFunction(n)
	}
}

// class returns the file's part of a type, which is Implicit until the type's own declaration is seen.
func (u *unit) class(name string, at *syntax.Node) *ir.Class {
	if u.classes[name] == nil {
		u.classes[name] = u.Class(nil, u.Declaration(name, at, nil, ir.Partial|ir.Implicit))
	}
	return u.classes[name]
}

func (u *unit) declareType(name string, at, definition *syntax.Node) {
	class := u.class(name, at)
	class.Declaration = u.Declaration(name, at, at.Child("name"), ir.Partial)
	switch {
	case definition.Is("struct_type"):
		for field := range definition.First("field_declaration_list").Parts {
			u.declareFields(class, field)
		}
	case definition.Is("interface_type"):
		class.Modifiers |= ir.Abstract
		for member := range definition.Parts {
			if member.Is("method_elem") {
				u.Method(class, u.signature(member), nil, nil)
			} else {
				embed(class, u.typeName(member.Operand()))
			}
		}
	default:
		class.Extends = u.typeName(definition)
	}
}

func embed(class *ir.Class, typeName string) {
	if class.Extends == "" {
		class.Extends = typeName
	} else {
		class.Implements = append(class.Implements, typeName)
	}
}

func (u *unit) declareFields(class *ir.Class, declaration *syntax.Node) {
	typeName := u.typeName(declaration.Child("type"))
	names := withRole(declaration, "name")
	if len(names) == 0 {
		embed(class, typeName)
		u.Field(class, u.Declaration(ir.SimpleName(typeName), declaration, nil, 0), typeName, declaration, nil)
	}
	for _, name := range names {
		u.Field(class, u.Declaration(u.text(name), declaration, name, 0), typeName, name, nil)
	}
}

func (u *unit) declareVariables(spec *syntax.Node) {
	var modifiers ir.Modifiers
	if spec.Is("const_spec") {
		modifiers = ir.Final
	}
	declared, values := spec.Child("type"), partsOf(spec.Child("value"))
	for i, name := range withRole(spec, "name") {
		given := element(values, i)
		switch {
		case u.text(name) != "_":
			value, typeName := u.expression(given), u.typeName(declared)
			if len(values) == 0 && u.isMadeByDeclaring(declared) {
				value = u.zero(declared, name)
			} else if modifiers == 0 && u.isEmptyText(given) {
				value, typeName = nil, cmp.Or(typeName, goDialect.TextType)
			}
			u.Field(u.File.Namespace, u.Declaration(u.text(name), spec, name, modifiers), typeName, name, value)
		case declared != nil && given != nil: // As in var _ Store = (*disk)(nil), the only place where Go says what a type implements.
			given.Walk(func(n *syntax.Node) bool {
				if len(n.Children) == 0 && u.types[u.text(n)] != nil {
					class := u.class(u.text(n), spec)
					class.Implements = append(class.Implements, u.typeName(declared))
				}
				return true
			})
		}
	}
}

// signature gives a function the type of its first result. Go has no overloads, so any call of its name means it.
func (u *unit) signature(n *syntax.Node) *ir.Method {
	name := n.Child("name")
	return &ir.Method{Declaration: u.Declaration(u.text(name), n, name, ir.AnyArity), ResultName: u.typeName(resultType(n.Child("result"), 0))}
}

func (u *unit) declareFunction(n *syntax.Node) {
	method, class := u.signature(n), u.File.Namespace
	if receiver := n.Child("receiver").Operand(); receiver != nil {
		class = u.class(u.typeName(receiver.Child("type")), n)
		method.Modifiers |= ir.Final // A type that embeds this one does not override it.
	}
	isFunction := class == u.File.Namespace
	switch {
	case n.Child("body") == nil:
		u.Method(class, method, nil, nil)
	case isFunction && method.Name == "init":
		u.Initialise(class, true, u.Node(neutral.Inline, "", n, u.functionBody(n)))
	case isFunction && u.isTestFile && method.Name == "TestMain" && u.takes(n, "M"):
		u.declareMain(n)
	case u.isTestFile && isFunction && u.isTest(n), u.File.TestCode && !isFunction && strings.HasPrefix(method.Name, "Test"):
		u.declareTest(class, method, n)
	default:
		u.Method(class, method, nil, u.functionBody(n), u.parameters(n)...)
	}
}

func (u *unit) text(n *syntax.Node) string { return u.tree.Text(n) }

func partsOf(n *syntax.Node) (parts []*syntax.Node) {
	for part := range n.Parts {
		parts = append(parts, part)
	}
	return parts
}

// withRole returns the named children that have a role, such as each name of a declaration.
func withRole(n *syntax.Node, role string) (parts []*syntax.Node) {
	for part := range n.Parts {
		if part.Field == role {
			parts = append(parts, part)
		}
	}
	return parts
}

// element returns nil past the end of a list, as broken code may have too few.
func element[T any](list []*T, i int) *T {
	if i < 0 || i >= len(list) {
		return nil
	}
	return list[i]
}
