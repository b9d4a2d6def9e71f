package repairs

import (
	"maps"
	"slices"

	"neuroflake/internal/core"
)

// readClockOnce has a test use one reading of the clock where it took several.
var readClockOnce = repair{"read-clock-once", []core.Cause{core.Clock}, func(j *job) {
	if !j.isOfClock() || j.condition().Hold < 0 {
		return
	}
	p := j.NewPatch()
	for _, reads := range j.groupsOf(clockReadsIn) {
		alike := map[string][]*node{}
		for _, read := range reads {
			alike[read.Text()] = append(alike[read.Text()], read)
		}
		for _, code := range slices.Sorted(maps.Keys(alike)) {
			same := alike[code]
			if len(same) < 2 || slices.ContainsFunc(same, measuresTime) {
				continue
			}
			typeName := typeOfRead(same[0])
			isMutable := typeName == "Calendar" || typeName == "GregorianCalendar"
			var name string
			if holder := holderOf(same[0]); !isMutable && len(holder.Values()) == 1 && !slices.ContainsFunc(same[1:], func(read *node) bool { return read.Lookup(holder.Name()) != holder }) {
				name, same = holder.Name(), same[1:]
			} else {
				name = declareAbove(p, same, typeName, either(typeName == "LocalDate", "today", "now"), code)
			}
			for _, read := range same {
				if isMutable {
					p.Replace(read, either(read.Role == "object", "(("+typeName+") "+name+".clone())", "("+typeName+") "+name+".clone()"))
				} else {
					p.Replace(read, name)
				}
			}
		}
	}
	j.offer(p, "Read the clock once")
}}
