package sqlstore_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"testing"

	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
)

// passes makes a report in which some tests of a class pass.
func passes(identity, class string, tests int) *history.Report {
	report := single(identity)
	for i := range tests {
		report.Results = append(report.Results, history.Result{Key: history.Key{ID: fmt.Sprint(class, "#t", i)}, Attempts: []history.Attempt{{Outcome: core.Passed}}})
	}
	return report
}

// The jobs also race to make the history, and to number the same new tests.
func servesFiftyJobs(t *testing.T, e engine) {
	location := e(t)
	var jobs sync.WaitGroup
	var recorded atomic.Int64
	for job := range 50 {
		jobs.Go(func() {
			db := create(t.Context(), location)
			defer db.Close()
			// Each of 25 runs is uploaded by two jobs.
			run := fmt.Sprint(job / 2)
			merged := must(db.Import(t.Context(), history.Stream(passes("shared"+run, "All", 10), passes("own"+run, "Only"+run, 2))))
			recorded.Add(int64(merged.Recorded))
		})
	}
	jobs.Wait()
	db := create(t.Context(), location)
	defer db.Close()
	if got := summary(t, db); got.Tests != 60 || got.Runs != 300 || recorded.Load() != 50 {
		t.Errorf("%d reports were recorded, as %+v", recorded.Load(), got)
	}
}

// halfway yields enough for a store to have written some of it, and then calls stop.
func halfway(stop func() error) history.Reports {
	return history.Walk(func(visit func(*history.Report) error) error {
		// A store takes the second part when it has written the first. This one fills a part cheaply.
		for _, identity := range []string{"first", "second"} {
			report := passes(identity, "Half", 300)
			report.Results = append(report.Results, make([]history.Result, history.TestsPerPart)...)
			if err := visit(report); err != nil {
				return err
			}
		}
		return stop()
	})
}

const victimVariable = "HISTORY_TEST_VICTIM"

func TestMain(m *testing.M) {
	if location := os.Getenv(victimVariable); location != "" {
		writeUntilKilled(location)
	}
	os.Exit(m.Run())
}

func writeUntilKilled(location string) {
	ctx := context.Background()
	db := create(ctx, location)
	must(db.Import(ctx, history.Stream(passes("acknowledged", "Whole", 20))))
	must(db.Import(ctx, halfway(func() error {
		fmt.Println("writing")
		_, err := io.ReadAll(os.Stdin)
		return errors.Join(err, errors.New("not killed"))
	})))
}

func survivesAKill(t *testing.T, e engine) {
	location := e(t)
	victim := exec.Command(os.Args[0])
	victim.Env = append(os.Environ(), victimVariable+"="+location)
	defer must(victim.StdinPipe()).Close()
	output := bufio.NewReader(must(victim.StdoutPipe()))
	must(0, victim.Start())
	line, _ := output.ReadString('\n')
	must(0, victim.Process.Kill())
	if _ = victim.Wait(); line != "writing\n" {
		t.Fatalf("the job said %q", line)
	}
	db := create(t.Context(), location)
	defer db.Close()
	if got := summary(t, db); got.Runs != 20 {
		t.Errorf("after the kill: %+v", got)
	}
	if merged := must(db.Import(t.Context(), halfway(func() error { return nil }))); merged.Recorded != 2 || summary(t, db).Runs != 620 {
		t.Errorf("the job's second try gave %+v and %+v", merged, summary(t, db))
	}
}

func survivesABadSource(t *testing.T, e engine) {
	db, broke := e.newStore(t), fmt.Errorf("the source broke: %w", io.ErrUnexpectedEOF)
	_, err := db.Import(t.Context(), halfway(func() error { return broke }))
	if err == nil || err.Error() != broke.Error() || summary(t, db).Runs != 0 {
		t.Errorf("error %v, and %+v", err, summary(t, db))
	}
}
