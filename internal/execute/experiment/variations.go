package experiment

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // The zones below must exist on every machine.

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

const (
	// hashSeeds is as many as NonDex tries.
	hashSeeds = 3
	// sortedSeeds are always among them: on the JVM they are each other's reverse, which no random pair is sure to be.
	sortedSeeds = 2
)

// splitReads is the number of a test's first reads of the clock after which a year may end. It is a judgement.
const splitReads = 3

// variation is a named condition to run many tests under.
type variation struct {
	// name completes "fails …".
	name  string
	needs runner.Ability
	// control differs from condition only in what is being tested.
	condition, control runner.Condition
	// sites returns the places through which the condition can reach a test.
	sites func(*runner.Exposure) []runner.Site
	// reaches, if set, replaces having such a place as the reason to run a test.
	reaches func(*runner.Exposure) bool
	// narrows is true when Condition.Sites can limit it to some of those places.
	narrows bool
	// anyRun is true when any run of CI may meet it by chance, unlike another date, zone or locale.
	anyRun bool
}

func (v variation) affects(subject *Subject) bool {
	switch {
	case subject.exposure == nil:
		return true
	case v.reaches != nil:
		return v.reaches(subject.exposure)
	}
	return len(v.sites(subject.exposure)) > 0
}

// variations returns what the runner can try for a cause, likeliest first.
func (s *Study) variations(cause core.Cause) []variation {
	s.mu.Lock()
	known, isKnown := s.catalogue[cause]
	s.mu.Unlock()
	if isKnown {
		return known
	}
	switch cause {
	case core.HashOrder:
		known = s.hashVariations(0, s.effort(hashSeeds))
	case core.Clock:
		known = slices.Concat(s.clockVariations(), s.placeVariations())
	case core.Timing:
		known = s.timingVariations()
	case core.DataRace:
		known = s.raceVariations()
	}
	known = slices.DeleteFunc(known, func(v variation) bool { return s.suite.Abilities()&v.needs != v.needs })
	s.locked(func() { s.catalogue[cause] = known })
	return known
}

func (s *Study) hashVariations(from, count int) []variation {
	var list []variation
	for i := from; i < from+count; i++ {
		seed := i + 1
		if i >= sortedSeeds {
			seed += s.Seed * 1000
		}
		list = append(list, variation{name: fmt.Sprint("with hash seed ", seed), needs: runner.HashSeeds, narrows: true, anyRun: true,
			condition: runner.Condition{HashSeed: seed}, sites: func(e *runner.Exposure) []runner.Site { return e.Orders },
			// An order that an earlier test left in a cache reaches whoever reads that cache.
			reaches: func(e *runner.Exposure) bool { return len(e.Orders)+len(e.Reads) > 0 || !s.can(runner.StepConditions) }})
	}
	return list
}

// clockVariations uses the next of each kind of moment. The control is noon a few days earlier,
// so that a certificate which has expired by then is not taken for a flake.
func (s *Study) clockVariations() []variation {
	const tick = time.Millisecond
	reads := func(e *runner.Exposure) []runner.Site { return e.Clocks }
	moment := func(name string, clock runner.Clock) variation {
		v := variation{name: name, needs: runner.Clocks, condition: runner.Condition{Clock: clock}, sites: reads, narrows: true, anyRun: clock.At.IsZero()}
		if !clock.At.IsZero() {
			v.control.Clock.At = time.Date(clock.At.Year(), clock.At.Month(), 15, 12, 0, 10, 0, clock.At.Location())
		}
		return v
	}
	year, zone := s.Now.Year(), s.Now.Location()
	newYear := time.Date(year+1, time.January, 1, 0, 0, 0, 0, zone)
	leapYear := year + 4 - year%4
	list := []variation{
		moment("when the clock does not tick", runner.Clock{Hold: -1}),
		moment("when the clock ticks between any two reads", runner.Clock{Step: tick}),
		moment("late on a month's last day", runner.Clock{At: time.Date(year+1, time.January, 31, 23, 30, 0, 0, zone)}),
		moment("just after midnight on New Year's Day", runner.Clock{At: newYear.Add(30 * time.Second)}),
		moment("on a leap day", runner.Clock{At: time.Date(leapYear, time.February, 29, 12, 0, 0, 0, zone)}),
	}
	for read := 1; read <= s.effort(splitReads); read++ {
		split := moment(fmt.Sprintf("when the year ends after read %d of the clock", read), runner.Clock{At: newYear.Add(-tick), Hold: read, Step: tick})
		split.narrows = false // With fewer sites, the same count would end the year at another read.
		split.reaches = func(e *runner.Exposure) bool { return e.ClockReads > read }
		list = append(list, split)
	}
	if berlin, err := time.LoadLocation("Europe/Berlin"); err == nil {
		_, change := time.Date(year+1, time.January, 1, 0, 0, 0, 0, berlin).ZoneBounds()
		summer := moment("just before summer time begins", runner.Clock{At: change.Add(-30 * time.Minute)})
		summer.condition.Zone, summer.control.Zone = berlin.String(), berlin.String()
		summer.needs |= runner.Zones
		summer.reaches = func(e *runner.Exposure) bool { return len(e.Clocks) > 0 && len(e.Zones) > 0 }
		list = append(list, summer)
	}
	return list
}

