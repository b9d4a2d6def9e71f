package repairs

import (
	"path"
	"strings"
	"testing"

	"neuroflake/internal/core"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/java/javaedit"
)

// oddCode has calls in the places where a statement, a method or an argument is missing.
const oddCode = `{"Tests": [{"ID": "T#test"}]}
-- src/test/java/T.java --
import java.time.*;
class T {
    static long start = System.currentTimeMillis(), end = start + end;
    Object fields = T.class.getFields(), port = new Server(8080), set = new HashSet();
    Runnable check = () -> assertEquals(LocalDate.now(), f().get(0));
    static { assertEquals(); sleep(); new SimpleDateFormat("y"); }
    enum E { A(new Date(), Map.of(1, 2), 8080); }
    interface I { void sleep(); int[] CELL = {0}; }
    @Test(timeout = X) @Timeout void test() {
        ;
        int unset;
        if (start++ > 0) assertEquals("{\"a\":1}", String.format());
        for (;;) assertThat(x -> x).isEqualTo();
        switch (unset) { case 1 -> assertEquals(List.of(1, 2), Set.of(1, 2)); default -> Thread.sleep(1); }
        JSONAssert.assertEquals(a);
        assertThat(new Date(), is());
        verify(mock, timeout()).get(TimeUnit.SECONDS);
        assertEquals(1, 2
    }
}
`

var conditionsOfCauses = map[core.Cause][]lang.Condition{
	core.HashOrder: {{}},
	core.DataRace:  {{}},
	core.Timing:    {{Delay: lang.InBackground}, {Delay: lang.InTest}, {BusyPort: 8080}},
	core.Clock:     {{Hold: 1, Zone: "UTC"}, {Hold: -1}, {Locale: "tr_TR"}},
}

// planAt blames one line for everything, under each condition.
func planAt(t *testing.T, sources *lang.Sources, test string, place lang.Place) {
	t.Helper()
	class, _ := core.SplitID(test)
	frames := []lang.Frame{{Function: class + ".f", File: path.Base(place.File), Line: place.Line}}
	for cause, conditions := range conditionsOfCauses {
		for _, condition := range conditions {
			flake := &lang.Flake{Cause: cause, Root: place, Origin: place, Tests: []lang.FlakyTest{{ID: test, Condition: condition, Frames: frames, Failure: "timed out"}}}
			plan := Repairer{}.Plan(sources, flake)
			if plan.Advice.Change == "" {
				t.Errorf("%v: no advice on %s", place, cause)
			}
			for _, candidate := range plan.Candidates {
				if javaedit.Open(sources).After(candidate.Edits).Test(test) == nil && javaedit.Open(sources).Test(test) != nil {
					t.Errorf("%v: %s loses the test", place, candidate.Repair)
				}
			}
		}
	}
}

func TestAnyLineMayBeBlamed(t *testing.T) {
	t.Parallel()
	for _, source := range []string{oddCode, strings.Replace(oddCode, "(1, 2\n", "(1, 2);\n", 1)} {
		f, err := parseFixture("", source)
		if err != nil {
			t.Fatal(err)
		}
		f.sources.Libraries = []string{"awaitility-4.jar", "gson-2.jar"}
		for line := range strings.Count(source, "\n") {
			planAt(t, &f.sources, "T#test", lang.Place{File: "src/test/java/T.java", Line: line})
		}
		Repairer{}.Mutants(&f.sources, nil, "T#test")
		planAt(t, &f.sources, "Missing#test", lang.Place{File: "Missing.java", Line: 1})
	}
}
