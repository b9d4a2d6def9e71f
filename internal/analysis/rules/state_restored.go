package rules

import "neuroflake/internal/core"

var stateRestored = &Rule{
	ID:      "state-restored",
	Kind:    Safeguard,
	Class:   core.OrderDependency,
	Summary: "Changed state is restored in teardown, a {cleanup block} or a {managed fixture}.",
	message: "changes, and later restores,",

	onTrace: func(p *pass) {
		if p.shared.Restored != nil {
			p.report(atAccess(p.shared.Restored))
		}
	},
}
