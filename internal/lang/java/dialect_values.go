package java

import (
	"slices"
	"strings"
	"time"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
)

var valueTypeTraits = lang.TraitsByName(map[ir.Traits]string{
	ir.Container:       "Collection Iterable List Iterator Stream",
	ir.Fractional:      "float double Float Double DoubleStream",
	ir.Cyclic:          "LocalTime OffsetTime",
	ir.Salted:          "IdentityHashMap",
	ir.TextSink:        "Writer OutputStream Appendable",
	ir.Tolerates:       "JSONAssert JsonAssert",
	ir.SaltedFactory:   "Set Map",
	ir.UnitOfTime:      "TimeUnit ChronoUnit",
	ir.KeepsWriteOrder: "JsonNode ObjectNode ArrayNode JsonObject JsonArray JsonElement Document BasicDBObject BsonDocument Element Node",
	ir.PlainCollection: "PriorityQueue EnumMap BitSet SimpleDateFormat",
})

var valueMemberTraits = lang.TraitsByName(map[ir.Traits]string{
	ir.Fractional:    "mapToDouble asDoubleStream summingDouble averagingDouble",
	ir.Cyclic:        "getHour getMinute getDayOfWeek getDayOfMonth getDayOfYear getMonthValue getHourOfDay getMonthOfYear toLocalTime",
	ir.AddsOne:       "add put putIfAbsent computeIfAbsent merge setProperty accumulate",
	ir.Searches:      "contains startsWith endsWith",
	ir.Positional:    "get getJSONObject getItem elementAt",
	ir.Extreme:       "min max minBy maxBy",
	ir.Denies:        "assertFalse assertNull assertNotEquals isFalse isNull isNotEqualTo isEmpty doesNotContain not nullValue never fail assertThrows expectThrows assertThatThrownBy isThrownBy catchThrowable verifyNoInteractions verifyZeroInteractions verifyNoMoreInteractions",
	ir.Unfinished:    "isAlive",
	ir.Finished:      "isDone isTerminated isCompletedExceptionally getState exitValue",
	ir.Sizes:         "size length hasSize",
	ir.Explains:      "getMessage hasMessage hasMessageContaining withMessage",
	ir.FailsOnExpiry: "get timeout after atMost assertTimeout assertTimeoutPreemptively block blockFirst blockLast orTimeout verify awaitDone succeedsWithin getUninterruptibly",
	ir.SetsLimit:     "atMost verify",
	ir.Excludes:      "synchronized lock tryLock lockInterruptibly writeLock acquire acquireUninterruptibly",
	ir.CallsBack:     "run call accept apply handle",
	ir.OneThread:     "newSingleThreadExecutor newSingleThreadScheduledExecutor",
	ir.OnCaller:      "immediate trampoline directExecutor newDirectExecutorService sameThreadExecutor",
	ir.RunsTask:      "subscribe doFinally doAfterTerminate doAfterSuccess",
	ir.Periodic:      "scheduleAtFixedRate scheduleWithFixedDelay",
	ir.Tolerates:     "containsAll isEqualCollection",
	ir.Loops:         "iterator hasNext length",
	ir.GivesEntry:    "compute computeIfAbsent computeIfPresent putIfAbsent remove",
	ir.Trails:        "doFinally doAfterTerminate doAfterSuccess",
	ir.AwaitsSignal:  "get join block blockFirst blockLast blockOptional blockingGet blockingAwait blockingFirst blockingLast blockingSingle verify verifyComplete verifyError verifyErrorMessage awaitDone awaitTerminalEvent",
	ir.RunsEach:      "forEach invokeAll",
	ir.Reduces:       "reduce sum average",
	ir.TakesAny:      "findAny",
	ir.FineClock:     "nanoTime",
	ir.SinceEpoch:    "getTime getTimeInMillis toEpochMilli toEpochSecond getEpochSecond toInstant",
	ir.SetsFileTime:  "setLastModified setLastModifiedTime setTimes",
	ir.Selects:       "that",
	ir.Subtracts:     "between until",
	ir.Compares:      "isBefore isAfter isEqual before after",
	ir.SortsOutput:   "ORDER_MAP_ENTRIES_BY_KEYS SORT_PROPERTIES_ALPHABETICALLY MapSortField SortField",
	ir.Closes:        "close",
	ir.Glances:       "size isEmpty get length containsKey",
})

