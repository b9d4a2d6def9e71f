package jvm

import (
	"archive/zip"
	"context"
	"embed"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

//go:embed replayed/*.java
var replayedSources embed.FS

// The recording runs with this zone and language. Where they are gone, the
// build has pinned its own, and experiments must not override those.
const (
	unpinnedZone     = "Indian/Cocos"
	unpinnedLanguage = "zz"
)

var recordingLimits = proc.Limits{Timeout: 15 * time.Minute}

// buildTool is Maven or Gradle.
type buildTool interface {
	runner.Runner
	// runWithAgent runs a test with one more JVM option, and returns the tool's complaint, if any.
	runWithAgent(ctx context.Context, id, agent string) (string, error)
	// fetchNonDex returns the paths of nonDexArtifacts.
	fetchNonDex(ctx context.Context) ([]string, error)
}

// launch is how the build tool starts a test JVM.
type launch struct {
	home, version, dir               string
	args, env, properties, classPath []string
	pinsZone, pinsLanguage           bool
}

func record(ctx context.Context, host *proc.Host, tool buildTool, id string) (*launch, error) {
	agent, err := buildAgent(ctx, host)
	if err != nil {
		return nil, err
	}
	output := host.Path("launch")
	option := "-javaagent:" + agent + "=" + topClass(id) + "," + output
	complaint, err := tool.runWithAgent(ctx, id, option)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(output)
	if err != nil {
		return nil, runner.Unavailablef("%s did not start a test JVM that could be recorded: %s", tool.Name(), complaint)
	}
	return parseLaunch(string(text), option), nil
}

func parseLaunch(text, agent string) *launch {
	l := &launch{pinsZone: true}
	for entry := range strings.SplitSeq(text, "\x00") {
		kind, value, _ := strings.Cut(entry, "=")
		name, _, _ := strings.Cut(value, "=")
		switch {
		case kind == "home":
			l.home = value
		case kind == "version":
			l.version = value
		case kind == "dir":
			l.dir = value
		case value == "TZ="+unpinnedZone:
			l.pinsZone = false
		case value == agent || value == "user.timezone="+unpinnedZone || strings.Contains(value, "worker.org.gradle."):
		case kind == "arg":
			l.args = append(l.args, value)
		// The JVM has already listed the options in these variables as arguments.
		case kind == "env" && !slices.Contains([]string{"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"}, name):
			l.env = append(l.env, value)
		case kind == "property":
			l.properties = append(l.properties, value)
		case kind == "path" && value != "" && !slices.Contains(l.classPath, value):
			l.classPath = append(l.classPath, value)
		}
	}
	if zone, set := os.LookupEnv("TZ"); set && !l.pinsZone {
		l.env = append(l.env, "TZ="+zone)
	}
	if slices.Contains(l.args, "-Duser.language="+unpinnedLanguage) {
		l.args = slices.DeleteFunc(l.args, func(arg string) bool {
			return strings.HasPrefix(arg, "-Duser.language") || strings.HasPrefix(arg, "-Duser.country")
		})
	}
	l.pinsLanguage = slices.ContainsFunc(l.args, func(arg string) bool { return strings.HasPrefix(arg, "-Duser.language=") })
	return l
}

func (l *launch) isJava8() bool { return strings.HasPrefix(l.version, "1.8") }

// provides reports whether the class path holds a class.
func (l *launch) provides(class string) bool {
	name := strings.ReplaceAll(class, ".", "/") + ".class"
	return slices.ContainsFunc(l.classPath, func(path string) bool {
		// Opening only the likely jars keeps this quick with hundreds of dependencies.
		if base := filepath.Base(path); !strings.Contains(base, "junit") && !strings.Contains(base, "testng") {
			return runner.Exists(path, name)
		}
		jar, err := zip.OpenReader(path)
		if err != nil {
			return false
		}
		defer jar.Close()
		return slices.ContainsFunc(jar.File, func(file *zip.File) bool { return file.Name == name })
	})
}

func buildAgent(ctx context.Context, host *proc.Host) (string, error) {
	// Java 8 is the oldest JVM that the agent may meet.
	classes, err := compile(ctx, host, os.Getenv("JAVA_HOME"), []string{"-source", "8", "-target", "8"}, "Recorder")
	if err != nil {
		return "", err
	}
	manifest := filepath.Join(classes, "META-INF", "MANIFEST.MF")
	if err := errors.Join(os.Mkdir(filepath.Dir(manifest), 0o700),
		os.WriteFile(manifest, []byte("Manifest-Version: 1.0\nPremain-Class: neuroflake.launcher.Recorder\n"), 0o600)); err != nil {
		return "", err
	}
	file, err := os.Create(host.Path("recorder.jar"))
	if err != nil {
		return "", err
	}
	jar := zip.NewWriter(file)
	return file.Name(), errors.Join(jar.AddFS(os.DirFS(classes)), jar.Close(), file.Close())
}

// compile compiles some of the launcher's classes with the javac of a JDK, and returns their folder.
func compile(ctx context.Context, host *proc.Host, jdk string, options []string, classes ...string) (string, error) {
	javac, err := findJavac(jdk)
	if err != nil {
		return "", err
	}
	sources, output := host.Path("sources"), host.Path("classes")
	options = append(options, "-proc:none", "-nowarn", "-implicit:none", "-sourcepath", sources, "-d", output)
	for _, class := range classes {
		options = append(options, filepath.Join(sources, class+".java"))
	}
	folder, err := fs.Sub(replayedSources, "replayed")
	if err != nil {
		return "", err
	}
	if err := errors.Join(os.CopyFS(sources, folder), os.Mkdir(output, 0o700), writeArgumentFile(sources+".args", options...)); err != nil {
		return "", err
	}
	exit, err := host.Run(ctx, proc.Command{Args: []string{javac, "-J-XX:TieredStopAtLevel=1", "@" + sources + ".args"}, Limits: recordingLimits})
	if err == nil && !exit.OK() {
		err = runner.Unavailable("javac could not compile the launcher: " + runner.Complaint(exit))
	}
	return output, err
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
