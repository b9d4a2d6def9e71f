package script

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/lang/syntax"
)

// scope holds what names stand for in one run of the code that declares tests. A nil node is a value that is not known.
type scope struct {
	declared map[string]*syntax.Node
	given    map[string]value
	outer    *scope
}

// value is an expression with the scope in which its names are looked up.
type value struct {
	node  *syntax.Node
	scope *scope
}

func (s *scope) find(name string) (v value, ok bool) {
	for ; s != nil; s = s.outer {
		if v, ok = s.given[name]; ok {
			return v, true
		}
		if node, ok := s.declared[name]; ok {
			return value{node, s}, true
		}
	}
	return value{}, false
}

func (s *scope) has(name string) bool {
	_, ok := s.find(name)
	return ok
}

// bind returns the scope in which parameters have some arguments.
func (c *converter) bind(outer *scope, parameters []*syntax.Node, arguments []value) *scope {
	if len(parameters) == 0 {
		return outer
	}
	inner := &scope{given: map[string]value{}, outer: outer}
	for i, parameter := range parameters {
		c.bindPattern(inner, patternOf(parameter), valueAt(arguments, i))
	}
	return inner
}

func valueAt(values []value, i int) value {
	if i < len(values) {
		return values[i]
	}
	return value{}
}

func (c *converter) bindPattern(s *scope, pattern *syntax.Node, v value) {
	if isName(pattern) {
		s.given[c.text(pattern)] = v
		return
	}
	elements, _ := c.elements(v)
	position := 0
	for i := 0; pattern != nil && i < len(pattern.Children); i++ {
		switch entry := &pattern.Children[i]; {
		case entry.Kind == ",":
			position++
		case !entry.Named:
		case pattern.Is("array_pattern") && !entry.Is("rest_pattern"):
			c.bindPattern(s, patternOf(entry), valueAt(elements, position))
		case entry.Is("pair_pattern"):
			c.bindPattern(s, patternOf(entry.Child("value")), c.entry(v, c.keyOf(entry)))
		default:
			c.bindPattern(s, patternOf(entry), c.entry(v, c.keyOf(entry)))
		}
	}
}

// maxSteps bounds the names and members that one value is followed through.
const maxSteps = 16

// evaluate follows names and members to the expression that makes a value. Its node is nil if that is not known.
func (c *converter) evaluate(v value) value {
	var keys []string // The members that are still to be taken, the next one last.
	for range maxSteps {
		switch object, name := c.split(v.node); {
		case isName(v.node):
			v, _ = v.scope.find(c.text(v.node))
		case object != nil:
			v.node, keys = object, append(keys, name)
		case v.node.Is("ternary_expression"):
			holds, isKnown := c.truth(value{bare(v.node.Child("condition")), v.scope})
			if !isKnown {
				return value{}
			}
			v.node = bare(v.node.Child(branches[holds]))
		case len(keys) == 0:
			return v
		default:
			v, keys = c.entryOfLiteral(v, keys[len(keys)-1]), keys[:len(keys)-1]
		}
	}
	return value{}
}

var branches = map[bool]string{true: "consequence", false: "alternative"}

// undefined is the value of an argument that is left out.
var undefined = &syntax.Node{Kind: "undefined"}

// truth evaluates a condition that is a literal or a name for one, perhaps negated or compared with undefined.
func (c *converter) truth(v value) (holds, isKnown bool) {
	isNegated := false
	for range maxSteps {
		switch operator := c.text(v.node.Child("operator")); {
		case isName(v.node):
			v, _ = v.scope.find(c.text(v.node))
		case (operator == "===" || operator == "!==") && v.node.Child("right").Is("undefined") && isName(v.node.Child("left")):
			given, _ := v.scope.find(c.text(v.node.Child("left")))
			return (operator == "===") != isNegated, given.node.Is("undefined")
		case operator == "!":
			v.node, isNegated = bare(v.node.Child("argument")), !isNegated
		default:
			return v.node.Is("true") != isNegated, v.node.Is("true") || v.node.Is("false") || v.node.Is("undefined")
		}
	}
	return false, false
}

func (c *converter) entry(object value, key string) value {
	return c.entryOfLiteral(c.evaluate(object), key)
}

func (c *converter) entryOfLiteral(object value, key string) value {
	if key == "" || object.node.First("spread_element") != nil {
		return value{}
	}
	return value{c.option(object.node, key), object.scope}
}

// elements returns those of an array literal.
func (c *converter) elements(v value) (elements []value, known bool) {
	if v = c.evaluate(v); !v.node.Is("array") || v.node.First("spread_element") != nil {
		return nil, false
	}
	for _, element := range partsOf(v.node) {
		elements = append(elements, value{element, v.scope})
	}
	return elements, true
}

// title returns a title's text. Where that is not exact, what is not known stands as ${…}.
func (c *converter) title(v value) (text string, isExact bool) {
	parts := 0
	return c.titlePart(v, &parts)
}

// maxTitleParts keeps titles that are joined from each other from growing without end.
const maxTitleParts = 64

