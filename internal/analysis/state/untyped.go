package state

import "neuroflake/internal/analysis/flow"

// Untyped is an ir.Dialect whose code seldom names types. Many of its calls lead nowhere that is known, and the resets behind them are not seen.
type Untyped interface{ SeldomNamesTypes() }

// believedReach lets a read in such code fail a test only by a short way, or by a value that was followed.
func (f *frame) believedReach(r *read, how reach) reach {
	if _, isUntyped := f.dialect().(Untyped); isUntyped && how != isAsserted && !r.needed && (r.calls > 1 || r.Phase < flow.Body) {
		return min(how, steersCode)
	}
	return how
}
