package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"
)

// condition is a fault outside a project.
type condition string

const (
	serviceDown       condition = "service down"
	portTaken         condition = "port taken"
	diskFull          condition = "disk full"
	dependencyMissing condition = "dependency missing"
	memoryLimit       condition = "memory limit"
	// busyService refuses the first request; staleService gives an old answer.
	busyService  condition = "busy service"
	staleService condition = "stale service"
)

// commands run a project's tests. They write their reports to $OUT.
var commands = map[string]string{
	"go":     `$LIMIT; go test -json -count=1 ./... >"$OUT/report.jsonl"`,
	"pytest": `$LIMIT; python3 -m pytest -q -p no:cacheprovider --junitxml="$OUT/report.xml"`,
	"vitest": `$LIMIT; "$MODULES/.bin/vitest" run --no-isolate --maxWorkers=1 --reporter=default --reporter=junit --outputFile="$OUT/report.xml"`,
	"jest": `$LIMIT; JEST_JUNIT_OUTPUT_FILE="$OUT/report.xml" JEST_JUNIT_ADD_FILE_ATTRIBUTE=true JEST_JUNIT_REPORT_TEST_SUITE_ERRORS=true \
		"$MODULES/.bin/jest" -i --forceExit --reporters=default --reporters=jest-junit`,
	"maven": `rm -rf target; mvn -B $MAVEN_FLAGS "-DargLine=-Xmx$HEAP -XX:TieredStopAtLevel=1" test
		code=$?; cp target/surefire-reports/TEST-*.xml "$OUT" 2>/dev/null; exit $code`,
}

// listen returns a loopback listener of our own, and its port.
func listen() (net.Listener, string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, "", err
	}
	return listener, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), nil
}

func service(outside condition) *httptest.Server {
	var requests atomic.Int32
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		switch first := requests.Add(1) == 1; {
		case outside == busyService && first:
			http.Error(w, "busy", http.StatusServiceUnavailable)
		case outside == staleService:
			_, _ = io.WriteString(w, "41")
		default:
			_, _ = io.WriteString(w, "42")
		}
	}))
}

// runTests runs the tests under a condition, puts reports and the log into out, and returns the exit code.
func (w *workspace) runTests(out string, outside condition) (int, error) {
	up, down := service(outside), service("")
	defer up.Close()
	down.Close()
	held, port, err := listen()
	if err != nil {
		return 0, err
	}
	defer held.Close()
	if outside != portTaken {
		held.Close()
	}
	env := []string{"OUT=" + out, "MODULES=" + w.modules, "SERVICE_URL=" + up.URL, "RETIRED_URL=" + down.URL, "APP_PORT=" + port,
		"OUT_FILE=" + filepath.Join(w.dir, "written"), "PYTHONPATH=" + w.installed(), "PYTHONDONTWRITEBYTECODE=1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1",
		"LIMIT=true", "HEAP=256m", "MAVEN_FLAGS=", "MAVEN_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC", "GOPROXY=off"}
	empty := filepath.Join(w.dir, "empty")
	env = append(env, map[condition][]string{
		serviceDown:       {"SERVICE_URL=" + down.URL},
		diskFull:          {"OUT_FILE=/dev/full"},
		memoryLimit:       {"LIMIT=ulimit -d 1000000", "HEAP=48m"},
		dependencyMissing: {"GOMODCACHE=" + empty, "MAVEN_FLAGS=-o -Dmaven.repo.local=" + empty},
	}[outside]...)
	if err := os.RemoveAll(w.installed()); err != nil {
		return 0, err
	}
	if outside != dependencyMissing {
		if err := w.project.dependency.write(w.installed()); err != nil {
			return 0, err
		}
	}
	return w.shell(commands[w.project.Runner], out, env)
}

// installed is where Node looks for packages, and where PYTHONPATH points.
func (w *workspace) installed() string { return filepath.Join(w.repo(), "node_modules") }

func (w *workspace) shell(script, out string, env []string) (int, error) {
	if err := errors.Join(os.RemoveAll(out), os.MkdirAll(out, 0o777)); err != nil {
		return 0, err
	}
	log, err := os.Create(filepath.Join(out, "build.log"))
	if err != nil {
		return 0, err
	}
	defer log.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "bash", "-c", script)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = w.repo(), append(os.Environ(), env...), log, log
	if err := cmd.Run(); err != nil && (cmd.ProcessState == nil || ctx.Err() != nil) {
		return 0, fmt.Errorf("running the tests of %s: %w", w.dir, err)
	}
	return cmd.ProcessState.ExitCode(), nil
}

// reportsIn returns a run's reports, or its log if it wrote none.
func reportsIn(out string) []string {
	reports, _ := filepath.Glob(filepath.Join(out, "*.*l"))
	if len(reports) == 0 {
		return []string{filepath.Join(out, "build.log")}
	}
	return reports
}
