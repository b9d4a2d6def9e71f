// Package proc runs programs without a shell, and ends their whole process
// tree when they are interrupted or run too long.
package proc

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"time"
)

const (
	maxOutputBytes = 1 << 30
	watchInterval  = 100 * time.Millisecond
)

// Host runs the programs of one command and holds their scratch files.
// It is safe for concurrent use.
type Host struct {
	dir string
	// marker names a variable that every descendant inherits, so that one
	// which left its parent and its process group can still be found.
	marker string

	mu        sync.Mutex
	serial    int
	running   int
	busySince time.Time
	busy      time.Duration
}

// NewHost creates a Host and its scratch folder.
func NewHost() (*Host, error) {
	dir, err := os.MkdirTemp("", "neuroflake-")
	if err != nil {
		return nil, fmt.Errorf("create a scratch folder: %w", err)
	}
	dir, err = filepath.Abs(dir)
	return &Host{dir: dir, marker: "RERUN_TREE_" + rand.Text()}, err
}

// Close removes the scratch folder. Once ctx is done, it also ends what
// earlier programs left running, such as a build daemon.
func (h *Host) Close(ctx context.Context) {
	if ctx.Err() != nil {
		killMarked(h.marker + "=")
	}
	_ = os.RemoveAll(h.dir) // What stays is in the system's temporary folder.
}

// Path returns an unused path in the scratch folder.
func (h *Host) Path(name string) string {
	return filepath.Join(h.dir, h.next()+"-"+name)
}

func (h *Host) next() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.serial++
	return strconv.Itoa(h.serial)
}

// Busy returns the time during which at least one program has run.
func (h *Host) Busy() time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.busy
}

func (h *Host) addRunning(change int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := time.Now()
	if h.running > 0 {
		h.busy += now.Sub(h.busySince)
	}
	h.running, h.busySince = h.running+change, now
}

// Command is a program to run.
type Command struct {
	Args []string
	Dir  string
	// Env is added to the environment, or replaces it when OwnEnv is set.
	Env    []string
	OwnEnv bool
	Limits
	// Progress is the file whose growth shows that the program is alive. The default is its output.
	Progress string
	// OnLine, if set, hears each line of that file soon after it is written, in the goroutine that called Run.
	OnLine func(line []byte)
	// Reap also ends what the program leaves running when it exits by itself. A build daemon would not survive it.
	Reap bool
}

// Limits bound a program's time. Zero means no limit.
type Limits struct {
	Timeout time.Duration
	// Stall is the longest time without progress.
	Stall time.Duration
}

// Attend is Run for a program whose work so far counts when ctx ends it. It fails only when the program cannot start.
func (h *Host) Attend(ctx context.Context, c Command) (*Exit, error) {
	exit, err := h.Run(ctx, c)
	if exit != nil {
		return exit, nil
	}
	return nil, err
}

// Exit describes a program that has ended.
type Exit struct {
	Code    int
	Elapsed time.Duration
	// Stopped says which limit ended the program, if any did.
	Stopped string
	// Hung is true when it was stopped after a long silence, rather than in the middle of steady work.
	Hung bool
	// Output is the file that holds its stdout and stderr.
	Output string
}

// OK reports whether the program ended by itself with code 0.
func (e *Exit) OK() bool { return e.Code == 0 && e.Stopped == "" }

// Tail returns at most the last limit bytes of the output.
func (e *Exit) Tail(limit int64) string {
	file, err := os.Open(e.Output)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.NewSectionReader(file, max(0, size(e.Output)-limit), limit)) // A part still helps.
	return string(text)
}

// Discard removes the output.
func (e *Exit) Discard() { _ = os.Remove(e.Output) } // Close removes it otherwise.

// Run runs a program to its end. It fails when the program cannot start or ctx is done.
// A program that ctx ended has an Exit beside the error.
func (h *Host) Run(ctx context.Context, c Command) (*Exit, error) {
	if err := errors.Join(ctx.Err(), checkArguments(c.Args)); err != nil {
		return nil, err
	}
	// A pipe would make us wait for any child that outlives the program.
	output, err := os.Create(h.Path("output"))
	if err != nil {
		return nil, err
	}
	defer output.Close()
	mark := h.marker + "=" + h.next()
	cmd := exec.Command(c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.Dir, output, output
	if !c.OwnEnv {
		cmd.Env = cmd.Environ()
	}
	cmd.Env = append(append(cmd.Env, c.Env...), mark)
	ownGroup(cmd)

	h.addRunning(1)
	defer h.addRunning(-1)
	started := time.Now()
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", filepath.Base(c.Args[0]), err)
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // The exit code says the same.
		close(ended)
	}()
	exit := &Exit{Output: output.Name()}
	c.Progress = cmp.Or(c.Progress, exit.Output)
	lines := &follower{path: c.Progress, hear: c.OnLine}
	defer lines.finish()
	byItself := exit.watch(ctx, c, lines, ended)
	if !byItself || c.Reap {
		killTree(cmd.Process.Pid, mark+"\x00")
		<-ended
	}
	exit.Code, exit.Elapsed = cmd.ProcessState.ExitCode(), time.Since(started)
	if !byItself && exit.Stopped == "" {
		exit.Stopped = "interrupted"
		return exit, ctx.Err()
	}
	return exit, nil
}

// watch reports whether the program ended before ctx or a limit did.
func (e *Exit) watch(ctx context.Context, c Command, lines *follower, ended <-chan struct{}) bool {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	started := time.Now()
	grew, written := started, int64(0)
	for e.Stopped == "" {
		select {
		case <-ended:
			return true
		case <-ctx.Done():
			return false
		case <-ticker.C:
		}
		if now := size(c.Progress); now != written {
			lines.catchUp()
			grew, written = time.Now(), now
		}
		switch silence := time.Since(grew); {
		case c.Timeout > 0 && time.Since(started) >= c.Timeout:
			e.Stopped, e.Hung = fmt.Sprintf("timed out after %s", c.Timeout.Round(time.Millisecond)), silence > c.Timeout/4
		case c.Stall > 0 && silence >= c.Stall:
			e.Stopped, e.Hung = fmt.Sprintf("timed out after %s without progress", c.Stall.Round(time.Millisecond)), true
		case size(e.Output) > maxOutputBytes:
			e.Stopped = "printed more than the limit of 1 GiB"
		}
	}
	return false
}

func size(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
