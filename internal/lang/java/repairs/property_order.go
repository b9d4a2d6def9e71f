package repairs

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/base/distinct"
	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// propertyOrder declares the order in which Jackson or JAXB writes a class's properties, which reflection leaves open.
var propertyOrder = repair{"property-order", []core.Cause{core.HashOrder}, func(j *job) {
	p, done := j.NewPatch(), map[*node]bool{}
	for _, f := range j.failures() {
		for _, a := range f.assertions() {
			for _, text := range textsBehind(a.expected) {
				for _, class := range classesUsedIn(f.method.File) {
					if !done[class] {
						done[class] = isJSON(text) && j.orderForJackson(p, class, text) || isXML(text) && orderForJAXB(p, class, text)
					}
				}
			}
		}
	}
	j.offer(p, "Declare the order in which the class's properties are written")
}}

// textsBehind returns the strings from which a value is built, through its variables.
func textsBehind(value *node) []string {
	var texts []string
	for waiting, seen := []*node{value}, map[*node]bool{}; len(waiting) > 0; waiting = waiting[1:] {
		waiting[0].Walk(func(n *node) bool {
			if text := textOf(n); text != "" {
				texts = append(texts, text)
				return false
			}
			if variable := n.Variable(); variable != nil && !seen[variable] {
				seen[variable] = true
				waiting = append(waiting, variable.Values()...)
			}
			return true
		})
	}
	return distinct.Of(texts)
}

// classesUsedIn returns the project's classes that a file makes objects of, and the classes of their fields.
func classesUsedIn(file *javaedit.File) []*node {
	var classes []*node
	for _, name := range file.Root.Find("type_identifier") {
		classes = append(classes, name.ClassOf())
	}
	for _, class := range distinct.Of(classes) {
		for _, field := range class.Fields() {
			classes = append(classes, field.ClassOf(), field.ClassNamed(elementType(field)))
		}
	}
	return those(distinct.Of(classes), func(class *node) bool { return class.Is("class_declaration") && !class.HasModifier("abstract") })
}

var jsonToken = regexp.MustCompile(`"((?:[^"\\]|\\.)*)"\s*(:?)|[{}]`)

// keysOfObjects returns the keys of each object in a JSON text, in their order.
func keysOfObjects(text string) [][]string {
	var open, closed [][]string
	for _, token := range jsonToken.FindAllStringSubmatch(text, -1) {
		switch last := len(open) - 1; {
		case token[0] == "{":
			open = append(open, nil)
		case last < 0:
		case token[0] == "}":
			open, closed = open[:last], append(closed, open[last])
		case token[2] == ":":
			open[last] = append(open[last], token[1])
		}
	}
	return closed
}

func propertiesOf(class *node) []string {
	var names []string
	for _, member := range slices.Concat(class.Fields(), class.Methods()) {
		name := member.Name()
		if member.Is("method_declaration") {
			name = nounOf(member, "")
			if rest, isFlag := strings.CutPrefix(member.Name(), "is"); isFlag && rest != "" {
				name = strings.ToLower(rest[:1]) + rest[1:]
			}
		}
		if !member.HasModifier("static") {
			names = append(names, name, textOf(member.Annotation("JsonProperty").Element("value")))
		}
	}
	return names
}

func (j *job) orderForJackson(p *javaedit.Patch, class *node, text string) (isChanged bool) {
	const annotations = "com.fasterxml.jackson.annotation"
	properties := propertiesOf(class)
	for _, keys := range keysOfObjects(text) {
		isItsObject := len(keys) > 1 && len(those(keys, func(key string) bool { return slices.Contains(properties, key) })) == len(keys)
		if isItsObject && class.Annotation("JsonPropertyOrder") == nil && j.Has("com.fasterxml.jackson", "jackson-annotations") {
			annotate(p, class, "@"+p.Type(class, annotations+".JsonPropertyOrder")+"({"+quotedList(keys)+"})")
			return true
		}
	}
	return false
}

// orderForJAXB lists the fields as they are declared, which is how the JVM mostly gives them.
func orderForJAXB(p *javaedit.Patch, class *node, text string) (isChanged bool) {
	root := class.Annotation("XmlRootElement")
	if root == nil || class.Annotation("XmlType") != nil || root.Element("name") != nil && !strings.Contains(text, "<"+textOf(root.Element("name"))) {
		return false
	}
	mapsEveryField := strings.HasSuffix(class.Annotation("XmlAccessorType").Element("value").Text(), "FIELD")
	var names []string
	for _, member := range slices.Concat(class.Fields(), class.Methods()) {
		isLeftOut := member.Class() != class || member.HasModifier("static") || member.HasModifier("transient") || member.Annotation("XmlTransient", "XmlAttribute") != nil
		switch isMarked := member.Annotation("XmlElement", "XmlElementWrapper", "XmlElements", "XmlElementRef") != nil; {
		case isLeftOut:
		case member.IsField() && (isMarked || mapsEveryField):
			names = append(names, member.Name())
		case isMarked:
			names = append(names, nounOf(member, ""))
		}
	}
	owner := either(class.File.Imports("jakarta.xml.bind"), "jakarta", "javax")
	if len(names) > 1 {
		annotate(p, class, "@"+p.Type(class, owner+".xml.bind.annotation.XmlType")+"(propOrder = {"+quotedList(names)+"})")
	}
	return len(names) > 1
}

func annotate(p *javaedit.Patch, class *node, annotation string) {
	start := cmp.Or(class.First("modifiers"), class.First("class"))
	p.Replace(start, annotation+"\n"+start.Code())
}

func quotedList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return strings.Join(quoted, ", ")
}
