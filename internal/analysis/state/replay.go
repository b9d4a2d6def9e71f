package state

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
)

// replay translates a summary into the terms of one call.
type replay struct {
	*frame
	object value // The call's receiver.
	// reads holds the origins of the value that each read of the summary gave.
	reads [2 * maxKept]origins
}

func (f *frame) callSummarised(receiver value) (result value) {
	if f.op.Kind == ir.New {
		receiver = value{}
	}
	callees := f.link.Callees
	if class := receiver.class(); class != nil && len(callees) > 1 && slices.Contains(class.Lineage, f.link.Declared.Class) {
		callees = []ir.Callee{{Method: class.Override(f.link.Declared), Certainty: 1}}
	}
	for i, callee := range callees {
		one := computed(receiver.and(f.operands()).loosely())
		if s := f.summaries[callee.Method.ID]; s == nothing {
			one = value{}
		} else if s != nil {
			f.trust = callDecay * callee.Certainty
			r := replay{frame: f, object: receiver}
			one = r.apply(s)
			f.inherited = nil
		}
		if i > 0 {
			one = either(result, one)
		}
		result = one
	}
	if f.op.Kind == ir.New {
		result = computed(result.and(f.operands()).loosely())
		if f.op.NumOperands == 0 {
			result.traits = isFresh
		}
	}
	return result
}

func (r *replay) apply(s *summary) value {
	for i := range s.reads {
		r.inherited = &s.reads[i].Access
		r.reads[i] = r.replayRead(&s.reads[i])
	}
	r.fail(r.origins(origins{data: s.fails}).all())
	r.steer(r.origins(origins{data: s.steers}).all())
	result := r.value(s.result)
	for i := range s.resources {
		r.inherited = &s.resources[i].Access
		result.origins = result.and(r.use(s.resources[i].Act, r.value(s.resources[i].name)))
	}
	for i := range s.writes {
		r.inherited = &s.writes[i].Access
		result.origins = result.and(r.replayWrite(&s.writes[i]))
	}
	return result
}

func (r *replay) input(i int) value {
	if i == 0 {
		return r.object
	}
	return r.arg(i - 1)
}

func (r *replay) origins(in origins) (out origins) {
	for bit := range in.all().members {
		var one origins
		if bit < numInputs {
			one = r.input(bit).origins
		} else {
			one = r.reads[bit-numInputs]
		}
		if in.data&(1<<bit) == 0 {
			one = one.loosely()
		}
		out = out.and(one)
	}
	return out
}

// holder returns the object that holds the last field of a callee's place.
func (r *replay) holder(p place) value {
	v := r.input(p.root.input)
	if p.via != p.part {
		v = r.follow(v, p.via)
	}
	v.inEntry = v.root != nil && (v.inEntry || p.inEntry)
	return v
}

// at returns what lies at a callee's place.
func (r *replay) at(p place) value {
	switch {
	case p.root == nil:
		return value{}
	case p.root.kind == staticRoot && p.part == nil && !p.inEntry:
		return r.follow(value{}, p.root.field)
	case p.root.kind != inputRoot:
		return value{place: p}
	case p.part == nil:
		return r.holder(p)
	}
	return r.follow(r.holder(p), p.part)
}

func (r *replay) value(in value) value {
	out := r.at(in.place)
	out.origins = out.and(r.origins(in.origins))
	out.traits |= in.traits
	if in.inEntry {
		out.constant = nil
	} else if in.constant != nil {
		out.constant = in.constant
	}
	return out
}

func (r *replay) key(k key) key {
	if i := k.input(); i > 0 {
		return r.asKey(r.input(i))
	}
	if r.test != nil && strings.HasPrefix(string(k), fieldKeys) {
		name, _ := r.stored(r.keyFields[k])
		return r.asKey(name)
	}
	return k
}

func (r *replay) replayRead(in *read) (o origins) {
	switch {
	case in.isShared():
		o = r.read(in.place, r.key(in.key))
	case in.key == variable && in.part != nil:
		o = r.load(r.holder(in.place), in.part).origins
	default:
		o = r.readContents(r.at(in.place), r.key(in.key))
	}
	if in.filled || in.needed || in.twice {
		r.eachRead(o.data, func(own *read) {
			own.filled, own.needed, own.twice = own.filled || in.filled, own.needed || in.needed, own.twice || in.twice
		})
	}
	return o
}

// replayWrite returns the origins that a new object takes on from the write.
func (r *replay) replayWrite(in *write) origins {
	at, given := in.place, r.value(in.given)
	switch {
	case in.isShared():
		if in.root.kind == staticRoot && in.part == nil && in.key == variable && in.change != fills {
			r.fields[in.root.field] = given
		}
	case in.key == variable && in.part != nil:
		if at = r.variableOf(r.holder(at), in.part); !at.isShared() {
			r.fields[in.part] = given
		}
		if at.root == nil && r.test == nil && r.returnsObject() && (given.root != nil || isPort(given.constant)) {
			r.write(write{Access: r.access(place{root: made, via: in.part, part: in.part}, variable), given: given})
		}
	default:
		object := r.at(at)
		if at = object.place; object.traits&(isMock|isName) != 0 {
			return origins{}
		}
	}
	if at.root == nil {
		return r.absorb(in.root.input, given.loosely())
	}
	chosen := in.chosen && (r.test != nil || given.all()&parameterBits != 0)
	r.write(write{Access: r.access(at, r.key(in.key)), given: given, change: in.change, chosen: chosen, cleanup: in.cleanup})
	return origins{}
}

// returnsObject reports whether the method that is being summarised returns one of the program's, as a factory or a builder does.
func (r *replay) returnsObject() bool { return r.method.Result.Class != nil }

// absorb lets an object that no other test sees depend on what a callee stored in it.
func (r *replay) absorb(input int, stored origins) origins {
	if stored = stored.without(inputBits); stored.all() == 0 || input < 0 || r.op.Kind == ir.New && input == 0 {
		return stored
	}
	ref := r.op.Target
	if refs := r.method.Args(r.op); input > len(refs) {
		return origins{}
	} else if input > 0 {
		ref = refs[input-1]
	}
	r.update(ref, func(v *value) { v.origins = v.and(stored) })
	return origins{}
}
