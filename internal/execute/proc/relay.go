package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"time"
)

const (
	// gracePeriod is how long a program that was asked to stop may clean up.
	gracePeriod = 10 * time.Second
)

// Relayed is a program that runs as if the user had started it: its output is passed on, and so are signals.
type Relayed struct {
	Args []string
	// Env is added to the environment.
	Env []string
	// Stdin may be nil.
	Stdin *os.File
	// Without Stderr, both streams go to Stdout, in their exact order.
	Stdout, Stderr io.Writer
	// EndsOnStderr says that its summary goes there, and not to Stdout. Two pipes have no order between
	// them, so whatever it wrote to the other stream before its summary is put ahead of that in the copy.
	EndsOnStderr bool
	// StderrLast puts all of that stream after the other in the copy, for a program that ends on both at once.
	StderrLast bool
	Timeout    time.Duration
}

// Relay runs a program to its end, and fails only when it cannot start. Exit.Output has a copy of both streams.
func (h *Host) Relay(ctx context.Context, r Relayed) (*Exit, error) {
	signals := make(chan os.Signal, 4)
	for _, s := range relayedSignals {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	defer signal.Stop(signals)
	if err := errors.Join(ctx.Err(), checkArguments(r.Args)); err != nil {
		return nil, err
	}
	log, err := os.OpenFile(h.Path("output"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	mark := h.marker + "=" + h.next()
	cmd := exec.Command(r.Args[0], r.Args[1:]...)
	cmd.Env = append(append(cmd.Environ(), r.Env...), mark)
	if r.Stdin != nil {
		cmd.Stdin = r.Stdin
	}
	ownGroup(cmd)
	pipes := &pipes{log: log}
	if r.StderrLast {
		if pipes.tail, err = os.OpenFile(h.Path("errors"), os.O_RDWR|os.O_CREATE, 0o600); err != nil {
			return nil, err
		}
		defer pipes.tail.Close()
	}
	cmd.Stdout, err = pipes.open(r.Stdout)
	if cmd.Stderr = cmd.Stdout; err == nil && r.Stderr != nil {
		cmd.Stderr, err = pipes.open(r.Stderr)
	}
	pipes.start(r.EndsOnStderr)
	started := time.Now()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start %s: %w", filepath.Base(r.Args[0]), err), pipes.drain())
	}
	exit := &Exit{Output: log.Name()}
	exit.await(ctx, cmd, r.Timeout, signals)
	if exit.Stopped != "" {
		killTree(cmd.Process.Pid, mark+"\x00")
	}
	exit.Code, exit.Elapsed = cmd.ProcessState.ExitCode(), time.Since(started)
	if exit.Code < 0 && exit.Stopped == "" {
		exit.Stopped = "was ended by the " + cmd.ProcessState.String()
	}
	if err := pipes.drain(); err != nil && exit.Stopped == "" {
		exit.Stopped = "printed what could not be kept: " + err.Error()
	}
	return exit, nil
}

// Interrupted is Exit.Stopped after a signal.
const Interrupted = "was interrupted"

// await passes signals on until the program ends. One that was asked to stop and does not is killed.
func (e *Exit) await(ctx context.Context, cmd *exec.Cmd, timeout time.Duration, signals <-chan os.Signal) {
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // The exit code says the same.
		close(ended)
	}()
	var limit, grace <-chan time.Time
	if timeout > 0 {
		limit = time.After(timeout)
	}
	stop := func(reason string) {
		if e.Stopped == "" {
			e.Stopped, grace = reason, time.After(gracePeriod)
		}
	}
	for done := ctx.Done(); ; {
		select {
		case <-ended:
			return
		case s := <-signals:
			stop(Interrupted)
			signalGroup(cmd.Process.Pid, s)
		case <-done:
			// The signal that ended ctx arrives by itself.
			stop(Interrupted)
			done = nil
		case <-limit:
			stop("timed out after " + timeout.Round(time.Millisecond).String())
			signalGroup(cmd.Process.Pid, terminate)
		case <-grace:
			_ = cmd.Process.Kill() // An error means that it is gone.
		}
	}
}
