package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/core"
)

var joined = &Rule{
	ID:      "joined",
	Kind:    Safeguard,
	Class:   core.Concurrency,
	Summary: "Started work is joined or awaited.",
	message: "starts work that the test waits for",

	onStart: func(p *pass, e *flow.Event, ahead flow.Ahead) {
		if ahead.Waits {
			p.report(atEvent(e))
		}
	},
}
