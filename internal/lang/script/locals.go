package script

import (
	"strconv"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// locals follows the names in scope, so that none is taken for a library's, and one that is used before its declaration is hoisted.
type locals struct {
	visible map[string]*local
	hidden  []*local
	// lastFree holds where each name was last used while no local had it.
	lastFree map[string]int32
	// inner is the innermost block, and outer the body of the innermost function.
	inner, outer *block
	temporaries  int
}

type local struct {
	name     string
	previous *local
	// from is set for another name of a module, or of its member.
	from   *origin
	sleeps bool
}

type block struct {
	start   int32
	mark    int
	hoisted []*neutral.Node
	outside *block
}

func newLocals() locals { return locals{visible: map[string]*local{}, lastFree: map[string]int32{}} }

func (l *locals) open(at *syntax.Node) {
	l.inner = &block{start: at.Start, mark: len(l.hidden), outside: l.inner}
}

// close ends the innermost block, and returns the declarations that must begin it.
func (l *locals) close() []*neutral.Node {
	ended := l.inner
	for i := len(l.hidden) - 1; i >= ended.mark; i-- {
		l.visible[l.hidden[i].name] = l.hidden[i].previous
	}
	l.hidden, l.inner = l.hidden[:ended.mark], ended.outside
	return ended.hoisted
}

func (l *locals) add(name string) *local {
	added := &local{name: name, previous: l.visible[name]}
	l.visible[name], l.hidden = added, append(l.hidden, added)
	return added
}

// temporary returns a name that no source can have.
func (l *locals) temporary() string {
	l.temporaries++
	return strconv.Itoa(l.temporaries)
}

// name converts a use of a name.
func (c *converter) name(n *syntax.Node) *neutral.Node {
	name := c.text(n)
	switch known := c.visible[name]; {
	case known != nil && known.from != nil:
		return c.imported(*known.from, n)
	case known != nil:
	case name == "__dirname":
		return c.Text("${__dirname}", n)
	default:
		c.lastFree[name] = n.Start + 1
	}
	return c.Node(neutral.Name, name, n)
}

// declare returns the statement that gives a new local its value. A var belongs to its whole function.
func (c *converter) declare(name *syntax.Node, typeName string, value *neutral.Node, isVar bool) *neutral.Node {
	text, home := c.text(name), c.inner
	if isVar && c.outer != nil {
		home = c.outer
	}
	usedBefore := c.lastFree[text] > home.start
	c.add(text)
	if home == c.inner && !usedBefore {
		return c.Declare(text, typeName, name, value)
	}
	home.hoisted = append(home.hoisted, c.Declare(text, typeName, name, nil))
	if value == nil {
		return nil
	}
	return c.Node(neutral.Assign, "", name, c.Node(neutral.Name, text, name), value)
}

// unpack hands each name or other target in a pattern its part of a value. keep takes the statements that it needs for that.
func (c *converter) unpack(pattern *syntax.Node, value *neutral.Node, keep func(*neutral.Node), set func(target *syntax.Node, value *neutral.Node)) {
	pattern = patternOf(pattern)
	switch {
	case pattern == nil:
		return
	case pattern.Is("rest_pattern"):
		c.unpack(pattern.Operand(), value, keep, set)
		return
	case !pattern.Is("object_pattern") && !pattern.Is("array_pattern"):
		set(pattern, value)
		return
	case value != nil && !value.Is(neutral.Name) && !value.Is(neutral.Namespace):
		whole := c.temporary()
		keep(c.Declare(whole, "", pattern, value))
		value = c.Node(neutral.Name, whole, pattern)
	}
	position := 0
	for i := range pattern.Children {
		entry := &pattern.Children[i]
		if entry.Kind == "," {
			position++
		}
		if entry.Named {
			part := c.partOf(value, entry, pattern.Is("array_pattern"), position)
			if entry.Is("pair_pattern") {
				entry = entry.Child("value")
			}
			c.unpack(entry, part, keep, set)
		}
	}
}

func (c *converter) partOf(whole *neutral.Node, entry *syntax.Node, byPosition bool, position int) *neutral.Node {
	if whole == nil {
		return nil
	}
	whole = c.Node(whole.Kind, whole.Name, entry)
	switch key := c.keyOf(entry); {
	case entry.Is("rest_pattern"):
	case byPosition:
		return c.Node(neutral.Operator, ir.Index, entry, whole, c.Number(strconv.Itoa(position), entry))
	case key != "":
		return c.Node(neutral.Member, key, entry, whole)
	}
	return whole
}

// declarePattern appends the statements that declare the names in a pattern.
func (c *converter) declarePattern(out []*neutral.Node, pattern *syntax.Node, typeName string, value *neutral.Node, isVar bool) []*neutral.Node {
	keep := func(statement *neutral.Node) { out = append(out, statement) }
	if !isName(pattern) {
		typeName = ""
	}
	c.unpack(pattern, value, keep, func(name *syntax.Node, value *neutral.Node) { keep(c.declare(name, typeName, value, isVar)) })
	return out
}

// function converts a function's parameters and body.
func (c *converter) function(n *syntax.Node) (body *neutral.Node, parameters []*neutral.Node) {
	c.open(n)
	outer := c.outer
	c.outer = c.inner
	var statements []*neutral.Node
	for _, parameter := range parametersOf(n) {
		pattern, name := patternOf(parameter), c.temporary()
		if isName(pattern) {
			name = c.add(c.text(pattern)).name
		} else {
			statements = c.declarePattern(statements, pattern, "", c.Node(neutral.Name, name, parameter), false)
		}
		parameters = append(parameters, c.Declare(name, c.typeName(parameter.Child("type")), parameter, nil))
		if isParameterProperty(parameter) {
			own := c.Node(neutral.Member, name, parameter, c.Node(neutral.This, "", parameter))
			statements = append(statements, c.Node(neutral.Assign, "", parameter, own, c.Node(neutral.Name, name, parameter)))
		}
	}
	if code := n.Child("body"); code.Is("statement_block") {
		statements = c.statements(statements, code)
	} else if code != nil {
		statements = c.result(statements, code, code)
	}
	c.outer = outer
	return c.Node(neutral.Block, "", n, append(c.close(), statements...)...), parameters
}

func isParameterProperty(parameter *syntax.Node) bool {
	return parameter.First("accessibility_modifier") != nil || parameter.First("readonly") != nil
}

// withThis converts a function in which this does, or does not, stand for the object of the class around it.
func (c *converter) withThis(hasThis bool, n *syntax.Node) (body *neutral.Node, parameters []*neutral.Node) {
	defer func(outer bool) { c.hasThis = outer }(c.hasThis)
	c.hasThis = hasThis
	return c.function(n)
}

func (c *converter) lambda(n *syntax.Node) *neutral.Node {
	body, parameters := c.withThis(c.hasThis && n.Is("arrow_function"), n)
	return c.Node(neutral.Function, "", n, append([]*neutral.Node{body}, parameters...)...)
}

// inPlace converts a callback as code that runs where it is written, or a call of whatever else stands for it.
func (c *converter) inPlace(callback *syntax.Node) *neutral.Node {
	if !isFunction(callback) {
		return c.invoke(invocation{at: callback, callee: callback})
	}
	body, parameters := c.function(callback)
	body.Kids = append(parameters, body.Kids...)
	return c.Node(neutral.Inline, "", callback, body)
}
