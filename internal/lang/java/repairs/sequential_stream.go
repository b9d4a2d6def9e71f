package repairs

import (
	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// sequentialStream takes the threads out of a stream whose result depends on how they share the work.
var sequentialStream = repair{"sequential-stream", []core.Cause{core.DataRace, core.Timing}, func(j *job) {
	root := j.StatementAt(j.Root)
	streams := those(callsIn(root, root.Enclosing("lambda_expression").Statement()), isParallel)
	if j.Root.Line == 0 {
		for _, f := range j.failures() {
			streams = append(streams, those(callsIn(reachedFrom(f.method, 2, func(*node) bool { return true })...), isParallel)...)
		}
	}
	j.offerEach(streams, func(p *javaedit.Patch, call *node) {
		if call.IsCall("parallel") {
			p.Replace(call, call.Receiver().Code())
		} else {
			p.Replace(call.Child("name"), "stream")
		}
	}, "Run the stream on one thread")
}}

func isParallel(call *node) bool {
	return call.IsCall("parallelStream", "parallel") && len(call.Arguments()) == 0 && call.Receiver() != nil && call.Callee() == nil
}
