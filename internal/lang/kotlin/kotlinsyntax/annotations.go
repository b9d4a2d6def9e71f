package kotlinsyntax

import (
	"slices"

	"neuroflake/internal/lang/syntax"
)

// Annotation is the kind of the nodes that lead the children of a declaration, or of the file. Their children are plain tokens.
const Annotation = "annotation"

// annotation is one that the grammar does not get to see: it would often read an annotated class as an expression, with no error.
type annotation struct {
	tokens []token
	next   int32 // Where the code after it begins.
}

// takeAnnotations blanks the annotations in text, and separates their tokens from the others.
func takeAnnotations(tokens []token, text []byte) (code []token, taken []annotation) {
	matchBrackets(tokens)
	code, waiting, lineBreak := tokens[:0], 0, int32(0)
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if lineBreak == 0 {
			lineBreak = t.lineBreak
		}
		if isLabel := len(code) > 0 && code[len(code)-1].kind == word && code[len(code)-1].end == t.start; t.text != "@" || isLabel {
			for t.lineBreak, lineBreak = lineBreak, 0; waiting < len(taken); waiting++ {
				taken[waiting].next = t.start
			}
			code = append(code, t)
			continue
		}
		last := endOfAnnotation(tokens, i)
		taken = append(taken, annotation{tokens: slices.Clone(tokens[i : last+1]), next: int32(len(text))})
		for at := t.start; at < tokens[last].end; at++ {
			text[at] = ' '
		}
		i = last
	}
	return code, taken
}

// endOfAnnotation goes by adjacency, which tells the arguments in @A(1) from the function type in @A () -> Unit.
func endOfAnnotation(tokens []token, last int) int {
	for ; last+1 < len(tokens) && tokens[last+1].start == tokens[last].end; last++ {
		switch next := &tokens[last+1]; {
		case next.text == "(" || next.text == "[":
			return max(int(next.partner), last)
		case next.kind != word && next.text != "." && next.text != ":":
			return last
		}
	}
	return last
}

// annotate gives a declaration the annotations that stand before it or among its modifiers.
func (o *overlay) annotate(n *syntax.Node) {
	keyword := n.Start
	if n.Children[0].Is("modifiers") && len(n.Children) > 1 {
		keyword = n.Children[1].Start
	}
	first, _ := slices.BinarySearchFunc(o.annotations, n.Start, func(a annotation, start int32) int { return int(a.next - start) })
	var nodes []syntax.Node
	for _, a := range o.annotations[first:] {
		if a.next > keyword {
			break
		}
		if !a.isOfFile() {
			nodes = append(nodes, o.annotationNode(a))
		}
	}
	if len(nodes) > 0 {
		n.Start, n.Children = min(n.Start, nodes[0].Start), append(nodes, n.Children...)
	}
}

func (a annotation) isOfFile() bool { return len(a.tokens) > 2 && a.tokens[1].text == "file" }

func (o *overlay) annotateFile() {
	var nodes []syntax.Node
	for _, a := range o.annotations {
		if a.isOfFile() {
			nodes = append(nodes, o.annotationNode(a))
		}
	}
	o.file.Root.Children = append(nodes, o.file.Root.Children...)
}

func (o *overlay) annotationNode(a annotation) syntax.Node {
	n := o.node(Annotation, a.tokens[0].start, a.tokens[len(a.tokens)-1].end)
	for _, t := range a.tokens {
		child := o.node("simple_identifier", t.start, t.end)
		switch t.kind {
		case literal:
			child.Kind = "integer_literal"
			o.restoreLiteral(&child)
		case mark:
			child.Kind, child.Named = t.text, false
		}
		n.Children = append(n.Children, child)
	}
	return n
}
