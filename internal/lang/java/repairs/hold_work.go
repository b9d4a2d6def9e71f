package repairs

import (
	"slices"

	"neuroflake/internal/core"
)

// holdWork serves a test that must look at its task while that still runs. It holds the task with a latch in place of a sleep.
var holdWork = repair{"hold-work", []core.Cause{core.Timing}, func(j *job) {
	if j.isLate() {
		return
	}
	p := j.NewPatch()
	for _, failed := range j.failedStatements() {
		for _, statement := range earlierStatements(failed) {
			sleeps := those(statement.Calls("sleep"), func(sleep *node) bool {
				task := sleep.Enclosing("lambda_expression", "class_body")
				return statement.Contains(task) && sleep.Callee() == nil && sleep.Enclosing("while_statement", "for_statement") == nil
			})
			if len(sleeps) != 1 {
				continue
			}
			latch, name := p.Type(failed, "java.util.concurrent.CountDownLatch"), p.Fresh(failed, "checked")
			final := either(j.Level() < 8, "final ", "")
			p.InsertBefore(statement, final+latch+" "+name+" = new "+latch+"(1);")
			p.Replace(sleeps[0], name+".await("+limitArguments(p, failed)+")")
			last := failed
			for _, next := range failed.Following() {
				if !isCheck(next) || !expectsNothing(next) || slices.ContainsFunc(next.Calls(), func(call *node) bool { return call.IsCall(limitedWaits...) }) {
					break
				}
				last = next
			}
			p.InsertAfter(last, name+".countDown();")
			break
		}
	}
	j.offer(p, "Hold the task with a latch until the test has looked at it")
}}
