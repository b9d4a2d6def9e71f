package java

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
)

// isInert reports whether running n changes nothing but a local, and is not meant to throw.
func (b *body) isInert(n *node) bool {
	switch n.Kind {
	case kindText, kindLocal, "true", "false", "null_literal", "character_literal", "lambda_expression":
		return true
	case kindDeclare:
		return n.Child("value") == nil || b.isInert(n.Child("value"))
	case "binary_expression":
		return operator(n) != "/" && operator(n) != "%" && b.allInert(n) || b.evaluate(n).known()
	case "unary_expression", "array_initializer":
		return b.allInert(n)
	case "method_reference":
		return n.Operand().Is(kindLocal) || n.Operand().Is("this") || isDottedName(n.Operand())
	case "object_creation_expression":
		return b.makesIdleObject(n) && (n.First("class_body") == nil || onlyDeclaresMethods(n.First("class_body")))
	case "method_invocation":
		return b.onlyLooks(n) || b.evaluate(n).known()
	}
	return isNumber(n)
}

func (b *body) allInert(n *node) bool {
	for child := range n.Parts {
		if !b.isInert(child) {
			return false
		}
	}
	return true
}

var (
	// idleClasses are those of the JDK whose objects do nothing until they are used.
	idleClasses = lang.NameSet(`Object String StringBuilder StringBuffer File Date Random Properties Runnable Callable
		ArrayList LinkedList ArrayDeque Vector HashMap HashSet Hashtable IdentityHashMap WeakHashMap LinkedHashMap LinkedHashSet TreeMap TreeSet
		ConcurrentHashMap ConcurrentLinkedQueue CopyOnWriteArrayList LinkedBlockingQueue ArrayBlockingQueue CompletableFuture Thread
		AtomicBoolean AtomicInteger AtomicLong AtomicReference CountDownLatch CyclicBarrier Phaser Semaphore ReentrantLock ReentrantReadWriteLock`)
	// lookingMethods are static methods of the JDK that only give a value.
	lookingMethods = lang.NameSet(`System.currentTimeMillis System.nanoTime System.getProperty System.getenv Thread.currentThread Math.random UUID.randomUUID
		Instant.now LocalDate.now LocalTime.now LocalDateTime.now ZonedDateTime.now OffsetDateTime.now Calendar.getInstance Clock.systemUTC
		Clock.systemDefaultZone ZoneId.systemDefault TimeZone.getDefault Locale.getDefault Duration.ofMillis Duration.ofSeconds Paths.get Path.of
		List.of Set.of Map.of Arrays.asList Collections.emptyList Collections.emptySet Collections.emptyMap`)
	viewingMethods = lang.NameSet("iterator keySet entrySet values stream size toString get getTime")
	fillingMethods = lang.NameSet("add put set append offer clear countDown incrementAndGet getAndIncrement")
)

func (b *body) isOfJDK(name string) bool { return !dialect{}.IsNamesake(b.file, name, nil) }

func (b *body) makesIdleObject(n *node) bool {
	name := b.typeName(n.Child("type"))
	return idleClasses[ir.SimpleName(name)] && b.isOfJDK(name) && b.allInert(n.Child("arguments"))
}

func onlyDeclaresMethods(members *node) bool {
	return !slices.ContainsFunc(members.Children, func(member node) bool { return member.Named && member.Kind != "method_declaration" })
}

func (b *body) onlyLooks(call *node) bool {
	object, name := call.Child("object"), b.lastName(call)
	switch {
	case object == nil:
		return false
	case isDottedName(object) && b.lastName(object.Child("object")) == "TimeUnit":
		return strings.HasPrefix(name, "to") && b.allInert(call.Child("arguments"))
	case isDottedName(object):
		return ir.IsCapitalized(b.lastName(object)) && lookingMethods[b.lastName(object)+"."+name] && b.isOfJDK(b.dottedName(object)) && b.allInert(call.Child("arguments"))
	}
	return viewingMethods[name] && call.Child("arguments").Operand() == nil && !object.Is(kindLocal) && b.isInert(object)
}

// filledLocal returns the local that a statement only fills, with values that have no effect, or nil.
// Such a statement matters only if another one reads the local.
func (b *body) filledLocal(statement *node) *local {
	if !statement.Is("expression_statement") {
		return nil
	}
	switch n := statement.Operand(); {
	case n.Is("method_invocation") && n.Child("object").Is(kindLocal):
		if v := &b.locals[n.Child("object").Tag]; v.idle && fillingMethods[b.lastName(n)] && b.allInert(n.Child("arguments")) {
			return v
		}
	case n.Is("assignment_expression") && n.Child("left").Is(kindLocal) && n.Child("right") != nil && b.isInert(n.Child("right")):
		return &b.locals[n.Child("left").Tag]
	}
	return nil
}
