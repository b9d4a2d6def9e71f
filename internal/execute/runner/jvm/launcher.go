package jvm

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

// The launcher's drivers, by the names of their classes.
const (
	platformDriver = "PlatformDriver"
	testngDriver   = "TestngDriver"
	junit4Driver   = "Junit4Driver"
	junit3Driver   = "Junit3Driver"
)

// drivers has, for each, a class of its framework and the sources that only compile against that.
var drivers = map[string]struct {
	needs   string
	sources []string
}{
	platformDriver: {"org.junit.platform.launcher.Launcher", []string{"PlatformListener", "PlatformNames"}},
	testngDriver:   {"org.testng.TestNG", []string{"TestngListener", "TestngClasses"}},
	junit4Driver:   {"org.junit.runner.JUnitCore", []string{"Junit4Listener", "Junit3Suites"}},
	junit3Driver:   {"junit.framework.TestCase", []string{"Junit3Suites"}},
}

var commonSources = []string{"Build", "DeclaredOrder", "Driver", "Groups", "Launcher", "Plan", "Report", "Step", "TestName"}

// maxClassPathArgument stays below the 32,767 characters of a whole command line on Windows.
const maxClassPathArgument = 24_000

// launcher is our main class, compiled for one fork.
type launcher struct {
	classPath string
	// drivers are the entries of a plan that name them.
	drivers entries
}

func newLauncher(ctx context.Context, host *proc.Host, f *fork) (*launcher, error) {
	libraries := slices.Concat(f.ClassPath, f.ModulePath)
	has := func(driver string) bool { return holder(libraries, drivers[driver].needs) != "" }
	chosen := []string{f.Framework}
	switch {
	case f.Framework == junit4Driver && !has(junit4Driver):
		chosen = []string{junit3Driver}
	case f.Framework != junit4Driver && has(junit4Driver):
		chosen = append(chosen, junit4Driver)
	}
	if f.Framework == platformDriver && holder(libraries, "org.junit.support.testng.engine.TestNGTestEngine") != "" && has(testngDriver) {
		chosen = append(chosen, testngDriver)
	}
	if !has(chosen[0]) {
		return nil, runner.Unavailablef("the class path of the test JVM has no jar with %s", drivers[chosen[0]].needs)
	}
	l := &launcher{}
	l.drivers.add("driver", chosen[0])
	l.drivers.add("otherDriver", chosen[1:]...)
	spec := jarSpec{folder: "launcher", sources: slices.Clone(commonSources), jdk: f.JavaHome, classPath: libraries}
	for _, driver := range chosen {
		spec.sources = append(append(spec.sources, driver), drivers[driver].sources...)
		spec.version += fileStamp(holder(libraries, drivers[driver].needs))
	}
	jar, err := spec.jar(ctx, host)
	if err != nil {
		return nil, err
	}
	classPath := append(slices.Clone(f.ClassPath), jar)
	if l.classPath = joinPaths(classPath...); len(l.classPath) > maxClassPathArgument {
		l.classPath = host.Path("class-path.jar")
		err = writeJar(l.classPath, map[string]string{"META-INF/MANIFEST.MF": classPathManifest(classPath)})
	}
	return l, err
}

// classPathManifest names a class path too long for a command line. Java 8 reads no file of arguments.
func classPathManifest(classPath []string) string {
	line := "Class-Path:"
	for _, entry := range classPath {
		address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(entry), "/")}
		if runner.Exists(entry+string(filepath.Separator)+".", "") && filepath.Ext(entry) != ".jar" {
			address.Path += "/"
		}
		line += " " + address.String()
	}
	// The format limits a line to 72 bytes, and continues it after a space.
	var lines []string
	for piece := range slices.Chunk([]byte(line), 70) {
		lines = append(lines, string(piece))
	}
	return "Manifest-Version: 1.0\n" + strings.Join(lines, "\n ") + "\n"
}
