package cli

import (
	"io"
	"os"
	"sync"
	"time"

	"neuroflake/internal/app"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// progress draws one bar at a time on stderr, and only on a terminal.
// It is safe for concurrent use.
type progress struct {
	out   io.Writer
	mu    sync.Mutex
	stage string
	bar   *progressbar.ProgressBar
}

func newProgress(cmd *cobra.Command) *progress {
	if !isTerminal(cmd.ErrOrStderr()) {
		return &progress{}
	}
	return &progress{out: cmd.ErrOrStderr()}
}

// update shows that done of total steps of a stage are complete.
func (p *progress) update(stage string, done, total int) {
	if p.out == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar == nil || stage != p.stage {
		p.erase()
		p.stage = stage
		p.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(p.out),
			progressbar.OptionSetDescription(stage),
			progressbar.OptionShowCount(),
			progressbar.OptionClearOnFinish(),
			progressbar.OptionThrottle(100*time.Millisecond))
	}
	_ = p.bar.Set(done) // A bar that cannot be drawn is no reason to stop.
}

// finish erases the bar, so that results start on a clean line.
func (p *progress) finish() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
}

// warnings prints each warning on a line of its own. The next update draws the bar again.
func (p *progress) warnings(cmd *cobra.Command) app.Warn {
	return func(message string) {
		p.finish()
		warn(cmd, "%s", message)
	}
}

func (p *progress) erase() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
