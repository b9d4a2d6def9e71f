package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/core"
)

var pollutedState = &Rule{
	ID:      "polluted-state",
	Kind:    Hazard,
	Class:   core.OrderDependency,
	Summary: "The test reads shared state that it does not set up, and that other tests change.",
	Fix:     "Reset the state before each test, or make the other tests restore it.",
	message: "depends on state that other tests leave changed:",
	Prior:   Prior{Risk: stateRisk},

	onRead: func(p *pass, read *flow.Access) {
		if polluter, ok := p.SurestPolluter(read.State); ok && !p.Prepared(read) {
			m := atAccess(read).weighted(polluter.Strength).causedBy(polluter.Write)
			m.polluted = true
			p.report(m)
		}
	},
}
