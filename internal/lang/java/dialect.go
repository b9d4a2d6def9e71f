package java

import (
	"neuroflake/internal/analysis/ir"
)

// Dialect tells the analysis what Java's names mean.
func (FrontEnd) Dialect() ir.Dialect { return dialect{} }

type dialect struct{}

func (dialect) TypeOf(literal ir.OpKind) string {
	if literal == ir.ClassLiteral {
		return "Class"
	}
	return "String"
}

func (dialect) TypeTraits(name string) ir.Traits { return typeTraits(name) | valueTypeTraits[name] }

func typeTraits(name string) ir.Traits {
	switch name {
	case "void", "boolean", "int", "long", "double", "float":
		return ir.Scalar
	case "String":
		return ir.Textual
	case "RandomAccessFile":
		return ir.DependsOnArguments
	case "Clock":
		return ir.TimeSource
	case "StringWriter", "ByteArrayOutputStream":
		return ir.TextSink
	case "ArrayList", "LinkedList", "ArrayDeque", "HashMap", "HashSet", "LinkedHashMap", "LinkedHashSet", "TreeMap", "TreeSet", "StringBuilder":
		return ir.PlainCollection
	}
	return 0
}

var memberTraits = map[string]ir.Traits{
	"execute": ir.RunsTask, "join": ir.JoinsThread, "get": ir.AwaitsResult | ir.ReturnsSingleton,
	"getInstance": ir.ReturnsSingleton, "instance": ir.ReturnsSingleton, "getDefault": ir.ReturnsSingleton, "getSingleton": ir.ReturnsSingleton,
	"getGlobalInstance": ir.ReturnsSingleton, "getContext": ir.ReturnsSingleton, "getCurrent": ir.ReturnsSingleton, "current": ir.ReturnsSingleton,
	"toString": ir.Prints, "format": ir.Formats | ir.DependsOnArguments, "formatted": ir.Formats | ir.DependsOnArguments, "ofPattern": ir.DependsOnArguments,
	"next": ir.Advances | ir.TakesFirst, "nextElement": ir.Advances, "findFirst": ir.TakesFirst, "findAny": ir.TakesFirst,
	"sort": ir.SortsInPlace, "shuffle": ir.Shuffles, "collect": ir.Collects,
	"equals": ir.Compares, "equalsIgnoreCase": ir.Compares, "deepEquals": ir.Compares,
}

func (dialect) MemberTraits(name string) ir.Traits {
	return memberTraits[name] | valueTraitsOf(name)
}

func (dialect) Construction(class string) string { return "new " + class + "()" }

var terms = map[string]string{
	"runtime":            "JVM",
	"named setting":      "system property",
	"cleanup block":      "finally block",
	"managed fixture":    "rule",
	"polling library":    "Awaitility",
	"clock type":         "Clock",
	"tree comparisons":   "JSONAssert, readTree",
	"temporary fixtures": "@TempDir, TemporaryFolder",
}

func (dialect) Term(placeholder string) string { return terms[placeholder] }
