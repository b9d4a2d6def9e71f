package state

import "neuroflake/internal/analysis/flow"

// Untyped is an ir.Dialect whose code seldom names types. Many of its calls lead nowhere that is known, and the resets behind them are not seen.
type Untyped interface{ SeldomNamesTypes() }

// maxFollowedCalls is a judgement.
const maxFollowedCalls = 2

// believedReach lets a read in such code fail a test only by a short way, or by a value that was followed.
func (f *frame) believedReach(r *read, how reach) reach {
	_, isUntyped := f.dialect().(Untyped)
	isFollowed := how == isAsserted && r.calls <= maxFollowedCalls || r.needed && (r.key == variable || r.key.isLiteral())
	if isUntyped && !isFollowed && (r.calls > 1 || r.Phase < flow.Body) {
		return min(how, steersCode)
	}
	return how
}
