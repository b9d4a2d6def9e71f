package agent

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"neuroflake/internal/execute/runner"
	"neuroflake/internal/testutil/tier"
)

func TestInRealJVMs(t *testing.T) {
	tier.Second(t, "javac")
	t.Setenv("NEUROFLAKE_CACHE_DIR", t.TempDir())
	for _, home := range jdkHomes(t) {
		t.Run(filepath.Base(home), func(t *testing.T) {
			j := newJDK(t, home)
			for name, test := range map[string]func(*testing.T){
				"orders": j.orders, "state": j.state, "tables": j.tables, "exposures": j.exposures, "clock": j.clock, "delays": j.delays,
			} {
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					test(t)
				})
			}
		})
	}
}

// reverses reports whether each word of a text is the reverse of one of the orders, split by bars, in that word of another.
func reverses(text, natural string) bool {
	return slices.EqualFunc(strings.Fields(text), strings.Fields(natural), func(word, orders string) bool {
		letters := []byte(word)
		slices.Reverse(letters)
		return slices.Contains(strings.Split(orders, "|"), string(letters))
	})
}

func (j *jdk) orders(t *testing.T) {
	none, reversed, random := runner.Condition{}, runner.Condition{HashSeed: 1}, runner.Condition{HashSeed: 7}
	const edited = "[{d=D!, f=F!, h=H!}]d4"
	calls := []call{
		{"Order.tables", none, ""}, {"Order.tables", reversed, ""},
		{"Order.others", none, ""}, {"Order.others", reversed, ""},
		{"Order.twoSites", random, ""}, {"Order.tables", random, ""}, {"Order.twoSites", random, ""},
		{"Order.twoSites", runner.Condition{HashSeed: 1, Sites: []string{key(t, "Order", "second site")}}, "abcdefgh hgfedcba"},
		{"Order.identity", reversed, "hgfedcba"},
		{"Order.specified", random, "abcdefgh abcdefgh abcdefgh abcdefgh a"},
		{"Order.edits", none, edited}, {"Order.edits", reversed, edited}, {"Order.edits", random, edited},
		{"Order.failsFast", reversed, "ConcurrentModificationException"},
		{"Order.bindsLate", reversed, "9"},
		{"Order.reflection", reversed, "CBAcba"},
		{"Order.folder", reversed, "cba cba cba"}, {"Order.folder", runner.Condition{HashSeed: 2}, "abc abc abc"},
		{"Order.isolatedPass", reversed, "hgfedcba hgfedcba"},
	}
	if !j.isJava8 {
		calls = append(calls, call{"Order.immutable", reversed, "[hgfedcba] [b, a][b, a]ba"},
			call{"Order.immutable", runner.Condition{HashSeed: 2}, "[abcdefgh] [a, b][a, b]ab"})
	}
	got := j.run(t, false, calls...)
	for _, i := range []int{0, 2} {
		if !reverses(got[i+1].result, got[i].result) {
			t.Errorf("seed 1 turned %s into %s", got[i].result, got[i+1].result)
		}
	}
	first, second, _ := strings.Cut(got[4].result, " ")
	if got[6].result != got[4].result || first == second || first == "abcdefgh" {
		t.Errorf("a seed gave %s and then %s, want the same two shuffles", got[4].result, got[6].result)
	}
}

