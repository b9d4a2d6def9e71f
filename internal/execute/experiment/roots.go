package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

func nameAll(ids []string) string {
	const mostNamed = 3
	var names []string
	for _, id := range ids[:min(len(ids), mostNamed)] {
		names = append(names, core.ShortID(id))
	}
	if len(ids) > mostNamed {
		names = append(names, fmt.Sprintf("%d more", len(ids)-mostNamed))
	}
	return strings.Join(names, " and ")
}

func (s *Study) pollutionRoot(ctx context.Context, trial Trial) Root {
	polluter, earlier := trial.Before[len(trial.Before)-1], ""
	if len(trial.Before) > 1 {
		earlier = ", after " + nameAll(trial.Before[:len(trial.Before)-1]) + ","
	}
	leaves := core.ShortID(polluter) + earlier + " leaves "
	if state := s.carriedState(ctx, trial); state != nil {
		return s.stateRoot("pollutes", *state, polluter, leaves+state.Name+" changed")
	}
	return s.testRoot("pollutes", polluter, leaves+"shared state changed")
}

func (s *Study) needRoot(ctx context.Context, control Trial) Root {
	needed := nameAll(control.Before)
	if state := s.carriedState(ctx, control); state != nil {
		return s.stateRoot("sets up", *state, control.Before[0], fmt.Sprintf("%s is set up only by another test, such as %s", state.Name, needed))
	}
	return s.testRoot("sets up", control.Before[0], needed+" sets up state that other tests need")
}

func (s *Study) leakRoot(id string) Root {
	if exposure := s.snapshot(id).exposure; exposure != nil {
		if state := s.likeliestState(exposure.Writes, exposure.Reads); state != nil {
			return s.stateRoot("leaks", *state, id, state.Name+" is left changed, and the next run meets it")
		}
	}
	return s.testRoot("leaks", id, core.ShortID(id)+" leaves state behind that its next run meets")
}

func (s *Study) stateRoot(role string, state runner.State, writer, message string) Root {
	root := Root{Key: role + " " + state.Name, Message: message, Site: state.Site, State: state.Name}
	if root.Site.File == "" {
		root.Site = runner.Site{File: s.suite.File(writer)}
	}
	return root
}

func (s *Study) testRoot(role, id, message string) Root {
	return Root{Key: role + " " + id, Message: message, Site: runner.Site{File: s.suite.File(id)}}
}

// carriedState traces a trial, and returns the state that its earlier tests leave for the last.
func (s *Study) carriedState(ctx context.Context, trial Trial) *runner.State {
	if !s.can(runner.Traces) {
		return nil
	}
	attempts := s.run(ctx, trial.batch(true))
	var earlier *runner.Exposure
	for i, a := range attempts {
		if i < len(attempts)-1 {
			earlier = merged(a.exposure, earlier) // The last write is the one that stands.
		} else if earlier != nil && a.exposure != nil {
			return s.likeliestState(earlier.Writes, a.exposure.Reads)
		}
	}
	return nil
}

// likeliestState picks among the state that is both written and read: a change before a library's own
// business, that before a cache's first value, and then what the fewest other tests change. It is nil when there is none.
func (s *Study) likeliestState(writes, reads []runner.State) *runner.State {
	read := map[string]bool{}
	for _, state := range reads {
		read[state.Name] = true
	}
	carried := slices.DeleteFunc(slices.Clone(writes), func(state runner.State) bool { return !read[state.Name] })
	if len(carried) == 0 {
		return nil
	}
	index := s.indexState()
	rank := func(state runner.State) int {
		writers := len(index.changers[state.Name]) + len(index.fillers[state.Name])
		switch {
		case state.Filled:
			return writers + 2*len(s.order)
		case state.InLibrary:
			return writers + len(s.order)
		}
		return writers
	}
	likeliest := slices.MinFunc(carried, func(a, b runner.State) int { return cmp.Compare(rank(a), rank(b)) })
	return &likeliest
}

// conditionRoot names the place through which a condition fails a test.
func (s *Study) conditionRoot(v variation, finding Finding, exposure *runner.Exposure, blamed []string) Root {
	condition := finding.Trial.Condition
	var sites []runner.Site
	if exposure != nil {
		sites = v.sites(exposure)
		if wait := tightestWait(exposure.Waits, finding); wait != nil {
			return waitRoot(*wait, condition.Delay.Where)
		}
	}
	if blamed != nil {
		sites = slices.DeleteFunc(slices.Clone(sites), func(site runner.Site) bool { return !slices.Contains(blamed, site.Key) })
	}
	if len(sites) == 0 {
		return s.testRoot(string(finding.Cause), finding.Test, core.ShortID(finding.Test)+" "+finding.Evidence)
	}
	site := sites[0]
	if condition.Clock.Hold > 0 {
		site = sites[len(sites)-1] // The late read is the one to mend, and libraries take theirs as they start.
	}
	what := cmp.Or(site.What, "this code")
	root := Root{Key: string(finding.Cause) + " " + site.Key, Site: site}
	switch {
	case finding.Cause == core.HashOrder:
		root.Message = what + " gives its elements in an unspecified order, and the result depends on it"
	case finding.Cause == core.DataRace:
		root.Message = what + " is used by several threads without synchronisation"
	case condition.BusyPorts != nil:
		root.Message = fmt.Sprintf("%s listens on the fixed port %d", what, condition.BusyPorts[0])
	case condition.CPUs > 0:
		root.Message = what + " starts work whose result depends on the number of CPUs"
	case condition.Delay.Where == runner.InTest:
		root.Message = what + " starts work that the test expects to outrun"
	case finding.Cause == core.Timing:
		root.Message = what + " starts work that the test does not wait for"
	case condition.Locale != "":
		root.Message = what + " uses the default locale, and the result depends on it"
	case condition.Zone != v.control.Zone:
		root.Message = what + " uses the default zone, and the result depends on it"
	default:
		root.Message = what + " reads the real clock, and the result depends on it"
	}
	return root
}

// tightestWait returns the wait that a delay outlasted: the longest that it can have, and of those the last.
func tightestWait(waits []runner.Wait, finding Finding) *runner.Wait {
	where := finding.Trial.Condition.Delay.Where
	var tightest *runner.Wait
	for i, wait := range waits {
		outlasted := where == runner.InBackground && wait.Limit <= finding.Delayed || where == runner.InTest && wait.Sleep
		if outlasted && (tightest == nil || wait.Limit >= tightest.Limit) {
			tightest = &waits[i]
		}
	}
	return tightest
}

func waitRoot(wait runner.Wait, where runner.DelayPoint) Root {
	message := fmt.Sprintf("%s waits only %s for background work", cmp.Or(wait.What, "the test"), wait.Limit)
	if where == runner.InTest {
		message = fmt.Sprintf("%s is expected to take no longer than %s", cmp.Or(wait.What, "a sleep"), wait.Limit)
	}
	return Root{Key: "wait " + wait.Key, Message: message, Site: wait.Site}
}
