package agent

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"neuroflake/internal/execute/runner"
)

// Encode writes the agent's part of a condition as Condition.java reads it, in ASCII and without white space.
func Encode(c runner.Condition) string {
	values := url.Values{
		"hash":  {strconv.Itoa(c.HashSeed)},
		"hold":  {strconv.Itoa(c.Clock.Hold)},
		"step":  {strconv.FormatInt(int64(c.Clock.Step), 10)},
		"where": {string(c.Delay.Where)},
		"each":  {strconv.FormatInt(int64(c.Delay.Each), 10)},
		"most":  {strconv.FormatInt(int64(runner.MaxDelay), 10)},
		"seed":  {strconv.Itoa(c.Delay.Seed)},
		"site":  c.Sites,
	}
	if !c.Clock.At.IsZero() {
		values.Set("at", strconv.FormatInt(c.Clock.At.UnixNano(), 10))
	}
	for _, port := range c.BusyPorts {
		values.Add("port", strconv.Itoa(port))
	}
	return strings.ReplaceAll(values.Encode(), "&", ",")
}

// report is what Report.java writes. Times are in nanoseconds.
type report struct {
	Delay                                         time.Duration
	Traced                                        bool
	ClockReads                                    int
	Reads, Writes, Files                          []event
	Orders, Clocks, Zones, Locales, Tasks, Shared []event
	Waits, Ports                                  []event
}

// event is a site, with the fields of whatever happened there.
type event struct {
	Key, Class, Source, What string
	Line                     int
	Origin                   *event

	Name                   string
	Filled, Library, Sleep bool
	Limit                  time.Duration
	Number                 int
}

// Decode reads what the agent says at the end of a test: its exposure, if it was traced, and the delay that was added.
// The function file finds the source of a class, given the name that the class file has for it.
func Decode(text []byte, file func(class, source string) string) (*runner.Exposure, time.Duration, error) {
	var r report
	if err := json.Unmarshal(text, &r); err != nil {
		return nil, 0, fmt.Errorf("read the JVM agent's report: %w", err)
	}
	if !r.Traced {
		return nil, r.Delay, nil
	}
	site := func(e event) runner.Site { return e.site(file) }
	state := func(e event) runner.State {
		return runner.State{Name: e.Name, Site: site(e), Filled: e.Filled, InLibrary: e.Library}
	}
	return &runner.Exposure{
		Reads:      convert(r.Reads, state),
		Writes:     convert(r.Writes, state),
		Orders:     convert(r.Orders, site),
		Clocks:     convert(r.Clocks, site),
		ClockReads: r.ClockReads,
		Zones:      convert(r.Zones, site),
		Locales:    convert(r.Locales, site),
		Tasks:      convert(r.Tasks, site),
		Shared:     convert(r.Shared, site),
		Waits:      convert(r.Waits, func(e event) runner.Wait { return runner.Wait{Site: site(e), Limit: e.Limit, Sleep: e.Sleep} }),
		Files:      convert(r.Files, func(e event) string { return e.Name }),
		Ports:      convert(r.Ports, func(e event) runner.Port { return runner.Port{Site: site(e), Number: e.Number} }),
	}, r.Delay, nil
}

func (e event) site(file func(class, source string) string) runner.Site {
	site := runner.Site{Key: e.Key, Line: e.Line, What: e.What}
	if e.Class != "" {
		site.File = file(e.Class, e.Source)
	}
	if e.Origin != nil {
		origin := e.Origin.site(file)
		site.Origin = &origin
	}
	return site
}

func convert[T any](events []event, each func(event) T) []T {
	var list []T
	for _, e := range events {
		list = append(list, each(e))
	}
	return list
}
