package repairs

import "neuroflake/internal/lang/java/javaedit"

// verificationIn returns the verify(mock) or should() on which a call is made, or nil.
func verificationIn(call *node) *node {
	switch start := call.Receiver(); {
	case start.IsCall("verify") && len(start.Arguments()) > 0 && start.Callee() == nil, start.IsCall("should") && start.Receiver().IsCall("then"):
		return start
	}
	return nil
}

// modeOf returns how often or how soon a verification wants its call, or nil for just once.
func modeOf(verification *node) *node {
	if verification.IsCall("should") {
		return verification.Argument(0)
	}
	return verification.Argument(1)
}

func setMode(p *javaedit.Patch, verification *node, code string) {
	if mode := modeOf(verification); mode != nil {
		p.Replace(mode, code)
	} else {
		p.AddArgument(verification, -1, code)
	}
}

// verificationOf returns that of a whole statement, or nil.
func verificationOf(statement *node) *node {
	if !statement.Is("expression_statement") {
		return nil
	}
	return verificationIn(statement.Part(0))
}
