package java

import (
	"strconv"
	"strings"

	"neuroflake/internal/lang"
)

// maxConstantText is the length of the longest string whose value is kept.
const maxConstantText = 64

// textOf gives up on escapes and on characters beyond ASCII, whose length in Java is another.
func textOf[T string | []byte](content T) constant {
	if len(content) > maxConstantText || strings.ContainsFunc(string(content), func(r rune) bool { return r == '\\' || r > '~' }) {
		return constant{}
	}
	return constant{kind: textual, text: string(content)}
}

// evaluateCall knows the methods of the JDK that give a constant for constants.
func (b *body) evaluateCall(call *node, depth int) constant {
	object, name := call.Child("object"), b.lastName(call)
	if !foldable[name] {
		return constant{}
	}
	var args []constant
	for argument := range call.Child("arguments").Parts {
		if args = append(args, b.evaluateTo(argument, depth)); !args[len(args)-1].known() {
			return constant{}
		}
	}
	if receiver := b.evaluateTo(object, depth); receiver.kind == textual {
		return textMethod(receiver.text, name, args)
	}
	if b.isEmptyCollection(object) {
		return textMethod("", name, args)
	}
	if class := b.lastName(object); isDottedName(object) && len(args) > 0 {
		return staticMethod(class+"."+name, args[0], args[len(args)-1])
	}
	return constant{}
}

var foldable = lang.NameSet("length size isEmpty equals contains startsWith endsWith abs min max parseInt parseLong parseBoolean")

func textMethod(text, name string, args []constant) constant {
	switch {
	case len(args) == 0 && (name == "length" || name == "size"):
		return integerOf(int64(len(text)))
	case len(args) == 0 && name == "isEmpty":
		return booleanOf(text == "")
	case len(args) != 1 || args[0].kind != textual || text == "" && args[0].text == "":
		return constant{}
	}
	switch other := args[0].text; name {
	case "equals":
		return booleanOf(text == other)
	case "contains":
		return booleanOf(strings.Contains(text, other))
	case "startsWith":
		return booleanOf(strings.HasPrefix(text, other))
	case "endsWith":
		return booleanOf(strings.HasSuffix(text, other))
	}
	return constant{}
}

func staticMethod(name string, first, last constant) constant {
	if first.kind == integer && last.kind == integer {
		switch name {
		case "Math.abs":
			return integerOf(max(first.value, -first.value))
		case "Math.min":
			return integerOf(min(first.value, last.value))
		case "Math.max":
			return integerOf(max(first.value, last.value))
		}
	}
	if first.kind != textual || last != first {
		return constant{}
	}
	switch name {
	case "Integer.parseInt", "Long.parseLong":
		if value, err := strconv.ParseInt(first.text, 10, 64); err == nil {
			return integerOf(value)
		}
	case "Boolean.parseBoolean":
		return booleanOf(strings.EqualFold(first.text, "true"))
	}
	return constant{}
}

var emptyFactories = lang.NameSet("List.of Set.of Stream.empty Arrays.asList Collections.emptyList Collections.emptySet")

// isEmptyCollection recognises an array or collection that is made on the spot, with nothing in it.
func (b *body) isEmptyCollection(n *node) bool {
	switch n = withoutParentheses(n); {
	case n.Is("array_creation_expression") && n.Child("value") != nil:
		return n.Child("value").Operand() == nil
	case n.Is("array_creation_expression"):
		return b.evaluate(n.First("dimensions_expr").Operand()) == integerOf(0)
	case n.Child("arguments") == nil || n.Child("arguments").Operand() != nil:
		return false
	case n.Is("object_creation_expression"):
		return n.First("class_body") == nil && b.makesIdleObject(n)
	}
	return emptyFactories[b.lastName(n.Child("object"))+"."+b.lastName(n)]
}
