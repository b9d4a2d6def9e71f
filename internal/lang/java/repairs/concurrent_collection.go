package repairs

import (
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/java/javaedit"
)

// concurrentCollection replaces a plain collection that several threads use with one that is made for that.
var concurrentCollection = repair{"concurrent-collection", []core.Cause{core.DataRace, core.Timing}, func(j *job) {
	isModified := func(test lang.FlakyTest) bool { return strings.Contains(test.Failure, "ConcurrentModification") }
	if j.Cause != core.DataRace && !slices.ContainsFunc(j.Tests, isModified) {
		return
	}
	const description = "Share a collection that is safe between threads"
	j.offerEach(j.sharedVariables(), j.makeConcurrent, description)
	if !j.isInProduction(j.Origin) {
		j.offerEach(j.capturedByTests(), j.makeConcurrent, description)
	}
}}

// concurrentClasses are those whose iteration, unlike that of a synchronized wrapper, is safe too.
var concurrentClasses = map[string]string{
	"ArrayList": "CopyOnWriteArrayList", "LinkedList": "CopyOnWriteArrayList", "HashMap": "ConcurrentHashMap", "HashSet": "CopyOnWriteArraySet",
	"LinkedHashSet": "CopyOnWriteArraySet", "TreeMap": "ConcurrentSkipListMap", "TreeSet": "ConcurrentSkipListSet",
	"ArrayDeque": "LinkedBlockingDeque", "PriorityQueue": "PriorityBlockingQueue",
}

// interfaces gives the type to declare in place of a class.
var interfaces = map[string]string{
	"ArrayList": "List", "LinkedList": "List", "HashMap": "Map", "LinkedHashMap": "Map", "HashSet": "Set", "LinkedHashSet": "Set",
	"TreeMap": "NavigableMap", "TreeSet": "NavigableSet", "ArrayDeque": "Deque", "PriorityQueue": "Queue",
}

func (j *job) makeConcurrent(p *javaedit.Patch, variable *node) {
	for _, made := range variable.Values() {
		class := classMadeBy(made)
		safe := concurrentClasses[class.Text()]
		if typeIs(variable, "Queue", "Deque") && made.IsNew("LinkedList") {
			safe = concurrentClasses["ArrayDeque"]
		}
		switch {
		case !made.Is("object_creation_expression") || made.ClassOf() != nil:
			continue
		case made.IsNew("StringBuilder"):
			p.Replace(class, "StringBuffer")
		case made.IsNew("LinkedHashMap"):
			p.Wrap(made, p.Type(made, "java.util.Collections")+".synchronizedMap(", ")")
		case made.IsNew("HashSet") && j.Level() >= 8 && len(made.Arguments()) == 0 && variable.Declaration().Child("type").Text() != "var":
			p.Replace(made, p.Type(made, "java.util.concurrent.ConcurrentHashMap")+".newKeySet()")
		case safe != "":
			p.Replace(class, p.Type(made, "java.util.concurrent."+safe))
			if strings.HasPrefix(safe, "CopyOnWrite") && typeIs(made.Argument(0), "int") || safe == "LinkedBlockingDeque" && typeIs(made.Argument(0), "int") {
				p.Replace(made.Child("arguments"), "()") // These take no capacity, or take it as a bound.
			}
		default:
			continue
		}
		switch declared := classMadeBy(variable.Declaration()); {
		case declared.Text() == "StringBuilder":
			p.Replace(declared, "StringBuffer")
		case interfaces[declared.Text()] != "":
			p.Replace(declared, p.Type(declared, "java.util."+interfaces[declared.Text()]))
		}
	}
}
