package rerun_test

import (
	"fmt"
	"testing"
	"time"
)

// BenchmarkOverhead compares five isolated runs of a test, start to finish, with five calls
// of the command that the report gives for it. It also reports the share of time in which no runner was at work.
func BenchmarkOverhead(b *testing.B) {
	for _, c := range []struct{ fixture, id string }{
		{"go", shop + "cart#TestStable"},
		{"maven", "shop.SettingsTest#a"},
		{"pytest", "tests.test_cart#test_victim"},
		{"script", "cart.test.js#victim"},
		{"cargo", "shop#tests::victim"},
	} {
		b.Run(c.fixture, func(b *testing.B) {
			p := newProject(b, c.fixture)
			p.useInstalledRunners()
			command := p.rerun(0, c.id, "--experiment", "none", "--runs", "1").Results[0].Reproduce
			var ours, theirs, busy float64
			for b.Loop() {
				started := time.Now()
				busy += p.rerun(0, c.id, "--experiment", "none").RunnerSeconds
				ours += time.Since(started).Seconds()
				started = time.Now()
				if output, err := p.command("sh", "-ec", fmt.Sprintf("for i in 1 2 3 4 5; do %s; done", command)).CombinedOutput(); err != nil {
					b.Fatalf("%v\n%s", err, output)
				}
				theirs += time.Since(started).Seconds()
				p.files = nil // The runner's own command overwrites its reports.
			}
			b.ReportMetric(ours/float64(b.N), "rerun-s")
			b.ReportMetric(theirs/float64(b.N), "loop-s")
			b.ReportMetric(100*(ours-busy)/busy, "overhead-%")
		})
	}
}
