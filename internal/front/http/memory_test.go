package http

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"neuroflake/internal/predict/scan"
)

// batch returns a request of files with one test and some tokens each.
func batch(files, tokens int) string {
	var list []string
	for i := range files {
		list = append(list, fmt.Sprintf(`{"path": "T%d.java", "content": "class T%[1]d { @Test void t() { f(%s0); } }"}`, i, strings.Repeat("1,", tokens/2)))
	}
	return `{"files": [` + strings.Join(list, ",") + `]}`
}

func TestWhatCannotFitInMemoryIsRefusedByName(t *testing.T) {
	t.Parallel()
	f := start(t, func(c *Config) { c.Limits.MemoryBytes = 1 << 20 })
	f.post(http.StatusOK, batch(2, 1000))
	for body, want := range map[string]string{batch(1, 2000): "T0.java needs about 2 MiB", batch(10, 1000): "this batch needs about 2 MiB"} {
		if answer := f.post(http.StatusRequestEntityTooLarge, body); !strings.Contains(answer, want) {
			t.Errorf("got %s, want %q", answer, want)
		}
	}
}

func TestLargeScansTakeTurnsAndSmallOnesPass(t *testing.T) {
	t.Parallel()
	budget := newMemoryBudget(15 << 20)
	large := scan.Source{Content: bytes.Repeat([]byte("a.b "), 4000)}
	plan, refusal := budget.plan([]scan.Source{large, large})
	if refusal != nil || plan.jobs != 1 {
		t.Fatalf("two files of which one fits at a time gave %+v, %v", plan, refusal)
	}
	release, err := budget.reserve(t.Context(), plan)
	check(t, err)
	brief, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := budget.reserve(brief, plan); err == nil {
		t.Error("two scans took more than the budget")
	}
	_, err = budget.reserve(brief, scanPlan{bytes: smallScanBytes - 1})
	check(t, err)
	release()
	_, err = budget.reserve(t.Context(), plan)
	check(t, err)
}

func TestByDefaultAHugeFileRunsAlone(t *testing.T) {
	t.Parallel()
	huge := scan.Source{Content: bytes.Repeat([]byte("a.b "), int(DefaultLimits().BodyBytes/4))}
	plan, refusal := newMemoryBudget(DefaultLimits().MemoryBytes).plan([]scan.Source{huge})
	if refusal != nil || plan != (scanPlan{bytes: sharedBytes, jobs: 1}) {
		t.Errorf("got %+v, %v", plan, refusal)
	}
}

func TestAScanGivesItsMemoryBack(t *testing.T) {
	t.Parallel()
	f := start(t, func(c *Config) { c.Limits.MemoryBytes = 10 << 20 })
	for range 2 {
		f.post(http.StatusOK, batch(1, 12_000))
	}
}

func TestASourcePastTheParsersLimitIsNoCleanAnswer(t *testing.T) {
	t.Parallel()
	deep := `"@Test void deep() { f(` + strings.Repeat("(", 6000) + "1" + strings.Repeat(")", 6000) + `); }"`
	f := start(t, nil)
	if answer := f.post(http.StatusRequestEntityTooLarge, `{"methods": [`+deep+`]}`); !strings.Contains(answer, "methods/0: nested deeper") {
		t.Errorf("got %s", answer)
	}
	f.post(http.StatusOK, `{"methods": [`+deep+`, "@Test void flat() {}"]}`)
}
