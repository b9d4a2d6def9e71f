package repairs

import (
	"slices"

	"neuroflake/internal/base/distinct"
	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

var (
	futureTypes   = []string{"Future", "CompletableFuture", "ListenableFuture", "ScheduledFuture", "FutureTask", "ForkJoinTask"}
	executorTypes = []string{"ExecutorService", "ThreadPoolExecutor", "ScheduledExecutorService", "ScheduledThreadPoolExecutor", "ForkJoinPool"}
)

// joinWork waits for the threads, futures and pools that a test has started, in place of a sleep or of no wait at all.
var joinWork = repair{"join-work", []core.Cause{core.Timing, core.DataRace}, func(j *job) {
	j.offerWaits("Wait until the background work has ended", func(p *javaedit.Patch, failed *node) {
		pause, checks := checksAround(failed)
		at := failed
		if pause != nil {
			at = pause
		} else if reads := readsFor(failed, checks); len(reads) > 0 {
			at = reads[0]
		}
		w := joining{j, p, at, nil}
		earlier := earlierStatements(at)
		for _, statement := range slices.Backward(earlier) {
			w.add(statement)
		}
		switch waits := distinct.Of(w.waits); {
		case pause != nil && len(waits) > 0:
			p.ReplaceLine(pause, lines(waits))
		case pause != nil && w.touchesAny(earlier):
			p.Remove(pause)
		case len(waits) > 0:
			p.InsertBefore(at, waits...)
		}
	})
}}

// joining gathers the statements that wait for some work, to stand at a place.
type joining struct {
	*job
	patch *javaedit.Patch
	at    *node
	waits []string
}

func (w *joining) touchesAny(statements []*node) bool {
	return slices.ContainsFunc(statements, w.patch.Touches)
}

func (w *joining) wait(exception string, statements ...string) {
	if w.patch.Throws(w.at, exception) {
		w.waits = append(w.waits, statements...)
	}
}

// isAwaited reports whether the test already calls one of some methods on a variable, before the place.
func (w *joining) isAwaited(variable *node, names ...string) bool {
	return slices.ContainsFunc(variable.UsesIn(w.at.Method()), func(use *node) bool {
		return use.Start < w.at.Start && use.Role == "object" && use.Parent.IsCall(names...)
	})
}

func (w *joining) add(statement *node) {
	limit := func() string { return "(" + limitArguments(w.patch, w.at) + ");" }
	call, declared := statement.Part(0), statement.First("variable_declarator")
	for _, use := range statement.Calls("submit", "execute", "shutdown") {
		if pool := use.Receiver().Variable(); typeIs(pool, executorTypes...) && w.canShutDown(pool) {
			if !w.isAwaited(pool, "shutdown") {
				w.wait(interrupted, pool.Name()+".shutdown();")
			}
			ended := pool.Name() + ".awaitTermination(" + limitArguments(w.patch, w.at) + ")"
			w.wait(interrupted, assertTrueAt(w.patch, w.at, ended)+";")
			return
		}
	}
	switch isCall := statement.Is("expression_statement"); {
	case declared != nil && (typeIs(declared, futureTypes...) || givesFuture(declared.Child("value"))):
		if !w.isAwaited(declared, "get", "join", "cancel") && declared.Child("value").Is("method_invocation") {
			w.wait("java.lang.Exception", declared.Name()+".get"+limit())
		}
	case declared != nil && typeIs(declared, "Thread") && declared.Child("value").Callee() != nil:
		if !w.isAwaited(declared, "join") {
			w.wait(interrupted, w.join(declared.Name()))
		}
	case isCall && call.IsCall("start") && call.Receiver().Variable() != nil && isThread(call.Receiver()):
		if !w.isAwaited(call.Receiver().Variable(), "join") {
			w.wait(interrupted, w.join(call.Receiver().Text()))
		}
	case isCall && call.IsCall("start") && isThread(call.Receiver()):
		name := w.patch.Fresh(w.at, "thread")
		w.patch.Replace(statement, "Thread "+name+" = "+call.Receiver().Code()+";\n"+name+".start();")
		w.wait(interrupted, w.join(name))
	case isCall && givesFuture(call):
		w.addFuture(statement, limit())
	case statement.Is("enhanced_for_statement") && isThread(statement) && len(statement.Calls("start")) > 0 && statement.Child("value").Variable() != nil:
		w.wait(interrupted, "for (Thread "+statement.Name()+" : "+statement.Child("value").Text()+") {\n"+javaedit.Indent(w.join(statement.Name()))+"\n}")
	}
}

// join also asserts that the thread has ended. Otherwise, for one that never does, it would be a long sleep.
func (w *joining) join(thread string) string {
	return thread + ".join(" + w.grouped(waitLimit.Milliseconds()) + ");\n" + assertTrueAt(w.patch, w.at, "!"+thread+".isAlive()") + ";"
}

// addFuture waits for a future that the test has dropped. Only the last statement can wait on the spot, as the others may have to overlap.
func (w *joining) addFuture(statement *node, limit string) {
	if following := statement.Following(); len(following) > 0 && following[0] == w.at {
		if w.patch.Throws(w.at, "java.lang.Exception") {
			w.patch.Replace(statement, statement.Part(0).Code()+".get"+limit)
		}
		return
	}
	name := w.patch.Fresh(w.at, "work")
	w.patch.Wrap(statement, w.patch.Type(w.at, "java.util.concurrent.Future")+"<?> "+name+" = ", "")
	w.wait("java.lang.Exception", name+".get"+limit)
}

// canShutDown reports whether a pool is the test's own, has not been waited for, and gets no more work.
func (w *joining) canShutDown(pool *node) bool {
	isOwn := w.at.Method().Contains(pool) || w.isAwaited(pool, "shutdown")
	return isOwn && w.at.Lookup(pool.Name()) == pool && !w.isAwaited(pool, "awaitTermination", "close") &&
		!slices.ContainsFunc(pool.UsesIn(w.at.Method()), func(use *node) bool {
			return use.Start > w.at.Start && !use.Parent.IsCall("shutdown", "shutdownNow", "awaitTermination")
		})
}

func isThread(n *node) bool {
	return typeIs(n, "Thread") || slices.ContainsFunc(n.ClassOf().Lineage(), func(class *node) bool { return class.First("superclass").Part(0).Text() == "Thread" })
}

func givesFuture(call *node) bool {
	switch {
	case !call.Is("method_invocation"):
		return false
	case call.IsCall("submit", "schedule") && typeIs(call.Receiver(), executorTypes...), isStaticCall(call, "CompletableFuture", "runAsync", "supplyAsync", "allOf"):
		return true
	case call.IsCall("thenAccept", "thenRun", "thenApply", "whenComplete", "thenAcceptAsync", "thenRunAsync", "thenApplyAsync"):
		return true
	}
	return typeIs(call, futureTypes...)
}
