package flow

// Kinds that say how a value was used. They count down from the last bit, to leave the others room.
const (
	// What comparisons conclude. Each has the origin of the mark that it was drawn from.

	Reread      Kinds = 1 << (63 - iota) // Two readings of the clock must agree, or must not.
	Dated                                // A reading of the clock must equal a literal.
	Wrapped                              // It depends on where in the day or the month the clock stands.
	Bounded                              // An elapsed time must stay within a bound.
	Zoned                                // A fixed instant, seen in the default zone, must equal a literal.
	FileTie                              // Files' timestamps must tell an order.
	ClockTie                             // Readings of the clock must tell an order.
	Interleaved                          // It depends on the order in which threads ran.
	Unsettled                            // It says how far some work has got, which nothing has waited for.

	Query      // The text of a query that can give several rows.
	SortClause // Text that puts rows in order.
	Instant    // A fixed point in time.

	Indexed   // An element that was picked by its position.
	Matched   // The outcome of comparing text or sequences.
	Tolerant  // Something was done so that order does not matter.
	Parallel  // A stream that several threads work on.
	Offloaded // A stream whose work runs on another thread.
	filled    // An object, with the Entries that the test has given it or expects of it.

	// verdicts belong to a truth value, and pass into nothing that is made of it.
	verdicts     = Reread | Dated | Bounded | Zoned | Unsettled
	conclusions  = Wrapped | FileTie | ClockTie | Interleaved
	derivedKinds = conclusions | Query | SortClause | Instant
)

// Notes refine a mark.
type Notes uint32

// The notes.
const (
	// Of an order.

	Varies   Notes = 1 << iota // It changes from run to run, and is not merely unspecified.
	Rows                       // It is that of a query's rows.
	Picked                     // An element other than the first was taken.
	advanced                   // The iterator has given an element.
	borrowed                   // It is only a parameter's, should the argument have one.
	sortedBy                   // The container sorts its entries.
	Numbers                    // The entries are numbers that are written out.

	// Of a time.

	stored     // It was kept in a field.
	shifted    // Something was added to it or taken from it.
	cyclic     // It is a time of day, or a field of a date.
	fine       // Its clock never repeats a value.
	Tie        // The two readings must differ.
	sinceEpoch // A date in the default zone was turned into a count.
	atLeast    // The bound is a lower one.

	// Of a stream or a pool.

	Rounds     // The order of the threads changes only how a sum is rounded.
	fractional // Its elements are fractions.
	oneThread
	running // The pending work is on another thread.
	ongoing // It is true while the work goes on.
)

// Entries says how many entries a collection is known to have.
type Entries uint8

// The counts. A collection with no entry or one has no order.
const (
	SomeEntries Entries = iota // Unknown.
	noEntry
	oneEntry
	SeveralEntries
)

// Has reports whether the mark has any of the notes.
func (m Mark) Has(notes Notes) bool { return m.Notes&notes != 0 }

// changed returns v with its marks of some kinds changed.
func (v Value) changed(kinds Kinds, change func(*Mark)) Value {
	if !v.Has(kinds) {
		return v
	}
	result := make(Value, 0, len(v))
	for _, m := range v {
		if m.Kind&kinds != 0 {
			change(&m)
		}
		if m.Strength >= Faintest {
			result = append(result, m)
		}
	}
	return result
}

func (v Value) noted(kinds Kinds, notes Notes) Value {
	return v.changed(kinds, func(m *Mark) { m.Notes |= notes })
}

func (v Value) weakened(kinds Kinds, factor float32) Value {
	return v.changed(kinds, func(m *Mark) { m.Strength *= factor })
}

// concluded returns v with a mark of a kind that is drawn from another mark.
func (v Value) concluded(kind Kinds, from Mark) Value {
	from.Kind = kind
	return v.with(from)
}

// Exposed returns v as a sequence: what had no order of its own now has an unspecified one, unless it has a single entry.
func (v Value) Exposed(from, to Kinds) Value {
	if m, ok := v.Find(Hashed); ok && m.Entries == oneEntry && from&Hashed != 0 {
		v = v.only(^Hashed)
	}
	return v.Converted(from, to)
}
