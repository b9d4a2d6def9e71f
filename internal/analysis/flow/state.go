package flow

// accessKind and mutate do nothing: package state has taken their place.
type accessKind uint8

// The kinds of access.
const (
	Writes accessKind = iota
	Resets
)

func (f *frame) mutate(Value, accessKind) {}
