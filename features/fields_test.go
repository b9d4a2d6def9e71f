package features

import (
	"fmt"
	"strings"
	"testing"
)

func repeated(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

// The work for one test shows in what it lists, so growth can be checked without a clock.
func TestATestCostsTheSameHoweverManyFieldsItsClassHas(t *testing.T) {
	t.Parallel()
	const test = `@Test void case%[1]d() { assertEquals("[a, b]", set%[1]d.toString()); }`
	for name, members := range map[string]func(fields int) string{
		"initialisers":        func(n int) string { return repeated(n, `Object set%[1]d = Set.of("a%[1]d", "b");`) },
		"static initialisers": func(n int) string { return repeated(n, `static Object set%[1]d = Set.of("a%[1]d", "b");`) },
		"set-up": func(n int) string {
			return repeated(n, "Object set%d;") + "@BeforeEach void up() {" + repeated(n, `this.set%[1]d = Set.of("a%[1]d", "b");`) + "}"
		},
	} {
		var sizes []string
		for _, fields := range []int{100, 300} {
			source := "class T {\n" + members(fields) + "ServerSocket unread = new ServerSocket(8080);\n" + repeated(fields, test) + "}"
			last := project(t, Options{}, "T.java", source)[fmt.Sprintf("T#case%d", fields-1)]
			if factOf(last, "hash-order") == nil || factOf(last, "fixed-port") == nil {
				t.Errorf("%s, %d fields: the last test has only %+v", name, fields, last.Findings)
			}
			sizes = append(sizes, fmt.Sprint(last.FixtureCalls, len(last.Names), len(last.Uses)))
		}
		if sizes[0] != sizes[1] {
			t.Errorf("%s: calls, names and uses grow from %s to %s", name, sizes[0], sizes[1])
		}
	}
}

func TestALargeSetUpReplacesWhatAnInitialiserSet(t *testing.T) {
	t.Parallel()
	source := "class T {" + repeated(100, "Object v%d;") + "Object last = Instant.now(); Object copy;" +
		"@BeforeEach void up() {" + repeated(100, "v%d = load();") + "last = load(); Object local = Instant.now(); copy = local; }" +
		"@Test void replaced() { assertEquals(1, last); } @Test void throughALocal() { assertEquals(1, copy); } }"
	tests := project(t, Options{}, "T.java", source)
	if factOf(tests["T#replaced"], "clock-in-assertion") != nil || factOf(tests["T#throughALocal"], "clock-in-assertion") == nil {
		t.Errorf("replaced: %+v\nthrough a local: %+v", tests["T#replaced"].Findings, tests["T#throughALocal"].Findings)
	}
}
