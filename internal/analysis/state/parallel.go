package state

import "neuroflake/internal/analysis/flow"

// racingWrites returns the variables and settings to which the body of a parallel test itself gives a value.
func (m *machine) racingWrites() (racing []write) {
	if !m.test.Isolation.Parallel {
		return nil
	}
	for _, w := range m.writes {
		isWhole := w.key == variable && w.root.kind == staticRoot && !w.inEntry || w.root.kind == settingRoot && (w.key == variable || w.key.isLiteral())
		if isWhole && w.chosen && w.change == sets && w.Phase == flow.Body && !w.cleanup {
			racing = append(racing, w)
		}
	}
	return racing
}

func (a *Analysis) indexRacers() {
	a.racers = map[audience][]writer{}
	for i := range a.outcomes {
		for j := range a.outcomes[i].racing {
			w := &a.outcomes[i].racing[j]
			who := audience{State: w.State(), module: a.tests[i].Class.File.Module}
			known := a.racers[who]
			if !a.tests[i].Disabled && len(known) <= maxSuspects && (len(known) == 0 || known[len(known)-1].test != i) {
				a.racers[who] = append(known, writer{i, w})
			}
		}
	}
}

// racesOf returns what a parallel test depends on, or sets, that another one sets while it runs.
func (a *Analysis) racesOf(test int) (races []Dependency) {
	if !a.tests[test].Isolation.Parallel {
		return nil
	}
	add := func(d Dependency) {
		for _, w := range a.racers[audience{State: d.State(), module: a.tests[test].Class.File.Module}] {
			if w.test == test {
				continue
			}
			if d.Writers = append(d.Writers, w.test); d.Writer == nil {
				d.Writer, d.Root, d.Strength = &a.tests[w.test], w.At.Span(), d.Strength*w.weight()
			}
		}
		if d.Sure = d.Strength >= sure; d.Writer != nil {
			races = append(races, d)
		}
	}
	o := &a.outcomes[test]
	for i := range o.racing {
		add(Dependency{Access: o.racing[i].Access})
	}
	for i := range o.reads {
		if r := &o.reads[i]; r.reach != unused {
			d := Dependency{Access: r.Access, Assertion: r.assertion}
			if r.reach == steersCode {
				d.Strength *= onlySteers
			}
			add(d)
		}
	}
	return races
}
