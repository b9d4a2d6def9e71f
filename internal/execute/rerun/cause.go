// Package rerun turns a suspicion into evidence. It runs tests alone, then
// changes one condition at a time to find out why they fail.
package rerun

import (
	"neuroflake/features"
	"neuroflake/internal/core"
)

// causesOf returns the causes that belong to a predicted class.
func causesOf(class features.Class) []core.Cause {
	return map[features.Class][]core.Cause{
		features.OrderDependency:      {core.EnvLeak, core.Ordering},
		features.Concurrency:          {core.DataRace},
		features.AsyncWait:            {core.Timing},
		features.Time:                 {core.Clock},
		features.UnorderedCollections: {core.HashOrder},
	}[class]
}
