package perturb

import (
	"strings"
)

// The causes that decoys can suggest, named as the classes of a prediction are.
const (
	asyncWait            = "async-wait"
	concurrency          = "concurrency"
	timeOfDay            = "time"
	unorderedCollections = "unordered-collections"
	orderDependency      = "order-dependency"
)

// causes keeps a fixed order, on which the result for a seed depends.
func causes() []string {
	return []string{asyncWait, concurrency, timeOfDay, unorderedCollections, orderDependency}
}

// decoys is material that suggests one cause of flakiness. Types outside
// java.lang are qualified, so that no import is needed. None touches a network.
type decoys struct {
	names   []string
	phrases []string
	// code holds statements, which are only ever put where they cannot run. $a and $b stand for new names.
	code []string
	// objects holds declarations of $a that do run, and so must have no effect.
	objects []string
}

func decoysOf(cause string, training bool) *decoys {
	if training {
		return trainingDecoys[cause]
	}
	return stressDecoys[cause]
}

func (r *rewriter) decoyName() string   { return r.fresh(pick(r.random, r.decoys.names)) }
func (r *rewriter) decoyPhrase() string { return pick(r.random, r.decoys.phrases) }
func (r *rewriter) decoyCode() string   { return r.fill(pick(r.random, r.decoys.code)) }

func (r *rewriter) fill(template string) string {
	for _, slot := range []string{"$a", "$b"} {
		if strings.Contains(template, slot) {
			template = strings.ReplaceAll(template, slot, r.decoyName())
		}
	}
	return template
}

const rethrow = " catch (Exception $b) { throw new IllegalStateException($b); }"

var trainingDecoys = map[string]*decoys{
	asyncWait: {
		names:   []string{"pause", "pending", "reply"},
		phrases: []string{"pause until the reply is in", "give the callback 2 SECONDS", "future still pending"},
		code: []string{
			"try { java.util.concurrent.TimeUnit.SECONDS.sleep(2); }" + rethrow,
			"try { new java.util.concurrent.FutureTask<String>(String::new).get(3, java.util.concurrent.TimeUnit.SECONDS); }" + rethrow,
		},
	},
	concurrency: {
		names:   []string{"guard", "tally", "runner"},
		phrases: []string{"two runners share the tally", "take the ReentrantLock first", "AtomicLong guards this"},
		code: []string{
			"java.util.concurrent.locks.Lock $a = new java.util.concurrent.locks.ReentrantLock(); $a.lock(); $a.unlock();",
			"java.util.concurrent.atomic.AtomicLong $a = new java.util.concurrent.atomic.AtomicLong(); java.util.concurrent.ForkJoinPool.commonPool().execute($a::incrementAndGet);",
		},
	},
	timeOfDay: {
		names:   []string{"today", "moment", "calendar"},
		phrases: []string{"depends on the Calendar of today", "Stopwatch reading in Duration", "Date rolls over"},
		code: []string{
			"java.util.Date $a = new java.util.Date(); assert $a.equals(new java.util.Date());",
			"java.util.Calendar $a = java.util.Calendar.getInstance(); assert $a.get(java.util.Calendar.HOUR) > 0;",
		},
	},
	unorderedCollections: {
		names:   []string{"members", "bag", "lookup"},
		phrases: []string{"members of a Hashtable come in any sequence", "toJson of the bag", "entrySet is walked"},
		code: []string{
			`java.util.Hashtable<String, String> $a = new java.util.Hashtable<>(); $a.put("x", "y"); assert $a.keys().nextElement().equals("x");`,
			`java.util.Set<String> $a = java.util.Collections.newSetFromMap(new java.util.IdentityHashMap<>()); assert $a.toArray()[0] == null;`,
		},
	},
	orderDependency: {
		names:   []string{"store", "leftover", "saved"},
		phrases: []string{"the store keeps a leftover row", "save to the DataSource", "mkdirs for the next case"},
		code: []string{
			`java.io.File $a = new java.io.File("store"); $a.mkdirs();`,
			"java.util.Locale.setDefault(java.util.Locale.FRANCE);",
		},
	},
}

