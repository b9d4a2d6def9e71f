package agent

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/base/cachelimit"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

//go:embed java/*.java
var sources embed.FS

const manifest = "Manifest-Version: 1.0\nPremain-Class: neuroflake.agent.Agent\nCan-Retransform-Classes: true\n"

// The agent is on the boot class path, where its ASM would hide a project's own. The two
// names have one length, so that one can replace the other in the bytes of a class file.
const (
	asmPackage    = "org/objectweb/asm"
	hiddenPackage = "neuroflake/objasm"
)

// compiling keeps the modules of one project from compiling the same agent side by side.
var compiling sync.Mutex

func cachedJar(ctx context.Context, host *proc.Host, config Config) (string, error) {
	sum := sha256.New()
	fmt.Fprintln(sum, ASM, config.JDK, manifest, hiddenPackage)
	if err := eachFile(sources, func(name string, content []byte) error {
		_, err := fmt.Fprintf(sum, "%s %d %s", name, len(content), content)
		return err
	}); err != nil {
		return "", err
	}
	name := fmt.Sprintf("agent-%x.jar", sum.Sum(nil)[:12])
	compiling.Lock()
	defer compiling.Unlock()
	path, err := cachePath(name)
	if err != nil {
		path = host.Path(name) // A CI user may have no home to write to.
	}
	if jar, err := zip.OpenReader(path); err == nil {
		cachelimit.Touch(path)
		return path, jar.Close()
	}
	classes, err := compile(ctx, host, config)
	if err != nil {
		return "", err
	}
	if err := atomicfile.Write(path, func(w io.Writer) error { return writeJar(w, classes, config.ASMJar) }); err != nil {
		return "", fmt.Errorf("store the JVM agent: %w", err)
	}
	return path, nil
}

func cachePath(name string) (string, error) {
	home, err := cachelimit.Home("")
	if err != nil {
		return "", err
	}
	folder := filepath.Join(home, "jvm")
	return filepath.Join(folder, name), os.MkdirAll(folder, 0o700)
}

// compile returns the folder of the agent's classes.
func compile(ctx context.Context, host *proc.Host, config Config) (string, error) {
	folder, classes := host.Path("agent-sources"), host.Path("agent-classes")
	asm, err := filepath.Abs(config.ASMJar)
	if err := errors.Join(err, os.CopyFS(folder, sources), os.Mkdir(classes, 0o700)); err != nil {
		return "", err
	}
	files, err := fs.Glob(sources, "java/*.java")
	if err != nil {
		return "", err
	}
	args := []string{config.Javac, "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-source", "8", "-target", "8",
		"-encoding", "UTF-8", "-proc:none", "-nowarn", "-Xlint:-options", "-cp", asm, "-d", classes}
	exit, err := host.Run(ctx, proc.Command{Args: append(args, files...), Dir: folder, Limits: proc.Limits{Timeout: 5 * time.Minute}})
	if err == nil && !exit.OK() {
		err = runner.Unavailable("javac could not compile the agent: " + runner.Complaint(exit))
	}
	return classes, err
}

func writeJar(w io.Writer, classes, asmJar string) error {
	asm, err := zip.OpenReader(asmJar)
	if err != nil {
		return fmt.Errorf("open %s: %w", asmJar, err)
	}
	defer asm.Close()
	jar := zip.NewWriter(w)
	add := func(name string, content []byte) error {
		if name == "module-info.class" || strings.HasPrefix(name, "META-INF/") && string(content) != manifest {
			return nil
		}
		// Stored entries load faster, and each experiment starts a JVM.
		entry, err := jar.CreateHeader(&zip.FileHeader{Name: strings.Replace(name, asmPackage, hiddenPackage, 1), Method: zip.Store})
		if err == nil {
			_, err = entry.Write(bytes.ReplaceAll(content, []byte(asmPackage), []byte(hiddenPackage)))
		}
		return err
	}
	return errors.Join(add("META-INF/MANIFEST.MF", []byte(manifest)), eachFile(os.DirFS(classes), add), eachFile(asm, add), jar.Close())
}

func eachFile(files fs.FS, visit func(name string, content []byte) error) error {
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		return visit(name, content)
	})
}
