package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// gracePeriod is how long a program that was asked to stop may clean up.
	gracePeriod = 10 * time.Second
	// A child that outlives the program may keep its pipes open, so they are read only until they fall silent.
	lastSilence = 50 * time.Millisecond
	// maxLateBytes is the most that a pipe can hold.
	maxLateBytes = 1 << 20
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
	Timeout        time.Duration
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
	cmd.Stdout, err = pipes.open(r.Stdout)
	if cmd.Stderr = cmd.Stdout; err == nil && r.Stderr != nil {
		cmd.Stderr, err = pipes.open(r.Stderr)
	}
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

// pipes copies a program's streams to their readers as they come, and to one log by whole lines.
type pipes struct {
	log              *os.File
	readers, writers []*os.File
	copying          sync.WaitGroup
	ended            atomic.Bool
	failure          atomic.Pointer[error]
}

func (p *pipes) open(to io.Writer) (*os.File, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p.readers, p.writers = append(p.readers, reader), append(p.writers, writer)
	p.copying.Go(func() { p.copy(to, reader) })
	return writer, nil
}

func (p *pipes) copy(to io.Writer, from *os.File) {
	buffer := make([]byte, 64<<10)
	var line []byte
	for late := 0; late < maxLateBytes; {
		isLate := p.ended.Load()
		if isLate {
			_ = from.SetReadDeadline(time.Now().Add(lastSilence)) // drain makes up for a system without deadlines.
		}
		n, err := from.Read(buffer)
		_, _ = to.Write(buffer[:n]) // A reader that has gone must not stop the build.
		if line = append(line, buffer[:n]...); len(line) > maxLineBytes || bytes.IndexByte(buffer[:n], '\n') >= 0 {
			end := bytes.LastIndexByte(line, '\n') + 1
			if end == 0 {
				end = len(line)
			}
			p.keep(line[:end])
			line = append(line[:0], line[end:]...)
		}
		if isLate {
			late += n
		}
		// The deadline that drain set only wakes this loop.
		if err != nil && (isLate || !errors.Is(err, os.ErrDeadlineExceeded)) {
			break
		}
	}
	if len(line) > 0 {
		p.keep(append(line, '\n'))
	}
}

func (p *pipes) keep(lines []byte) {
	if _, err := p.log.Write(lines); err != nil {
		p.failure.Store(&err)
	}
}

// drain reads what the program left in the pipes, and says whether the log is whole.
func (p *pipes) drain() error {
	p.ended.Store(true)
	for i, reader := range p.readers {
		p.writers[i].Close()
		defer reader.Close()
		if reader.SetReadDeadline(time.Now().Add(lastSilence)) != nil {
			defer time.AfterFunc(gracePeriod, func() { reader.Close() }).Stop()
		}
	}
	p.copying.Wait()
	if err := p.failure.Load(); err != nil {
		return *err
	}
	return nil
}
