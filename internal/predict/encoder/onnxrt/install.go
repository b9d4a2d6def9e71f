package onnxrt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/predict/encoder/checksum"
)

// InstallOptions says where a library may come from.
type InstallOptions struct {
	// Named is the user's choice of library, if any.
	Named string
	// Offline keeps the package clients to their local caches.
	Offline bool
	// Say is told each step.
	Say func(message string)
}

// Install makes sure that Find returns a library that loads, and loads it.
// When the machine has none, it gets Microsoft's build with npm or Maven.
func Install(ctx context.Context, dir string, options InstallOptions) error {
	if options.Named != "" {
		path, err := Find(dir, options.Named)
		if err != nil {
			return err
		}
		return adopt(dir, path)
	}
	for _, path := range candidates(dir) {
		_, err := Load(path)
		if err == nil {
			return remember(dir, path)
		}
		options.Say(err.Error())
	}
	if err := fetch(ctx, ownLibrary(dir), packages(runtime.GOOS, runtime.GOARCH), options); err != nil {
		return err
	}
	return adopt(dir, ownLibrary(dir))
}

func adopt(dir, path string) error {
	if _, err := Load(path); err != nil {
		return err
	}
	return remember(dir, path)
}

func fetch(ctx context.Context, target string, sources []distribution, options InstallOptions) error {
	failures := []error{fmt.Errorf("%w; install npm or Maven, or name a library of version %s or later with --onnxruntime", ErrMissing, oldestVersion)}
	for _, source := range sources {
		err := source.install(ctx, target, options)
		if err == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		failures = append(failures, fmt.Errorf("  %s: %w", source.client, err))
	}
	return errors.Join(failures...)
}

func (d distribution) install(ctx context.Context, target string, options InstallOptions) error {
	if d.member == "" {
		return errors.New("its package has no build for this platform")
	}
	client, err := exec.LookPath(d.client)
	if err != nil {
		return errors.New("not on PATH")
	}
	// An empty folder, so that no project's pom.xml or .npmrc has a say.
	work, err := os.MkdirTemp("", "neuroflake-onnxruntime-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	options.Say(fmt.Sprintf("getting ONNX Runtime %s with %s", release, d.client))
	command := exec.CommandContext(ctx, client, d.arguments...)
	if options.Offline {
		command.Args = append(command.Args, "--offline")
	}
	command.Dir, command.WaitDelay = work, pipeGrace
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, firstLine(output))
	}
	archive := filepath.Join(work, d.archive)
	if err := checksum.Verify(archive, d.sha256); err != nil {
		return err
	}
	return atomicfile.Write(target, func(w io.Writer) error { return d.extract(w, archive, d.member) })
}

func firstLine(output []byte) string {
	line, _, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
	return line
}
