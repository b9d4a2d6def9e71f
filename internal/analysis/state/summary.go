package state

import (
	"cmp"
	"slices"

	"neuroflake/internal/analysis/ir"
)

// maxKept bounds each kind of thing in a summary: reads, writes and resets, of shared state and of the
// method's inputs. It is a judgement: without it, an entry point would carry all the state of its program.
const maxKept = 10

// summary is what calling a method does, in terms of its inputs. Its sets count its own reads.
type summary struct {
	reads         []read
	writes        []write
	resources     []Resource
	result        value
	fails, steers set
}

// nothing is the summary of most methods.
var nothing = &summary{}

func (a *Analysis) summarise(method *ir.Method) *summary {
	m := a.machine(nil)
	defer a.machines.Put(m)
	f := frame{method: method}
	if !method.Is(ir.Static) {
		f.receiver = input(0)
	}
	s := summary{result: m.run(&f), fails: m.fails, steers: m.steers, writes: m.lastingWrites()}
	if method.Name == ir.Constructor {
		s.result = computed(origins{sway: f.tested &^ inputBits})
	}
	s.resources = slices.Clone(m.resources[:min(len(m.resources), maxKept)])
	s.keepUsedReads(m.reads)
	if s.equal(nothing) {
		return nothing
	}
	kept := s
	return &kept
}

// lastingWrites returns the writes that a caller can notice, in their order.
func (m *machine) lastingWrites() []write {
	writes := slices.DeleteFunc(m.writes, func(w write) bool {
		isOnlyAValue := w.root.kind == inputRoot && w.key == variable && !m.survey[w.part].reassigned
		return w.undone != never || w.change == fills && !w.chosen && w.given.root == nil && w.given.data&^inputBits == 0 ||
			isOnlyAValue && w.given.root == nil && w.given.constant == nil && w.given.all()&^inputBits == 0
	})
	kind := func(w *write) (kind int) {
		if w.isShared() {
			kind = 2
		}
		if w.change >= removes || w.cleanup {
			kind++
		}
		return kind
	}
	var kept []write
	for i := range writes {
		stronger := 0
		for j := 0; j < len(writes) && len(writes) > maxKept; j++ {
			if kind(&writes[j]) == kind(&writes[i]) && cmp.Or(cmp.Compare(writes[j].Strength, writes[i].Strength), i-j) > 0 {
				stronger++
			}
		}
		if stronger < maxKept || kind(&writes[i])%2 == 1 && stronger < maxWrites {
			kept = append(kept, writes[i])
		}
	}
	return kept
}

// keepUsedReads keeps the strongest of the reads that something in the summary depends on, and renumbers them.
func (s *summary) keepUsedReads(reads []read) {
	used := s.result.all() | s.fails | s.steers
	for i := range s.writes {
		used |= s.writes[i].given.all()
	}
	if used&^inputBits == 0 {
		return
	}
	var renumbered [64]set
	for i := range reads {
		stronger := 0
		for j := 0; j < len(reads) && len(reads) > maxKept; j++ {
			if used&readBit(j) != 0 && reads[j].isShared() == reads[i].isShared() && cmp.Or(cmp.Compare(reads[j].Strength, reads[i].Strength), i-j) > 0 {
				stronger++
			}
		}
		if used&readBit(i) != 0 && stronger < maxKept {
			renumbered[numInputs+i], s.reads = readBit(len(s.reads)), append(s.reads, reads[i])
		}
	}
	renumber := func(old *set) {
		fresh := *old & inputBits
		for bit := range (*old &^ inputBits).members {
			fresh |= renumbered[bit]
		}
		*old = fresh
	}
	renumber(&s.fails)
	renumber(&s.steers)
	renumber(&s.result.data)
	renumber(&s.result.sway)
	for i := range s.writes {
		renumber(&s.writes[i].given.data)
		renumber(&s.writes[i].given.sway)
	}
}

func (a *Access) equal(b *Access) bool {
	return a.place == b.place && a.key == b.key && a.Strength == b.Strength
}

func (s *summary) equal(other *summary) bool {
	if s == nil || other == nil {
		return s == other
	}
	return s.fails == other.fails && s.steers == other.steers && s.result.equal(other.result) &&
		slices.EqualFunc(s.reads, other.reads, func(a, b read) bool { return a.equal(&b.Access) }) &&
		slices.EqualFunc(s.writes, other.writes, func(a, b write) bool { return a.equal(&b.Access) && a.change == b.change && a.given.equal(b.given) }) &&
		slices.EqualFunc(s.resources, other.resources, func(a, b Resource) bool { return a.Act == b.Act && a.Strength == b.Strength && a.name.equal(b.name) })
}