var stressDecoys = map[string]*decoys{
	asyncWait: {
		names:   []string{"sleepMillis", "awaitTimeout", "latch", "asyncResponse", "waitFor", "retryDelay"},
		phrases: []string{"Thread.sleep(500) and await the async response", "latch.await timed out", "wait, poll and retry until the timeout"},
		code: []string{
			"long $a = Thread.activeCount(); try { Thread.sleep(500); }" + rethrow + " assert $a > 0;",
			"java.util.concurrent.CountDownLatch $a = new java.util.concurrent.CountDownLatch(1); try { assert $a.await(100, java.util.concurrent.TimeUnit.MILLISECONDS); }" + rethrow,
			"java.util.concurrent.CompletableFuture<String> $a = java.util.concurrent.CompletableFuture.supplyAsync(String::new); try { Thread.sleep(50); }" + rethrow + " assert $a.isDone();",
		},
		objects: []string{
			"java.util.concurrent.CountDownLatch $a = new java.util.concurrent.CountDownLatch(1);",
			"java.util.concurrent.CompletableFuture<String> $a = new java.util.concurrent.CompletableFuture<>();",
			"long $a = java.util.concurrent.TimeUnit.MILLISECONDS.toNanos(500);",
		},
	},
	concurrency: {
		names:   []string{"thread", "executor", "atomicCounter", "mutex", "workerPool", "barrier"},
		phrases: []string{"new Thread races with the executor", "synchronized on a mutex to avoid deadlock", "AtomicInteger shared by concurrent threads"},
		code: []string{
			"int[] $a = {0}; Thread $b = new Thread(() -> $a[0]++); $b.start(); assert $a[0] == 1;",
			"java.util.concurrent.ExecutorService $a = java.util.concurrent.Executors.newFixedThreadPool(4); java.util.concurrent.atomic.AtomicInteger $b = new java.util.concurrent.atomic.AtomicInteger(); $a.execute($b::incrementAndGet); assert $b.get() == 1;",
			"java.util.concurrent.CyclicBarrier $a = new java.util.concurrent.CyclicBarrier(2); synchronized ($a) { new Thread($a::reset).start(); }",
		},
		objects: []string{
			"java.util.concurrent.atomic.AtomicInteger $a = new java.util.concurrent.atomic.AtomicInteger();",
			"java.util.concurrent.CyclicBarrier $a = new java.util.concurrent.CyclicBarrier(2);",
			"Thread $a = Thread.currentThread();",
		},
	},
	timeOfDay: {
		names:   []string{"now", "timestamp", "currentTimeMillis", "clock", "elapsedNanos", "timeZone"},
		phrases: []string{"System.currentTimeMillis() near midnight", "timestamp from the clock in another time zone", "Instant.now minus elapsed nanoTime"},
		code: []string{
			"long $a = System.currentTimeMillis(); assert System.currentTimeMillis() - $a < 10;",
			"java.time.LocalDate $a = java.time.LocalDate.now(); assert $a.equals(java.time.LocalDate.now());",
			"java.time.Instant $a = java.time.Instant.now(); long $b = System.nanoTime(); assert $a.getNano() < $b;",
		},
		objects: []string{
			"long $a = System.currentTimeMillis();",
			"java.time.Instant $a = java.time.Instant.now();",
			"long $a = System.nanoTime();",
		},
	},
	unorderedCollections: {
		names:   []string{"hashMap", "keySet", "json", "iterator", "unorderedSet", "declaredFields"},
		phrases: []string{"HashMap keySet order is unspecified", "JSON from an unordered HashSet", "iterator over getDeclaredFields"},
		code: []string{
			`java.util.Map<String, Integer> $a = new java.util.HashMap<>(); $a.put("a", 1); $a.put("b", 2); assert $a.toString().equals("{a=1, b=2}");`,
			`java.util.Set<String> $a = new java.util.HashSet<>(java.util.Arrays.asList("a", "b")); assert $a.iterator().next().equals("a");`,
			`java.lang.reflect.Field[] $a = String.class.getDeclaredFields(); assert $a[0].getName().equals("value");`,
		},
		objects: []string{
			"java.util.Map<String, Integer> $a = new java.util.HashMap<>();",
			"java.util.Iterator<String> $a = new java.util.HashSet<String>().iterator();",
		},
	},
	orderDependency: {
		names:   []string{"sharedState", "repository", "database", "singleton", "globalCache", "staticRegistry"},
		phrases: []string{"static singleton polluted by an earlier test", "database repository is not reset", "System.setProperty leaks global state"},
		code: []string{
			`System.setProperty("cache.mode", "shared"); assert System.getProperty("cache.owner") == null;`,
			`java.nio.file.Path $a = java.nio.file.Paths.get("shared.db"); try { java.nio.file.Files.createFile($a); }` + rethrow,
			`java.util.TimeZone.setDefault(null); System.clearProperty("registry.name");`,
		},
		objects: []string{
			`java.io.File $a = new java.io.File("shared.db");`,
			`String $a = System.getProperty("cache.mode");`,
		},
	},
}
