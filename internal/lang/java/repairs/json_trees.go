package repairs

import (
	"cmp"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// jsonParser is a library that reads JSON into values whose equality ignores the order of keys.
type jsonParser struct {
	pkg, jar, class string
	// call is the code that parses, with CLASS for the class and TEXT for the text.
	call   string
	throws bool
}

var jsonParsers = []jsonParser{
	{pkg: "org.skyscreamer.jsonassert", jar: "jsonassert", class: "org.skyscreamer.jsonassert.JSONAssert", throws: true},
	{"com.fasterxml.jackson.databind", "jackson-databind", "com.fasterxml.jackson.databind.ObjectMapper", "new CLASS().readTree(TEXT)", true},
	{"tools.jackson.databind", "", "tools.jackson.databind.ObjectMapper", "new CLASS().readTree(TEXT)", false},
	{"com.google.gson", "gson", "com.google.gson.JsonParser", "new CLASS().parse(TEXT)", false},
	{pkg: "org.json.JSONObject", jar: "json", class: "org.json.JSONObject"},
	{"org.codehaus.jackson", "jackson-mapper-asl", "org.codehaus.jackson.map.ObjectMapper", "new CLASS().readTree(TEXT)", true},
	{"org.json.simple", "json-simple", "org.json.simple.parser.JSONParser", "new CLASS().parse(TEXT)", true},
	{"net.minidev.json", "json-smart", "net.minidev.json.JSONValue", "CLASS.parseWithException(TEXT)", true},
}

// jsonTrees compares two JSON texts as trees, with a parser that the project has.
var jsonTrees = repair{"json-trees", []core.Cause{core.HashOrder}, func(j *job) {
	const mostParsers = 2
	parsers := j.parsersAtHand()
	for _, parser := range parsers[:min(len(parsers), mostParsers)] {
		j.offerJSON(parser, "STRICT", "Compare the JSON as trees, whatever the order of its keys")
	}
	if len(parsers) > 0 && parsers[0].jar == "jsonassert" {
		j.offerJSON(parsers[0], "NON_EXTENSIBLE", "Compare the JSON as trees, whatever the order of its keys and arrays")
	}
}}

// parsersAtHand puts those that the sources import before those that another library only brings along.
func (j *job) parsersAtHand() []jsonParser {
	var imported, others []jsonParser
	for _, parser := range jsonParsers {
		switch {
		case j.Has(parser.pkg, ""):
			imported = append(imported, parser)
		case j.Version(parser.jar) != "":
			others = append(others, parser)
		}
	}
	return append(imported, others...)
}

func (j *job) offerJSON(parser jsonParser, mode, description string) {
	j.offerRewritten(description, func(p *javaedit.Patch, a *assertion, f failure) {
		if !comparesJSON(a, f) || mode == "STRICT" && f.Failure == "" && lacksKeys(a) || parser.throws && !p.Throws(a.call, "java.lang.Exception") {
			return
		}
		expected, actual := asString(a.expected), asString(a.actual)
		switch class := p.Type(a.call, parser.class); parser.jar {
		case "jsonassert":
			arguments := []string{expected, actual, p.Type(a.call, parser.pkg+".JSONCompareMode") + "." + mode}
			if a.message.Type() == "String" {
				arguments = slices.Insert(arguments, 0, a.message.Code())
			}
			p.Replace(a.call, class+".assertEquals("+strings.Join(arguments, ", ")+")")
		case "json":
			if strings.HasPrefix(strings.TrimSpace(cmp.Or(textOf(a.expected), jsonMadeBy(a.expected), jsonMadeBy(a.actual))), "[") {
				class = p.Type(a.call, "org.json.JSONArray")
			}
			if similar := "new " + class + "(" + expected + ").similar(new " + class + "(" + actual + "))"; a.library == plainAsserts && a.check != a.call {
				p.Replace(a.check, similar)
			} else {
				p.Replace(a.call, a.holding(p, similar))
			}
		default:
			call := j.parsingCall(p, parser, a.call)
			for _, side := range []*node{a.expected, a.actual} {
				before, after, _ := strings.Cut(call, "TEXT")
				p.Replace(side, before+asString(side)+after)
			}
		}
	})
}

// parsingCall prefers a mapper that the test already has.
func (j *job) parsingCall(p *javaedit.Patch, parser jsonParser, at *node) string {
	if parser.jar == "gson" && atLeast(j.Version("gson"), "2.8.6") {
		return p.Type(at, parser.class) + ".parseString(TEXT)"
	}
	for _, variable := range slices.Concat(at.Method().Find("variable_declarator"), at.Class().Fields()) {
		isUsable := at.Lookup(variable.Name()) == variable && (variable.File == at.File || !variable.HasModifier("private")) && variable.Annotation("Mock") == nil
		if strings.HasSuffix(parser.class, "ObjectMapper") && typeIs(variable, "ObjectMapper", "JsonMapper") && isUsable {
			return variable.Name() + ".readTree(TEXT)"
		}
	}
	return strings.Replace(parser.call, "CLASS", p.Type(at, parser.class), 1)
}

// atLeast compares versions such as 2.10.1 number by number.
func atLeast(version, least string) bool {
	return version != "" && slices.CompareFunc(strings.Split(version, "."), strings.Split(least, "."), func(a, b string) int {
		return cmp.Or(len(a)-len(b), strings.Compare(a, b))
	}) >= 0
}

func asString(n *node) string {
	if typeIs(n, "Object") {
		return "(String) " + operand(n, n.Code())
	}
	return n.Code()
}

func comparesJSON(a *assertion, f failure) bool {
	if !a.comparesTwoValues() || a.check.IsCall("similar") || a.call.Receiver().Name() == "JSONAssert" {
		return false
	}
	isText := func(side *node) bool {
		return side.Type() == "String" || side.Source().IsCall("writeValueAsString", "toJson", "toJSONString")
	}
	if text := textOf(a.expected); text != "" {
		return isJSON(text)
	}
	mayBeText := func(side *node) bool { return isText(side) || side.Type() == "" }
	return mayBeText(a.expected) && mayBeText(a.actual) && strings.Contains(f.Failure, `":`) ||
		(isText(a.expected) || isText(a.actual)) && jsonMadeBy(a.expected)+jsonMadeBy(a.actual) != ""
}

// lacksKeys reports whether an assertion is on arrays that hold no object, as far as the test shows.
func lacksKeys(a *assertion) bool {
	texts := []string{textOf(a.expected)}
	if texts[0] == "" {
		texts = slices.Concat(textsBehind(a.expected), textsBehind(a.actual), []string{jsonMadeBy(a.expected), jsonMadeBy(a.actual)})
	}
	return !strings.Contains(strings.Join(texts, ""), "{")
}

// jsonMadeBy returns the first character of the JSON that an expression writes, as far as its names tell, or "".
func jsonMadeBy(n *node) string {
	switch call := n.Source(); {
	case call.IsCall("toString") && typeIs(call.Receiver(), "JSONArray", "JsonArray", "ArrayNode"):
		return "["
	case call.IsCall("toString") && typeIs(call.Receiver(), "JSONObject", "JsonObject", "ObjectNode", "JsonNode"),
		call.IsCall("writeValueAsString"), call.Is("method_invocation") && nameHas(call, "tojson"):
		return "{"
	}
	return ""
}
