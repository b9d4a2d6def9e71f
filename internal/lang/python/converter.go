package python

import (
	"strconv"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

type node = neutral.Node

// converter puts one module into the neutral tree.
type converter struct {
	*neutral.Unit
	tree *syntax.File

	class       *classContext     // The one whose body is being converted, or the module's own.
	scope       *scope            // Nil outside functions.
	aliases     map[string]string // The temporaries that stand for the variables of comprehensions.
	temporaries int
	// namesTests is set if the module has functions that are named as tests usually are.
	namesTests bool
}

// classContext is what the body of a class or module has said so far.
type classContext struct {
	*ir.Class
	outer      *classContext
	decorators []*syntax.Node
	attributes map[string]bool
	fixtures   map[string]bool
	functions  map[string]*ir.Method
}

// scope is one function.
type scope struct {
	outer    *scope
	receiver string // The parameter that is self or cls.
	isClass  bool   // It is cls.
	// locals is false for a name that a global statement has excluded.
	locals map[string]bool
	// functions holds those that are defined within, until one is run in place.
	functions map[string]*syntax.Node
	method    *ir.Method // The outermost function.
	// fixture is the field that takes what a fixture returns or yields.
	fixture string
	// isManager is set for a generator that a decorator makes a context manager.
	isManager bool
	asserts   bool
}

func (c *converter) text(n *syntax.Node) string { return c.tree.Text(n) }

// scopeOf returns the function that a name is a local of, or nil.
func (c *converter) scopeOf(name string) *scope {
	for s := c.scope; s != nil; s = s.outer {
		if isLocal, known := s.locals[name]; known && isLocal {
			return s
		} else if known {
			break
		}
	}
	return nil
}

func (c *converter) isLocal(name string) bool { return c.aliases[name] != "" || c.scopeOf(name) != nil }

// temporary returns a name that no source can have.
func (c *converter) temporary() string {
	c.temporaries++
	return " " + strconv.Itoa(c.temporaries)
}

// dotted returns a chain of attributes that begins with no local, as in os.path.join, or "".
func (c *converter) dotted(n *syntax.Node) string {
	root := n
	for root.Is("attribute") {
		root = root.Child("object")
	}
	if !root.Is("identifier") || c.isLocal(c.text(root)) {
		return ""
	}
	if text := c.text(n); !strings.ContainsAny(text, " \t\n\\#") {
		return text
	}
	return c.dotted(n.Child("object")) + "." + c.text(n.Child("attribute"))
}

// qualified is dotted with the name of what its first part imports.
func (c *converter) qualified(n *syntax.Node) string {
	name := c.dotted(n)
	first, _, _ := strings.Cut(name, ".")
	specifier, member, isImported := c.Imported(first)
	switch {
	case !isImported || specifier == first && member == "":
		return name
	case member == "":
		return specifier + name[len(first):]
	}
	return specifier + "." + member + name[len(first):]
}

// lastName returns the name of an attribute or a variable, and "" for a local or anything else.
func (c *converter) lastName(n *syntax.Node) string {
	if n.Is("attribute") {
		return c.text(n.Child("attribute"))
	}
	return ir.SimpleName(c.qualified(n))
}

func (c *converter) name(name string, at *syntax.Node) *node { return c.Node(neutral.Name, name, at) }

func (c *converter) block(at *syntax.Node, statements ...*node) *node {
	return c.Node(neutral.Block, "", at, statements...)
}

func (c *converter) assign(at *syntax.Node, target, value *node) *node {
	return c.Node(neutral.Assign, "", at, target, value)
}

func (c *converter) operator(name string, at *syntax.Node, operands ...*node) *node {
	return c.Node(neutral.Operator, name, at, operands...)
}

// own returns a member of the receiver or, outside a class, of the module.
func (c *converter) own(name string, at *syntax.Node) *node {
	return c.Node(neutral.Member, name, at, c.Node(neutral.This, "", at))
}

// libraryCall calls a function of a module, or with "", a built-in one, whatever the file imports.
func (c *converter) libraryCall(module, name string, at *syntax.Node, arguments ...*node) *node {
	return c.Call(name, at, c.Node(neutral.Namespace, module, at), arguments...)
}

// perhaps returns a statement that may or may not run.
func (c *converter) perhaps(at *syntax.Node, statement *node) *node {
	return c.Node(neutral.If, "", at, nil, statement)
}

// parts returns the named children of a node.
func parts(n *syntax.Node) (named []*syntax.Node) {
	for part := range n.Parts {
		named = append(named, part)
	}
	return named
}

func unparenthesised(n *syntax.Node) *syntax.Node {
	for n.Is("parenthesized_expression") {
		n = n.Operand()
	}
	return n
}

// invocation is the syntax of a call, or of a decorator that may be one.
type invocation struct {
	at, function *syntax.Node
	positional   []*syntax.Node
	keywords     []*syntax.Node
}

func invocationOf(n *syntax.Node) invocation {
	if !n.Is("call") {
		return invocation{at: n, function: n}
	}
	call := invocation{at: n, function: unparenthesised(n.Child("function"))}
	arguments := n.Child("arguments")
	if arguments.Is("generator_expression") {
		call.positional = []*syntax.Node{arguments}
		return call
	}
	for argument := range arguments.Parts {
		if argument.Is("keyword_argument") {
			call.keywords = append(call.keywords, argument)
		} else {
			call.positional = append(call.positional, unparenthesised(argument))
		}
	}
	return call
}

// receiver returns what a method is called on, or nil.
func (call *invocation) receiver() *syntax.Node { return call.function.Child("object") }

// argument returns the one at a position, or else the one with a keyword, or nil.
func (c *converter) argument(call *invocation, position int, keyword string) *syntax.Node {
	if 0 <= position && position < len(call.positional) {
		return call.positional[position]
	}
	for _, given := range call.keywords {
		if c.text(given.Child("name")) == keyword {
			return unparenthesised(given.Child("value"))
		}
	}
	return nil
}

// literal returns the content of a string that has no other parts, or "".
func (c *converter) literal(n *syntax.Node) string {
	if !n.Is("string") || n.First("interpolation") != nil {
		return ""
	}
	return c.text(n.First("string_content"))
}

// literals returns the strings in a list or a tuple, or the one that a node is.
func (c *converter) literals(nodes ...*syntax.Node) (texts []string) {
	for _, n := range nodes {
		if n.Is("list") || n.Is("tuple") || n.Is("expression_list") || n.Is("parenthesized_expression") {
			texts = append(texts, c.literals(parts(n)...)...)
		} else if text := c.literal(n); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}
