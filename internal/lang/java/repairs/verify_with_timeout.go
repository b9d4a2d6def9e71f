package repairs

import (
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// verifyWithTimeout has Mockito wait for a call, in place of a sleep or of no wait at all.
var verifyWithTimeout = repair{"verify-with-timeout", []core.Cause{core.Timing}, func(j *job) {
	j.offerWaits("Wait for the call with Mockito's timeout", func(p *javaedit.Patch, failed *node) {
		if verificationOf(failed) == nil {
			return
		}
		pause, checks := checksAround(failed)
		for _, check := range checks {
			verification := verificationOf(check)
			if verification == nil || expectsNothing(check) || pause == nil && check.Start < failed.Start {
				continue
			}
			timeout := sibling(p, verification, "org.mockito.Mockito", "timeout") + "(" + j.grouped(waitLimit.Milliseconds()) + ")"
			switch mode := modeOf(verification); {
			case mode == nil, mode.IsCall("times") && mode.Argument(0).Text() == "1" && !mode.Receiver().Is("method_invocation"):
				setMode(p, verification, timeout)
			case len(mode.Calls("after")) > 0:
				p.Replace(mode.Calls("after")[0], timeout)
			case mode.IsCall("times", "atLeast", "atLeastOnce") && !mode.Receiver().Is("method_invocation"):
				setMode(p, verification, timeout+"."+mode.Name()+mode.Child("arguments").Code())
			}
		}
		// A check that does not wait, and comes before any that does, still needs the pause.
		if pause != nil && p.Touches(checks[0].Parent) && verificationOf(checks[0]) != nil && !slices.ContainsFunc(checks, expectsNothing) {
			p.Remove(pause)
		}
	})
}}
