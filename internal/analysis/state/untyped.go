package state

import "neuroflake/internal/analysis/flow"

// Untyped is an ir.Dialect whose code seldom names types. Many of its calls lead nowhere that is known, and the resets behind them are not seen.
type Untyped interface{ SeldomNamesTypes() }

func (f *frame) isUntyped() bool {
	_, ok := f.dialect().(Untyped)
	return ok
}

// behindOption is a judgement. Such code has optional arguments in place of overloads, so most of its branches are not for this caller.
const behindOption = 0.5

// branchStrength returns that of an access in a branch.
func (f *frame) branchStrength() float32 {
	if f.test == nil && f.isUntyped() {
		return behindOption
	}
	return inBranch
}

// maxFollowedCalls is a judgement.
const maxFollowedCalls = 2

// believedReach lets a read in such code fail a test only by a short way, or by a value that was followed.
func (f *frame) believedReach(r *read, how reach) reach {
	isFollowed := how == isAsserted && r.calls <= maxFollowedCalls || r.needed && (r.key == variable || r.key.isLiteral())
	if f.isUntyped() && !isFollowed && (r.calls > 1 || r.Phase < flow.Body) {
		return min(how, steersCode)
	}
	return how
}
