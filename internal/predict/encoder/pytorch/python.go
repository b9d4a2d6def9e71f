// Package pytorch runs the training step of fine-tuning, which is the only part of neuroflake that needs PyTorch.
package pytorch

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"neuroflake/internal/base/atomicfile"
)

var (
	//go:embed tune.py
	script []byte
	//go:embed requirements.txt
	requirements string
)

// ErrMissing marks a PyTorch that the user has yet to install or name.
var ErrMissing = errors.New("tuning needs PyTorch")

// Python is an interpreter that has PyTorch.
type Python struct {
	Version string `json:"version"`
	// Device is "cuda" or "cpu".
	Device string `json:"device"`
	// Identity changes with whatever of these, or of the script, changes a result.
	Identity string `json:"-"`

	path string
}

// Find returns the interpreter that is named, or else the environment under dir, which it sets up if it may.
func Find(ctx context.Context, dir, named string, mayInstall bool, say func(string)) (*Python, error) {
	p := &Python{path: cmp.Or(named, os.Getenv("NEUROFLAKE_PYTHON"))}
	if p.path == "" {
		var err error
		if p.path, err = environment(ctx, dir, mayInstall, say); err != nil {
			return nil, err
		}
	}
	description, err := output(p.command(ctx, "describe"))
	if err == nil {
		err = json.Unmarshal(description, p)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, fmt.Errorf("%w, and %s cannot run it: %w", ErrMissing, p.path, err)
	}
	p.Identity = fmt.Sprintf("%s %x", description, sha256.Sum256(script))
	return p, nil
}

// command gives the script on stdin. Isolation keeps a torch.py or a random.py in the user's folder from being imported.
func (p *Python) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, p.path, append([]string{"-I", "-"}, args...)...)
	cmd.Stdin = bytes.NewReader(script)
	// cuBLAS is reproducible only with a fixed workspace.
	cmd.Env = append(os.Environ(), "CUBLAS_WORKSPACE_CONFIG=:4096:8")
	return cmd
}

func environment(ctx context.Context, dir string, mayInstall bool, say func(string)) (python string, err error) {
	pinned := strings.Fields(requirements)
	dir = filepath.Join(dir, strings.ReplaceAll(pinned[0], "==", "-"))
	python, system := filepath.Join(dir, "bin", "python"), "python3"
	if runtime.GOOS == "windows" {
		python, system = filepath.Join(dir, "Scripts", "python.exe"), "python"
	}
	// This is written last, so an installation that was killed is taken up again.
	receipt := filepath.Join(dir, "requirements.txt")
	if installed, _ := os.ReadFile(receipt); string(installed) == requirements {
		return python, nil
	}
	if !mayInstall {
		return "", fmt.Errorf("%w: add --pull to install it in %s (up to 6 GB), or name a Python that has it with --python", ErrMissing, dir)
	}
	unlock, err := lock(ctx, dir)
	if err != nil {
		return "", err
	}
	defer unlock()
	say(fmt.Sprintf("installing %s in %s", strings.Join(pinned, " "), dir))
	for _, step := range [][]string{
		{system, "-I", "-m", "venv", dir},
		append([]string{python, "-I", "-m", "pip", "install", "--quiet", "--no-compile", "--only-binary", ":all:"}, pinned...),
	} {
		if _, err := output(exec.CommandContext(ctx, step[0], step[1:]...)); err != nil {
			return "", fmt.Errorf("cannot install PyTorch with %s; a Python that has it works with --python: %w", step[0], err)
		}
	}
	return python, atomicfile.WriteBytes(receipt, []byte(requirements))
}

// lock creates a folder, and waits until no other process works in it.
func lock(ctx context.Context, dir string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return nil, err
	}
	held := flock.New(dir + ".lock")
	if _, err = held.TryLockContext(ctx, 200*time.Millisecond); err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return nil, errors.Join(err, held.Close())
	}
	return func() { _ = held.Close() }, nil
}

func output(cmd *exec.Cmd) ([]byte, error) {
	var log bytes.Buffer
	cmd.Stderr = &log
	text, err := cmd.Output()
	return text, withLastLine(err, &log)
}

// withLastLine adds the end of what Python or pip wrote, which is where they give the reason.
func withLastLine(err error, log *bytes.Buffer) error {
	text := strings.TrimSpace(log.String())
	if err == nil || text == "" {
		return err
	}
	return fmt.Errorf("%s (%w)", text[strings.LastIndexByte(text, '\n')+1:], err)
}
