package repairs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"neuroflake/internal/lang"
)

// placeName returns a place as a person would look it up.
func placeName(place lang.Place) string {
	if place.Line == 0 {
		return cmp.Or(place.File, "the test")
	}
	return fmt.Sprintf("%s:%d", place.File, place.Line)
}

// dataIsInProduction reports whether production code made the data of the root cause, as far as that is known.
func (j *job) dataIsInProduction() bool {
	if j.File(j.Origin.File) != nil {
		return j.isInProduction(j.Origin)
	}
	return j.isInProduction(j.Root)
}

func adviseOnHashOrder(j *job) lang.Advice {
	root := placeName(j.Root)
	change := "Make the collection that " + root + " goes through a LinkedHashMap or LinkedHashSet, or sort its elements there"
	switch {
	case slices.ContainsFunc(j.callsAt(j.Root), func(call *node) bool { return isListing(call) || isDirectoryStream(call) }):
		change = "Sort what " + root + " lists, by name or by an order that you declare"
	case j.Origin.File != "":
		change = "Make the collection at " + placeName(j.Origin) + " a LinkedHashMap or LinkedHashSet, or sort its elements at " + root
	case j.isOfListing():
		change = "Tell the library called at " + root + " in which order to take what it lists"
	}
	if !j.dataIsInProduction() {
		return lang.Advice{Change: change + "; or assert on the result in a way that ignores order."}
	}
	// A test that can be made to ignore the order had only assumed one. Otherwise the order is in what callers get.
	if len(j.inTests) > 0 {
		return lang.Advice{Change: "The test assumes an order that the code does not promise: assert in a way that ignores it. If callers need one: " + lowerFirst(change) + "."}
	}
	return lang.Advice{ApplicationBug: true, Change: change + ", since callers see this order too. If it means nothing to them, parse the result in the test and compare it without order."}
}

func lowerFirst(sentence string) string { return strings.ToLower(sentence[:1]) + sentence[1:] }

func adviseOnTiming(j *job) lang.Advice {
	root := placeName(j.Root)
	switch port := j.fixedPort(); {
	case port != "":
		return lang.Advice{Change: "Listen on port 0 in place of " + port + ", and give the clients the port that the server then reports. If a settings file or production code holds the number, let the test set it."}
	case !j.isLate():
		return lang.Advice{Change: "The test needs its own thread to be quick after " + root + ". Hold the other side with a latch until the test has looked, or give the code a clock that the test moves; drop any upper bound on elapsed time that is not the point of the test."}
	case j.isInProduction(j.Root) && strings.Contains(j.Message, "waits only"):
		return lang.Advice{ApplicationBug: true, Change: "Production code gives up at " + root + " when a busy machine is slow. Make that limit a setting which the test can raise, or wait for the event itself."}
	}
	return lang.Advice{Change: "Wait for the event itself, with a generous limit: join the thread or future, count a latch down in the callback, or poll for the asserted condition. If the code at " + root + " offers nothing to wait on, have it return a future or take an Executor that the test runs directly."}
}

func adviseOnClock(j *job) lang.Advice {
	root, condition, inProduction := placeName(j.Root), j.condition(), j.isInProduction(j.Root)
	switch {
	case condition.Locale != "" && j.changesCaseInProduction():
		return lang.Advice{ApplicationBug: true, Change: "Pass Locale.ROOT to the change of case at " + root + ": it gives other letters to users whose language is Turkish."}
	case condition.Locale != "" && inProduction:
		return lang.Advice{Change: "If programs read what " + root + " writes, name Locale.ROOT there. If people do, set the default locale in the test and restore it afterwards."}
	case condition.Locale != "":
		return lang.Advice{Change: "Name the locale at " + root + ", or set the default locale in the test and restore it afterwards."}
	case strings.Contains(j.Message, "default zone"):
		return lang.Advice{Change: "Name the zone at " + root + ", and use the same one for the expected value; or set the default zone in the test and restore it afterwards."}
	case condition.Hold < 0:
		return lang.Advice{Change: "Two reads of the clock can give the same time. Give the code at " + root + " a clock that the test moves, or set the times that are compared; if they must differ in production too, add a counter."}
	case inProduction && condition.Hold > 0 && len(j.inTests) == 0 && !slices.ContainsFunc(j.scopes(), hasClockRead):
		return lang.Advice{ApplicationBug: true, Change: "Production code reads the clock more than once, last at " + root + ", and fails when a day or a second ends in between. " +
			"Read it once and pass the value on, or allow for the difference."}
	case inProduction || j.productionReadsClock():
		return lang.Advice{Change: "Let the code under test take a clock, and give it and the test the same fixed one. The read to start from is at " + root + "."}
	}
	return lang.Advice{Change: "Use a fixed moment at " + root + ", or read the clock once and derive every other time from that."}
}

// changesCaseInProduction reports whether the root cause is the one use of the default locale that is nearly never meant.
func (j *job) changesCaseInProduction() bool {
	return j.isInProduction(j.Root) && slices.ContainsFunc(j.callsAt(j.Root), func(call *node) bool {
		return call.IsCall("toLowerCase", "toUpperCase") && len(call.Arguments()) == 0
	})
}

func adviseOnRace(j *job) lang.Advice {
	root := placeName(j.Root)
	if j.Origin.File != "" {
		root = placeName(j.Origin)
	}
	if j.dataIsInProduction() {
		return lang.Advice{ApplicationBug: true, Change: "Guard every use of the data at " + root + " with one lock, or hold it in a class of java.util.concurrent. If the class is not meant for several threads, the test should not share it."}
	}
	return lang.Advice{Change: "Hold the data at " + root + " in a concurrent collection or an atomic, or give each thread its own and merge them after joining."}
}