func (j *jdk) state(t *testing.T) {
	var none runner.Condition
	cases := []struct {
		method, result string
		writes         []string
	}{
		{"State.initializes", "1", nil},
		{"State.assigns", "", []string{"sample.State.counter", "sample.State.given"}},
		{"State.changesDeep", "", []string{"sample.State.REGISTRY"}},
		{"State.restores", "", nil},
		{"State.fills", "", []string{"sample.State.CACHE (filled)", "sample.State.lazy (filled)"}},
		{"State.leaks", "", []string{"sample.State.USER", "property sample.set", "property sample.put", "default time zone",
			"default locale", "java.lang.System.out", "library.Library.PLUGINS", "file left.txt"}},
		{"State.usesLeaks", "1,5Asia/Kathmandu", nil},
		{"State.fills", "", nil},
		{"State.reflects", "", []string{"sample.State.mode"}},
		{"State.setsTraps", "", []string{"sample.State.TRAPS"}},
		{"State.checksTraps", "0 1", nil},
		{"State.closesMock", "", nil},
		{"State.leaksMock", "", []string{"static mock of sample.State$Rates"}},
		{"State.meetsMock", "0", nil},
		{"State.setUpMode", "", nil},
		{"State.counts", "", []string{"sample.State.counter"}},
		{"end", "", []string{"sample.State.mode"}},
		{"State.ownAsm", "true", nil},
		{"Order.isolatedPass", "abcdefgh abcdefgh", []string{"sample.State.counter"}},
	}
	var calls []call
	for _, c := range cases {
		calls = append(calls, call{c.method, none, c.result})
	}
	got := j.run(t, true, calls...)
	for i, c := range cases {
		same(t, c.method+" writes", names(got[i].Writes), c.writes...)
	}
	same(t, "initializes reads", names(got[0].Reads), "sample.State.REGISTRY")
	same(t, "assigns reads", names(got[1].Reads))
	// Java 8 looks for its table of zones.
	reads := slices.DeleteFunc(names(got[6].Reads), func(name string) bool { return name == "property java.home" })
	same(t, "usesLeaks reads", reads, "java.lang.System.out", "property sample.set", "file left.txt", "default locale", "default time zone")
	same(t, "meetsMock reads", names(got[13].Reads), "static mock of sample.State$Rates")
	if t.Failed() {
		return
	}
	same(t, "sites", []string{got[0].Reads[0].Site.Key, got[1].Writes[0].Site.Key, got[1].Writes[0].Site.File},
		key(t, "State", "reads the registry"), key(t, "State", "assigns the counter"), "State.java")
	same(t, "zones and locales", keys(slices.Concat(got[6].Zones, got[6].Locales)), slices.Repeat([]string{key(t, "State", "reads the defaults")}, 2)...)
	var files []string
	for _, file := range slices.Concat(got[5].Files, got[6].Files) {
		files = append(files, filepath.Base(file))
	}
	same(t, "files", files, "left.txt", "gone.txt")
}

func (j *jdk) tables(t *testing.T) {
	var none runner.Condition
	got := j.run(t, true, call{"State.createsTables", none, ""}, call{"State.rollsBack", none, ""}, call{"State.joinsTables", none, "false"})
	tables := func(states []runner.State) []string {
		return slices.DeleteFunc(names(states), func(name string) bool { return !strings.HasPrefix(name, "table ") })
	}
	same(t, "created", tables(got[0].Writes), "table users", "table orders")
	same(t, "kept", tables(got[1].Writes), "table users")
	same(t, "changed by a query", tables(got[2].Writes))
	same(t, "read", tables(got[2].Reads), "table users", "table orders")
}

func (j *jdk) exposures(t *testing.T) {
	var none runner.Condition
	got := j.run(t, true,
		call{"Order.twoSites", none, "abcdefgh abcdefgh"}, call{"Time.days", none, ""},
		call{"Threads.starts", none, ""}, call{"Threads.awaits", none, ""},
		call{"Threads.losesUpdate", none, ""}, call{"Threads.losesElement", none, ""}, call{"Threads.confines", none, ""},
		call{"Threads.bindsBusyPort", runner.Condition{BusyPorts: []int{47311}}, "BindException"}, call{"Threads.bindsFreePort", none, ""})
	at := func(comment string) string { return key(t, "Threads", comment) }

	same(t, "orders", keys(got[0].Orders), key(t, "Order", "first site"), key(t, "Order", "second site"))
	for _, site := range got[0].Orders {
		if site.Origin == nil || site.Origin.Key != key(t, "Order", "origin") || site.What != "HashMap.keySet()" {
			t.Errorf("got %+v from %+v", site, site.Origin)
		}
	}
	same(t, "clocks", keys(got[1].Clocks), key(t, "Time", "reads the day"))
	if got[1].ClockReads != 4 || len(got[1].Clocks) > 0 && got[1].Clocks[0].What != "LocalDate.now()" {
		t.Errorf("got %d reads at %+v", got[1].ClockReads, got[1].Clocks)
	}
	same(t, "orders of the JDK and Mockito", keys(got[2].Orders))
	same(t, "tasks", keys(got[2].Tasks), at("thread"), at("schedule"), at("future"), at("fork"))
	var waits []string
	for _, wait := range slices.Concat(got[2].Waits, got[3].Waits) {
		waits = append(waits, fmt.Sprint(wait.Key, " ", wait.Limit, " ", wait.Sleep))
	}
	same(t, "waits", waits, at("join")+" 1m0s false", at("schedule")+" 1m1s false", at("sleep")+" 3ms true",
		at("unit")+" 4ms true", at("reference")+" 5ms true", at("verify")+" 1m2s false", at("awaitility")+" 1m3s false")
	same(t, "shared", keys(slices.Concat(got[4].Shared, got[5].Shared, got[6].Shared)), at("increments"), at("adds"))
	if ports := slices.Concat(got[7].Ports, got[8].Ports); len(ports) != 1 || ports[0].Number != 47311 || ports[0].Key != at("binds") {
		t.Errorf("got the ports %+v", ports)
	}
}

