package rerun_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/rerun"
	"neuroflake/internal/front/cli"
	"neuroflake/internal/render/rerunreport"
	"neuroflake/internal/testutil/tier"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"neuroflake": func() { os.Exit(cli.Main()) }})
}

// project is a fixture unpacked into a folder whose name has a space, where the real command runs real runners.
type project struct {
	testing.TB
	dir   string
	files []txtar.File
	env   []string
}

func tools(elements ...string) string {
	path, _ := filepath.Abs(filepath.Join(append([]string{"..", "..", "..", ".tools"}, elements...)...))
	return path
}

// newProject needs each tool: a program's name, or a path.
func newProject(t testing.TB, fixture string, needs ...string) *project {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the fixtures need Linux")
	}
	tier.Second(t, needs...)
	archive, err := txtar.ParseFile(filepath.Join("testdata", fixture+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	p := &project{TB: t, dir: filepath.Join(t.TempDir(), "my project"), files: archive.Files,
		env: []string{"TZ=UTC", "LC_ALL=C.UTF-8", "GORACE=atexit_sleep_ms=0", "GOWORK=off"}}
	for _, file := range archive.Files {
		p.write(file.Name, string(file.Data))
	}
	return p
}

// useInstalledRunners gives the project what scripts/setup/runners.sh installed for Python and Node.js.
func (p *project) useInstalledRunners() {
	p.env = append(p.env, "VIRTUAL_ENV="+tools("runners/venv"), "PYTHONHASHSEED=0")
	if err := os.Symlink(tools("runners/node_modules"), filepath.Join(p.dir, "node_modules")); err != nil {
		p.Fatal(err)
	}
}

func (p *project) write(name, content string) {
	p.Helper()
	path := filepath.Join(p.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		p.Fatal(err)
	}
}

func (p *project) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(p.dir, name))
	return string(content)
}

func (p *project) command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), p.env...)
	return cmd
}

// start starts a rerun. Its result function checks the exit code, and that the project's files are as they were.
func (p *project) start(args ...string) (*os.Process, func(code int) *rerun.Report) {
	p.Helper()
	var stdout, stderr bytes.Buffer
	cmd := p.command(append([]string{"neuroflake", "rerun", "--format", "json", "--no-history"}, args...)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); err != nil {
		p.Fatal(err)
	}
	p.write("command.pid", strconv.Itoa(cmd.Process.Pid))
	return cmd.Process, func(code int) *rerun.Report {
		p.Helper()
		_ = cmd.Wait()
		var report rerun.Report
		if err := json.Unmarshal(stdout.Bytes(), &report); err != nil || cmd.ProcessState.ExitCode() != code {
			p.Fatalf("exit code %d, want %d\n%s\n%s", cmd.ProcessState.ExitCode(), code, &stdout, &stderr)
		}
		p.Cleanup(func() {
			if p.Failed() {
				_ = rerunreport.Write(p.Output(), &report)
			}
		})
		for _, file := range p.files {
			if p.read(file.Name) != string(file.Data) {
				p.Errorf("%s was changed", file.Name)
			}
		}
		return &report
	}
}

func (p *project) rerun(code int, args ...string) *rerun.Report {
	p.Helper()
	_, wait := p.start(args...)
	return wait(code)
}

// want describes a result. Its zero values ask for no causes, no polluter and no runs.
type want struct {
	id           string
	verdict      core.Verdict
	passes, runs int
	cause        core.Cause
	guess        bool
	// other is the polluter, or the test that it needs. reason is a part of the reason.
	other, reason string
}

// expect reruns the tests and checks their results.
func (p *project) expect(flags []string, wants ...want) *rerun.Report {
	p.Helper()
	var ids []string
	code := 0
	for _, w := range wants {
		if ids = append(ids, w.id); w.verdict != core.Stable {
			code = 1
		}
	}
	report := p.rerun(code, append(ids, flags...)...)
	if len(report.Results) != len(wants) {
		p.Fatalf("%d results, want %d", len(report.Results), len(wants))
	}
	for i, result := range report.Results {
		got := want{id: wants[i].id, verdict: result.Verdict, passes: result.Passes, runs: result.Runs, guess: result.CauseIsGuess, reason: result.Reason}
		for _, finding := range result.Findings {
			got.cause += finding.Cause
			got.other += strings.Join(slices.Concat(finding.Polluters, finding.Needs), ",")
		}
		if strings.Contains(got.reason, wants[i].reason) {
			got.reason = wants[i].reason
		}
		if got != wants[i] {
			p.Errorf("\n got %+v\nwant %+v", got, wants[i])
		}
	}
	return report
}

// reproduces checks that a reported command fails and prints a text.
func (p *project) reproduces(command, text string) {
	p.Helper()
	if output, err := p.command("sh", "-c", command).CombinedOutput(); err == nil || !bytes.Contains(output, []byte(text)) {
		p.Errorf("%s: error %v, want a failure with %q\n%s", command, err, text, output)
	}
}

func (p *project) eventually(what string, holds func() bool) {
	p.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("gave up waiting until %s", what)
		}
	}
}

// interrupt presses Ctrl-C once the last of some files holds a process id, and checks that all those processes end.
func (p *project) interrupt(pidFiles []string, args ...string) *rerun.Report {
	p.Helper()
	process, wait := p.start(args...)
	p.eventually("the test hangs", func() bool { return p.read(pidFiles[len(pidFiles)-1]) != "" })
	if err := process.Signal(os.Interrupt); err != nil {
		p.Fatal(err)
	}
	report := wait(1)
	p.ended(pidFiles...)
	if report.Stopped != "interrupt" {
		p.Errorf("stopped by %q", report.Stopped)
	}
	return report
}

func (p *project) ended(pidFiles ...string) {
	p.Helper()
	for _, file := range pidFiles {
		pid := strings.TrimSpace(p.read(file))
		p.eventually("the process in "+file+" ends", func() bool {
			stat, err := os.ReadFile("/proc/" + pid + "/stat")
			return pid != "" && (err != nil || bytes.Contains(stat, []byte(") Z ")))
		})
	}
}

func flags(line string) []string { return strings.Fields(line) }
