package jvm

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/base/cachelimit"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

//go:embed launcher recorder
var javaSources embed.FS

// jarSpec says how some of our Java sources become a jar.
type jarSpec struct {
	// folder holds the sources, and names their package.
	folder string
	// sources are the files to compile, without their ending.
	sources []string
	// jdk may be empty, for the javac on the PATH.
	jdk       string
	classPath []string
	// version tells apart whatever else changes the compiled classes.
	version string
	// files are added to the jar as they are.
	files map[string]string
}

// cacheFolder returns a folder in the user's cache, or a scratch folder for a user without one.
func cacheFolder(host *proc.Host) string {
	if home, err := cachelimit.Home(""); err == nil && os.MkdirAll(filepath.Join(home, "jvm"), 0o700) == nil {
		return filepath.Join(home, "jvm")
	}
	return filepath.Dir(host.Path("cache"))
}

// sourcesDigest changes with any of our Java sources.
func sourcesDigest() string {
	digest := sha256.New()
	_ = fs.WalkDir(javaSources, ".", func(name string, _ fs.DirEntry, _ error) error { // Embedded files can be read.
		text, _ := javaSources.ReadFile(name)
		fmt.Fprintf(digest, "%s\x00%s\x00", name, text)
		return nil
	})
	return fmt.Sprintf("%x", digest.Sum(nil))
}

// jar returns the path of the jar, which is compiled unless the cache has it.
func (s jarSpec) jar(ctx context.Context, host *proc.Host) (string, error) {
	key := sha256.Sum256(fmt.Appendln(nil, sourcesDigest(), s.sources, s.version, s.files))
	jar := filepath.Join(cacheFolder(host), fmt.Sprintf("%s-%x.jar", s.folder, key[:12]))
	limit, err := cachelimit.Parse("")
	if err != nil {
		return "", err
	}
	cachelimit.Touch(jar)
	// Another process's JVMs may be using a jar for as long as a hunt takes.
	cachelimit.Trim(filepath.Dir(jar), "*", limit, 24*time.Hour)
	if runner.Exists(jar, "") {
		return jar, nil
	}
	classes, err := s.compile(ctx, host)
	if err != nil {
		return "", err
	}
	files := map[string]string{}
	for name, content := range s.files {
		files[name] = content
	}
	// Only our own package is packed, and not the signatures that it was compiled against.
	compiled, err := os.ReadDir(filepath.Join(classes, "neuroflake", s.folder))
	for _, class := range compiled {
		name := path.Join("neuroflake", s.folder, class.Name())
		content, readErr := os.ReadFile(filepath.Join(classes, name))
		files[name], err = string(content), errors.Join(err, readErr)
	}
	if err != nil {
		return "", err
	}
	return jar, writeJar(jar, files)
}

func (s jarSpec) compile(ctx context.Context, host *proc.Host) (string, error) {
	javac, err := findJavac(s.jdk)
	if err != nil {
		return "", err
	}
	sources, classes := host.Path("sources"), host.Path("classes")
	// Java 8 is the oldest JVM that may load them.
	options := []string{"-source", "8", "-target", "8", "-encoding", "UTF-8", "-proc:none", "-nowarn", "-implicit:none",
		"-sourcepath", classes, "-cp", joinPaths(append(slices.Clone(s.classPath), classes)...), "-d", classes}
	for _, name := range s.sources {
		options = append(options, filepath.Join(sources, s.folder, name+".java"))
	}
	if err := errors.Join(os.CopyFS(sources, javaSources), os.Mkdir(classes, 0o700), writeArgumentFile(sources+".args", options...)); err != nil {
		return "", err
	}
	exit, err := host.Run(ctx, proc.Command{Args: []string{javac, "-J-XX:TieredStopAtLevel=1", "@" + sources + ".args"}, Limits: recordingLimits})
	if err == nil && !exit.OK() {
		err = runner.Unavailablef("javac could not compile our %s: %s", s.folder, runner.Complaint(exit))
	}
	return classes, err
}

func writeJar(path string, files map[string]string) error {
	return atomicfile.Write(path, func(output io.Writer) error {
		jar := zip.NewWriter(output)
		for name, content := range files {
			file, err := jar.Create(name)
			if err != nil {
				return err
			}
			if _, err := io.WriteString(file, content); err != nil {
				return err
			}
		}
		return jar.Close()
	})
}

// holder returns the first folder or jar of a class path that has a class of a test framework, or "".
func holder(classPath []string, class string) string {
	name := strings.ReplaceAll(class, ".", "/") + ".class"
	for _, entry := range classPath {
		// Opening only the likely jars keeps this quick with hundreds of dependencies.
		base := filepath.Base(entry)
		if !slices.ContainsFunc([]string{"junit", "testng", "surefire"}, func(word string) bool { return strings.Contains(base, word) }) {
			continue
		}
		if jar, err := zip.OpenReader(entry); err == nil {
			found := slices.ContainsFunc(jar.File, func(file *zip.File) bool { return file.Name == name })
			jar.Close()
			if found {
				return entry
			}
		}
	}
	return ""
}

func findJavac(jdk string) (string, error) {
	candidates := []string{"javac"}
	if jdk != "" {
		// In Java 8, java.home is the jre folder inside the JDK.
		candidates = []string{filepath.Join(jdk, "bin", "javac"), filepath.Join(jdk, "..", "bin", "javac"), "javac"}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", runner.Unavailable("javac is not in JAVA_HOME or on the PATH")
}

// writeArgumentFile avoids the system's limit on a command line, which long class paths pass.
func writeArgumentFile(path string, args ...string) error {
	var text strings.Builder
	for _, arg := range args {
		text.WriteString(`"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(arg) + "\"\n")
	}
	return os.WriteFile(path, []byte(text.String()), 0o600)
}

func joinPaths(paths ...string) string { return strings.Join(paths, string(os.PathListSeparator)) }
