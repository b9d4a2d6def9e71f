//go:build unix

package runner

import (
	"context"
	"testing"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
)

func TestEventsAreHeardWhileTheProcessRunsAndSurviveAnInterrupt(t *testing.T) {
	t.Parallel()
	host, err := proc.NewHost()
	if err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer host.Close(ctx)
	events := host.Path("events")
	script := `printf '{"id":"a#b","status":"pas' >>"$0"; sleep 0.3
		echo 'sed","delayed":5,"exposure":{"waits":[{"key":"k","limit":7}],"fixedOrder":true}}' >>"$0"
		echo '{"id":"a#c","status":"started"}' >>"$0"; sleep 600`
	result, _, err := FollowEvents(ctx, host, proc.Command{Args: []string{"sh", "-c", script, events}, Progress: events}, func(Entry) { interrupt() })
	if err != nil || len(result.Entries) != 1 || !result.Stopped || result.Stuck != "" {
		t.Fatalf("%+v, %v", result, err)
	}
	entry := result.Entries[0]
	if entry.Status != core.Passed || entry.Delayed != 5*time.Nanosecond || !entry.Exposure.FixedOrder || entry.Exposure.Waits[0] != (Wait{Site: Site{Key: "k"}, Limit: 7}) {
		t.Errorf("%+v, %+v", entry, entry.Exposure)
	}
}
