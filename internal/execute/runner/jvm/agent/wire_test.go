package agent

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"neuroflake/internal/execute/runner"
)

func TestEncodeIsOneASCIIToken(t *testing.T) {
	t.Parallel()
	got := Encode(runner.Condition{
		HashSeed: 3, Sites: []string{"p.Größe$1:7", "p.A=b:1"}, BusyPorts: []int{80},
		Clock: runner.Clock{At: time.Unix(2, 5), Hold: -1, Step: time.Millisecond},
		Delay: runner.Delay{Where: runner.InTest, Each: time.Microsecond, Seed: 4},
	})
	const want = "at=2000000005,each=1000,hash=3,hold=-1,most=1000000000,port=80,seed=4," +
		"site=p.Gr%C3%B6%C3%9Fe%241%3A7,site=p.A%3Db%3A1,step=1000000,where=test"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestDecode(t *testing.T) {
	t.Parallel()
	file := func(class, source string) string { return "/" + class + "/" + source }
	got, delay, err := Decode([]byte(`{"traced":true,"delay":5,"writes":[{"name":"p.A.X","filled":true}],"FILES":[{"name":"/f"}],
		"ORDERS":[{"key":"p.A:2","class":"p.A","source":null,"line":2,"origin":{"key":"p.B:1","class":"p.B","source":"B.kt","line":1}}]}`), file)
	want := &runner.Exposure{
		Writes: []runner.State{{Name: "p.A.X", Filled: true}},
		Files:  []string{"/f"},
		Orders: []runner.Site{{Key: "p.A:2", File: "/p.A/", Line: 2, Origin: &runner.Site{Key: "p.B:1", File: "/p.B/B.kt", Line: 1}}},
	}
	if err != nil || delay != 5 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v, %v", got, delay, err)
	}
	if got, delay, err := Decode([]byte(`{"delay":7}`), file); got != nil || delay != 7 || err != nil {
		t.Errorf("an untraced test gave %+v, %v, %v", got, delay, err)
	}
	if _, _, err := Decode([]byte(`{"traced":tr`), file); err == nil {
		t.Error("a report that was cut off gave no error")
	}
}

func TestOnlyWhatAPlanNeedsIsTurnedOn(t *testing.T) {
	t.Parallel()
	if Needed(runner.Plan{Condition: runner.Condition{Zone: "UTC", Locale: "tr_TR", CPUs: 1}}) {
		t.Error("the JVM's own options need no agent")
	}
	plan := runner.Plan{Condition: runner.Condition{HashSeed: 1}, Steps: []runner.Step{{}, {Condition: &runner.Condition{BusyPorts: []int{1}}}}}
	options, err := (&Agent{jar: "a.jar", classList: "list"}).Options(plan)
	if err != nil || !slices.Contains(options, "-javaagent:a.jar=ORDER+PORTS,list") {
		t.Errorf("got %q, %v", options, err)
	}
	if _, err := (&Agent{jar: "a=b.jar"}).Options(plan); err == nil || !strings.Contains(err.Error(), "NEUROFLAKE_CACHE_DIR") {
		t.Errorf("a path that the JVM would cut gave %v", err)
	}
}
