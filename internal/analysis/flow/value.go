package flow

import "slices"

// Kinds is a set of things that can be known about a value.
type Kinds uint64

// The kinds of mark.
const (
	// Unspecified order.

	Hashed     Kinds = 1 << iota // A container whose order is unspecified.
	Element                      // One element of it, inside a loop over all.
	Unordered                    // A sequence or text that inherited that order.
	Serialized                   // Text from a serialiser.

	// Time and chance.

	Clock    // Read from the real clock.
	Elapsed  // The difference of two such readings.
	Zone     // Depends on the default time zone or locale.
	FileTime // A file's timestamp.
	Random   // Drawn without a seed.

	// What literals look like.

	ObjectText // Two or more named members.
	Composite  // Several entries in a fixed order.

	// What a value is, as opposed to what it was made from.

	Duration   // A length of time.
	Ordered    // A container with a defined order.
	FixedClock // A fake clock.
	Thread     // A thread, or a pool of them.
	Pending    // The handle of work that was started.
	ThreadSafe // Made for threads to share.
	Mock       // A test double, whose calls are not followed.
	Subject    // The object of a fluent assertion.
)

const (
	orderKinds = Hashed | Element | Unordered | Serialized | Composite | ObjectText
	dataKinds  = Clock | Elapsed | Zone | FileTime | Random | derivedKinds
	allKinds   = ^Kinds(0)

	// The kinds that findings point to. Recording an origin for the others would only cost time.
	sourceKinds = Hashed | Element | Unordered | Serialized | Clock | Elapsed | Zone | FileTime | Random | Interleaved | Parallel | Indexed
)

// Mark is a belief about a value.
type Mark struct {
	// Origin is where it arose. It is set for the kinds that findings point to.
	Origin   *Site
	Kind     Kinds // Just one.
	Strength float32
	Notes    Notes
	Entries  Entries
	// parameter, in a summary, is the number of the parameter whose order the mark stands for, or 0.
	parameter uint8
}

// Value holds at most one mark of each kind, the strongest. It is never changed in place.
type Value []Mark

// Find returns the value's mark of a kind, or of one of several.
func (v Value) Find(kind Kinds) (Mark, bool) {
	for _, m := range v {
		if m.Kind&kind != 0 {
			return m, true
		}
	}
	return Mark{}, false
}

// Has reports whether the value has a mark of any of the kinds.
func (v Value) Has(kinds Kinds) bool {
	_, ok := v.Find(kinds)
	return ok
}

// with returns v with m, unless it has a stronger mark of that kind.
func (v Value) with(m Mark) Value {
	if m.Strength < Faintest {
		return v
	}
	for i, old := range v {
		if old.Kind == m.Kind {
			if old.Strength > m.Strength || old.Strength == m.Strength && (old.Entries == SeveralEntries || m.Entries != SeveralEntries) {
				return v
			}
			v = slices.Clone(v)
			v[i] = m
			return v
		}
	}
	return append(slices.Clip(v), m)
}

// merge returns v with those marks of other that are in keep, weakened by factor.
func (v Value) merge(other Value, keep Kinds, factor float32) Value {
	if len(v) == 0 && factor == 1 {
		return other.only(keep)
	}
	for _, m := range other {
		if keep&m.Kind != 0 {
			m.Strength *= factor
			v = v.with(m)
		}
	}
	return v
}

func (v Value) only(keep Kinds) Value {
	unwanted := func(m Mark) bool { return keep&m.Kind == 0 }
	if !slices.ContainsFunc(v, unwanted) {
		return v
	}
	return slices.DeleteFunc(slices.Clone(v), unwanted)
}

// Converted returns v with each mark of a kind in from changed to the kind to.
func (v Value) Converted(from Kinds, to Kinds) Value {
	result := v.only(^from)
	for _, m := range v {
		if from&m.Kind != 0 {
			m.Kind = to
			result = result.with(m)
		}
	}
	return result
}
