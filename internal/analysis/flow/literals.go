package flow

import (
	"strings"

	"neuroflake/internal/analysis/ir"
)

func (f *frame) literal(file *ir.File, op *ir.Op) (v Value) {
	if op.Kind == ir.Number {
		return nil
	}
	text := file.Symbols[op.Name]
	if mayBeQuery(text) {
		v = v.merge(queryMarks(text, f.here()), allKinds, 1)
	}
	v = f.markedAt(v, ObjectText, objectTextStrength(text))
	switch {
	case v.Has(ObjectText):
		return f.marked(v, Composite)
	case !hasSeveralEntries(text):
		return v
	case strings.Contains(text, "><"), strings.Contains(text, `":`), strings.HasPrefix(text, "[["):
		return f.markedAt(v, Composite, nestedText)
	}
	return f.marked(v, Composite)
}

// objectTextStrength recognises text with two or more named members. JSON is
// mostly written by a serialiser; query strings and printed objects, by hand.
func objectTextStrength(text string) float32 {
	switch {
	case len(text) < len("a=1&b=2"):
		return 0
	case hasDifferentSiblings(text):
		return handWrittenText
	case listsColumns(text):
		return generatedQuery
	case !strings.ContainsAny(text, ":="):
		return 0
	}
	// A piece that ends in a comma has another member after it.
	more := 0
	if strings.HasSuffix(strings.TrimRight(strings.TrimSuffix(text, `\n`), " "), ",") {
		more = 1
	}
	switch quoted := strings.Count(text, `":`) + strings.Count(text, `" :`) + strings.Count(text, `':`) + strings.Count(text, "&quot;:"); {
	case quoted+more >= 2 && strings.Contains(text, ","):
		return 1
	case quoted > 0:
		return 0
	case strings.Count(text, "=")+more >= 2 && strings.ContainsAny(text, `,&;</`),
		strings.Count(text, ":") >= 2 && strings.Contains(text, "{") && strings.Contains(text, ","),
		strings.Count(text, ": ") >= 2 && strings.Count(text, `\n`) >= 2:
		return handWrittenText
	}
	return 0
}

// hasDifferentSiblings recognises markup in which an element is followed by one of another name. Those of one name are a list.
func hasDifferentSiblings(text string) bool {
	for {
		_, after, found := strings.Cut(text, "</")
		if !found {
			return false
		}
		var name string
		name, text, _ = strings.Cut(after, ">")
		next, isTag := strings.CutPrefix(strings.TrimLeft(text, `\nrt `), "<")
		if isTag && next != "" && next[0] != '/' && !strings.HasPrefix(next, name) {
			return true
		}
	}
}

func hasSeveralEntries(text string) bool {
	return len(text) > 2 && (strings.ContainsAny(text[1:len(text)-1], ",;|") || strings.Contains(text[:len(text)-2], `\n`) || strings.Contains(text, "><"))
}