// placeVariations moves the tests to other zones and languages.
func (s *Study) placeVariations() []variation {
	// Each zone comes with an hour of the day in UTC at which its date is another.
	type place struct {
		name string
		hour int
	}
	zones := []place{{"Pacific/Kiritimati", 12}, {"America/St_Johns", 1}, {"Pacific/Pago_Pago", 6}, {"Asia/Kathmandu", 20}}
	// Turkish has a decimal comma, a dotless i and its own names of months.
	locales := []string{"tr_TR", "de_DE", "ar_EG", "th_TH"}
	setsHour := s.can(runner.Clocks) && s.can(runner.StepConditions)
	switch {
	case s.Thorough:
	case setsHour:
		zones, locales = zones[:2], locales[:1]
	default: // At any hour, the first or the third has another date.
		zones, locales = zones[:3], locales[:1]
	}
	if _, offset := s.Now.Zone(); offset != 0 {
		zones = append(zones, place{"UTC", 12}) // It is what most CI machines have.
	}
	var list []variation
	for _, zone := range zones {
		v := variation{name: "in the zone " + zone.name, needs: runner.Zones, condition: runner.Condition{Zone: zone.name},
			sites:   func(e *runner.Exposure) []runner.Site { return e.Zones },
			reaches: func(e *runner.Exposure) bool { return len(e.Zones) > 0 || !s.can(runner.StepConditions) }}
		if setsHour { // Otherwise the line would work only at some hours.
			at := time.Date(s.Now.Year(), s.Now.Month(), s.Now.Day()+1, zone.hour, 0, 10, 0, time.UTC)
			v.condition.Clock.At, v.control.Clock.At = at, at
		}
		list = append(list, v)
	}
	for _, locale := range locales {
		list = append(list, variation{name: "in the locale " + locale, needs: runner.Locales, condition: runner.Condition{Locale: locale},
			sites:   func(e *runner.Exposure) []runner.Site { return e.Locales },
			reaches: func(e *runner.Exposure) bool { return len(e.Locales) > 0 || !s.can(runner.StepConditions) }})
	}
	return list
}

func (s *Study) timingVariations() []variation {
	tasks := func(e *runner.Exposure) []runner.Site { return e.Tasks }
	delayed := func(name string, delay runner.Delay) variation {
		return variation{name: name, needs: runner.Delays, condition: runner.Condition{Delay: delay}, sites: tasks, anyRun: true}
	}
	// One long pause finds a limit that is too tight, and several shorter ones reach the later tasks of a test.
	// The long one stays under MaxDelay, so that a limit of exactly one second is not on the edge.
	slowTest := delayed("when its own thread is held up", runner.Delay{Where: runner.InTest, Each: 300 * time.Millisecond})
	slowTest.reaches = func(e *runner.Exposure) bool { return len(e.Tasks)+len(e.Waits) > 0 }
	list := []variation{
		delayed("when background work is late", runner.Delay{Where: runner.InBackground, Each: 800 * time.Millisecond}),
		delayed("when background work is slow", runner.Delay{Where: runner.InBackground, Each: 120 * time.Millisecond}),
		slowTest,
	}
	for seed := 1; seed < s.effort(1); seed++ {
		list = append(list, delayed(fmt.Sprint("with background delays of seed ", seed),
			runner.Delay{Where: runner.InBackground, Each: 300 * time.Millisecond, Seed: s.Seed*1000 + seed}))
	}
	busy := variation{name: "when its port is taken", needs: runner.Delays, sites: func(e *runner.Exposure) (sites []runner.Site) {
		for _, port := range e.Ports {
			sites = append(sites, port.Site)
		}
		return sites
	}}
	for _, id := range s.pick(func(t *Subject) bool { return t.exposure != nil }) {
		busy.condition.BusyPorts = union(busy.condition.BusyPorts, portsOf(s.snapshot(id).exposure), func(port int) int { return port })
	}
	list = append(list, busy)
	return append(list, s.cpuVariations()...)
}

// cpuVariations gives the tests another machine. Delays show what fewer cores would, but for work that is split by their number.
func (s *Study) cpuVariations() (list []variation) {
	sites := func(e *runner.Exposure) []runner.Site { return e.Tasks }
	counts := []int{1, 4 * runtime.NumCPU()}
	if s.can(runner.Delays) {
		counts = append(counts, 2*runtime.NumCPU())
		if !s.Thorough {
			sites = func(e *runner.Exposure) []runner.Site {
				return slices.DeleteFunc(slices.Clone(e.Tasks), func(site runner.Site) bool { return !strings.HasPrefix(site.What, "ForkJoinTask.") })
			}
		}
	}
	for _, cpus := range counts {
		list = append(list, variation{name: fmt.Sprint("with a CPU count of ", cpus), needs: runner.CPUCounts,
			condition: runner.Condition{CPUs: cpus}, sites: sites, anyRun: true})
	}
	return list
}

func portsOf(exposure *runner.Exposure) (numbers []int) {
	for _, port := range exposure.Ports {
		numbers = append(numbers, port.Number)
	}
	return numbers
}

func (s *Study) raceVariations() []variation {
	shared := func(e *runner.Exposure) []runner.Site { return e.Shared }
	list := []variation{{name: "under the race detector", needs: runner.RaceDetector, condition: runner.Condition{Races: true}, sites: shared}}
	for i := range s.effort(2) {
		// Long pauses at the first accesses are the surest. Short ones at random reach further into a test.
		name, delay := "when threads pause at shared data", runner.Delay{Where: runner.AtSharedAccess, Each: 100 * time.Millisecond}
		if i > 0 {
			delay.Each, delay.Seed = 5*time.Millisecond, s.Seed*1000+i
			name += fmt.Sprint(", with seed ", delay.Seed)
		}
		list = append(list, variation{name: name, needs: runner.Delays, condition: runner.Condition{Delay: delay}, sites: shared, anyRun: true,
			// One lucky run in which the threads took turns must not rule a test out.
			reaches: func(e *runner.Exposure) bool { return len(e.Shared)+len(e.Tasks) > 0 }})
	}
	return list
}
