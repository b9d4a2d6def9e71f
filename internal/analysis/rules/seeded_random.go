package rules

import "neuroflake/internal/analysis/library"

var seededRandom = &Rule{
	ID:      "seeded-random",
	Kind:    Safeguard,
	Summary: "A random generator is seeded.",
	message: "seeds its generator",
	effects: []library.Effect{library.Seeds},
}