// toleratingWords are parts of the names that people give to assertions that ignore order.
var toleratingWords = []string{"AnyOrder", "NoOrder", "Unordered", "NonStrict", "Lenient", "IgnoreOrder", "IgnoringOrder", "IgnoringCollectionOrder", "SameElements", "Json", "JSON"}

func valueTraitsOf(member string) ir.Traits {
	traits := valueMemberTraits[member]
	switch {
	case units[member] > 0 && ir.IsCapitalized(member):
		return ir.UnitOfTime
	case strings.HasPrefix(member, "plus"), strings.HasPrefix(member, "minus"), member == "truncatedTo", strings.HasPrefix(member, "with"):
		return traits | ir.Shifts
	case member == "after":
		return traits | ir.DependsOnArguments
	case strings.HasPrefix(member, "assert") || strings.HasPrefix(member, "contains") || strings.HasPrefix(member, "has") || strings.HasPrefix(member, "ignoring"):
		if slices.ContainsFunc(toleratingWords, func(word string) bool { return strings.Contains(member, word) }) {
			return traits | ir.Tolerates
		}
	}
	return traits
}

var units = lang.ByName(map[time.Duration]string{
	time.Nanosecond:        "NANOSECONDS NANOS ofNanos parkNanos awaitNanos",
	time.Microsecond:       "MICROSECONDS MICROS",
	time.Millisecond:       "MILLISECONDS MILLIS ofMillis millis sleep sleepMillis waitMillis join wait timeout after assertIsSatisfied",
	100 * time.Millisecond: "ONE_HUNDRED_MILLISECONDS",
	200 * time.Millisecond: "TWO_HUNDRED_MILLISECONDS",
	500 * time.Millisecond: "FIVE_HUNDRED_MILLISECONDS",
	time.Second:            "SECONDS ONE_SECOND ofSeconds seconds sleepSeconds waitSeconds",
	2 * time.Second:        "TWO_SECONDS",
	5 * time.Second:        "FIVE_SECONDS",
	10 * time.Second:       "TEN_SECONDS",
	time.Minute:            "MINUTES ONE_MINUTE ofMinutes",
	time.Hour:              "HOURS ofHours",
	24 * time.Hour:         "DAYS ofDays",
})

func (dialect) UnitOf(name string) time.Duration { return units[name] }

var relations = lang.ByName(map[ir.Relation]string{
	ir.Same:    "== equals isEqual isEqualTo is equalTo assertEquals assertSame assertEqual hasToString contains containsString startsWith endsWith",
	ir.Differs: "!= isNotEqualTo assertNotEquals",
	ir.Below:   "< isBefore before isLessThan lessThan",
	ir.AtMost:  "<= isBeforeOrEqualTo isLessThanOrEqualTo lessThanOrEqualTo isAtMost",
	ir.Above:   "> isAfter after isGreaterThan greaterThan",
	ir.AtLeast: ">= isAfterOrEqualTo isGreaterThanOrEqualTo greaterThanOrEqualTo isAtLeast",
	ir.Near:    "isCloseTo closeTo isBetween isStrictlyBetween",
})

func (dialect) RelationOf(name string) ir.Relation { return relations[name] }

func (dialect) WritesMembersInOrder(class *ir.Class) bool {
	members := 0
	for _, ancestor := range class.Lineage {
		if hasAnnotation(&ancestor.Declaration, "JsonPropertyOrder", "JsonbPropertyOrder", "JSONType", "XmlType", "XmlAccessorOrder", "JsonSerialize", "JsonAdapter") {
			return true
		}
		if slices.ContainsFunc(ancestor.Methods, func(m *ir.Method) bool { return hasAnnotation(&m.Declaration, "JsonValue") }) {
			return true
		}
		for _, field := range ancestor.Fields {
			if !field.Is(ir.Static) {
				members++
			}
		}
	}
	return members < 2 && class.ForeignBase == "" && !class.Is(ir.Abstract)
}

// impliedModifiers says what Lombok, Spring or a container of enterprise beans does around a method.
func (u *unit) impliedModifiers(method *ir.Method) (implied ir.Modifiers) {
	class := &method.Class.Declaration
	if hasAnnotation(&method.Declaration, "Synchronized", "Locked") || hasAnnotation(class, "Stateful", "Stateless") ||
		hasAnnotation(class, "Singleton") && strings.Contains(u.imports["Singleton"], ".ejb.") {
		implied |= ir.Synchronized
	}
	if hasAnnotation(&method.Declaration, "Async", "Asynchronous") {
		implied |= ir.Asynchronous
	}
	return implied
}