func (j *jdk) clock(t *testing.T) {
	eve := time.Date(2099, 12, 31, 23, 59, 59, 999e6, time.UTC)
	under := func(hold int, step time.Duration) runner.Condition {
		return runner.Condition{Clock: runner.Clock{At: eve, Hold: hold, Step: step}}
	}
	held, elsewhere := under(-1, 0), under(-1, 0)
	elsewhere.Sites = []string{key(t, "Time", "reads the day")}
	got := j.run(t, false,
		call{"Time.sources", held, fmt.Sprintf("[%d]", eve.UnixMilli())},
		call{"Time.sources", elsewhere, ""},
		call{"Time.days", elsewhere, "31 31 31 31"},
		call{"Time.days", under(1, time.Millisecond), "31 1 1 1"},
		call{"Time.days", under(3, time.Millisecond), "31 31 31 1"},
		call{"Time.polls", held, "true"},
		call{"Time.waits", held, "true true true"},
		call{"Time.timer", held, "true"},
		call{"Time.files", held, "0 0 9000"},
		call{"Time.filesDiffer", under(0, time.Millisecond), "true"},
		call{"Time.setUpLate", under(0, 0), ""}, call{"Time.followsSetUp", under(0, 0), "true"}, call{method: "end"})
	if strings.Contains(got[1].result, fmt.Sprint(eve.UnixMilli())) {
		t.Errorf("a clock that was limited to another site gave %s", got[1].result)
	}
}

func (j *jdk) delays(t *testing.T) {
	delay := func(where runner.DelayPoint, each time.Duration, sites ...string) runner.Condition {
		return runner.Condition{Delay: runner.Delay{Where: where, Each: each}, Sites: sites}
	}
	const brief, long = 60 * time.Millisecond, 600 * time.Millisecond
	got := j.run(t, false,
		call{"Threads.inTurn", delay(runner.InBackground, long), ""},
		call{"Threads.inTurn", delay(runner.InBackground, long, "sample.Elsewhere:1"), ""},
		call{"Threads.confines", delay(runner.AtSharedAccess, long), ""},
		call{"Threads.lateStarts", delay(runner.InBackground, brief), "yyyyy"},
		call{"Threads.pausesAfterWaking", delay(runner.InBackground, brief), "true"},
		call{"Threads.timesItself", delay(runner.InTest, brief), "true"},
		call{"Threads.losesUpdate", delay(runner.AtSharedAccess, long), "true"},
		call{"Threads.losesElement", delay(runner.AtSharedAccess, long), "true"},
		call{"Threads.synchronizes", delay(runner.AtSharedAccess, brief), "8"})
	if got[0].delay != runner.MaxDelay || got[1].delay != 0 || got[2].delay != 0 {
		t.Errorf("got the delays %v, %v and %v, want %v, 0s and 0s", got[0].delay, got[1].delay, got[2].delay, runner.MaxDelay)
	}
}