func (c *converter) titlePart(v value, parts *int) (text string, isExact bool) {
	*parts++
	made := c.evaluate(v)
	isExact = true
	add := func(part *syntax.Node) {
		piece, isKnown := c.titlePart(value{bare(part), made.scope}, parts)
		text, isExact = text+piece, isExact && isKnown
	}
	object, member := c.split(v.node)
	switch n := made.node; {
	case v.node == nil:
	case *parts > maxTitleParts:
		return "${…}", false
	case isText(n):
		for part := range n.Parts {
			if part.Is("template_substitution") {
				add(part.Operand())
			} else {
				text += unescape(c.text(part), part.Is("escape_sequence"))
			}
		}
		text = joinSurrogates(text)
	case n.Is("binary_expression") && c.text(n.Child("operator")) == "+" && c.isTextual(n, made.scope):
		add(n.Child("left"))
		add(n.Child("right"))
	case n == undefined:
		return n.Kind, true
	case c.isPlainLiteral(n):
		return c.text(n), true
	case member == "name" && isName(object) && c.isDeclaration(value{object, v.scope}): // As in describe(Cart.name).
		return c.libraryName(object), true
	case *parts == 1 && (isFunctionDeclaration(n) || n.Is("class_declaration")):
		return c.text(n.Child("name")), true
	default:
		return "${" + strings.Join(strings.Fields(c.text(v.node)), " ") + "}", false
	}
	return text, isExact
}

// isDeclaration takes a name for that of a class or a function.
func (c *converter) isDeclaration(v value) bool {
	from, isImported := c.originOf(v.node)
	made := c.evaluate(v).node
	return isImported && from.member != "" && from.member != defaultExport || isFunctionDeclaration(made) || made.Is("class_declaration")
}

// isTextual tells a concatenation from a sum, by its last two terms.
func (c *converter) isTextual(sum *syntax.Node, s *scope) bool {
	left, right := bare(sum.Child("left")), bare(sum.Child("right"))
	return isText(c.evaluate(value{right, s}).node) || isText(c.evaluate(value{left, s}).node) || left.Is("binary_expression")
}

var plainNumber = lazy.Regexp(`^(0|-?[1-9]\d{0,14})(\.\d{0,5}[1-9])?$`)

// isPlainLiteral recognises a value other than text that prints as it is written.
func (c *converter) isPlainLiteral(n *syntax.Node) bool {
	return n.Is("true") || n.Is("false") || n.Is("null") || n.Is("undefined") || n != nil && plainNumber().MatchString(c.text(n))
}

// surrogate marks half of a UTF-16 pair, which four hexadecimal digits follow.
const surrogate = "\x00"

func unescape(text string, isEscape bool) string {
	if !isEscape || len(text) < 2 {
		return strings.ReplaceAll(text, "\r\n", "\n")
	}
	switch rest := text[1:]; rest[0] {
	case '\n', '\r':
		return ""
	case 'u', 'x':
		code, _ := strconv.ParseUint(strings.Trim(rest[1:], "{}"), 16, 31)
		if utf16.IsSurrogate(rune(code)) {
			return surrogate + strconv.FormatUint(code, 16)
		}
		return string(rune(code))
	case 'n', 'r', 't', 'b', 'f', 'v':
		character, _, _, _ := strconv.UnquoteChar(text, 0)
		return string(character)
	default:
		return rest
	}
}

var surrogatePair = lazy.Regexp(`(\x00[0-9a-f]{4}){2}`)

func joinSurrogates(text string) string {
	if !strings.Contains(text, surrogate) {
		return text
	}
	return surrogatePair().ReplaceAllStringFunc(text, func(pair string) string {
		high, _ := strconv.ParseUint(pair[1:5], 16, 31)
		low, _ := strconv.ParseUint(pair[6:], 16, 31)
		return string(utf16.DecodeRune(rune(high), rune(low)))
	})
}

// quotedByVitest stands around text from a row's property, which Vitest puts in quotes and Jest does not.
const quotedByVitest = "\x01"

var placeholder = lazy.Regexp(`%[sdifjopO#$%]|\$[\w#]+(\.\w+)*`)

// fillTitle puts a row's values into the title of .each. It returns the title as it is if one of them is not known.
func (c *converter) fillTitle(title string, row []value, index int) (filled string, isExact bool) {
	first, used := c.evaluate(valueAt(row, 0)), 0
	isExact = first.node != nil
	isObject := len(row) == 1 && first.node.Is("object")
	filled = placeholder().ReplaceAllStringFunc(title, func(mark string) (text string) {
		var known bool
		switch {
		case mark == "%%":
			return "%"
		case mark == "%#":
			return strconv.Itoa(index)
		case mark == "%$":
			return strconv.Itoa(index + 1)
		case mark[0] == '%':
			text, known = c.format(mark[1], c.evaluate(valueAt(row, used)))
			used++
		case isObject:
			v := first
			for key := range strings.SplitSeq(mark[1:], ".") {
				v = c.entry(v, key)
			}
			if text, known = c.format('s', c.evaluate(v)); isText(c.evaluate(v).node) {
				text = quotedByVitest + text + quotedByVitest
			}
		}
		isExact = isExact && known
		return text
	})
	if !isExact {
		return title, filled == title && !placeholder().MatchString(title)
	}
	return filled, true
}

func (c *converter) format(verb byte, v value) (text string, known bool) {
	if v.node == nil {
		return "", false
	}
	text, known = c.title(v)
	switch {
	case !isText(v.node):
		return text, c.isPlainLiteral(v.node) && (verb == 's' || verb == 'j' && text != "undefined" || verb == 'p' || v.node.Is("number") && (verb != 'i' || !strings.Contains(text, ".")))
	case verb == 'j' || verb == 'p':
		return `"` + text + `"`, known && strconv.Quote(text) == `"`+text+`"`
	}
	return text, known && verb == 's' && !strings.ContainsAny(text, "%$")
}
