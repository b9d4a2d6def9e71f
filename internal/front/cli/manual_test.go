package cli

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"neuroflake/internal/testutil/tier"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"
)

// In the manual, a block marked `sh` is run, one marked `sh not-run` needs more than the
// example project, and one marked `file=NAME` is saved for the blocks after it on its page.
var codeBlock = regexp.MustCompile("(?ms)^```(.*?)\n(.*?)^```$")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// manual returns the text of each page, by its path from the top of the repository.
func manual() map[string]string {
	pages := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		for _, path := range must(filepath.Glob("../../../" + pattern)) {
			pages[filepath.ToSlash(must(filepath.Rel("../../..", path)))] = string(must(os.ReadFile(path)))
		}
	}
	return pages
}

func TestEveryCommandInTheManualAndTheHelpParses(t *testing.T) {
	t.Parallel()
	texts := map[string]string{}
	for page, text := range manual() {
		for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
			if strings.HasPrefix(block[1], "sh") || block[1] == "console" {
				texts[page] += block[2]
			}
		}
	}
	eachCommand(newRootCommand(), func(cmd *cobra.Command) { texts[cmd.CommandPath()] = cmd.Example })
	call, calls := regexp.MustCompile(`(?m)(?:^\s*|[$|)] )neuroflake ([^|<>&\n]*)`), 0
	for source, text := range texts {
		for _, match := range call.FindAllStringSubmatch(strings.ReplaceAll(text, "\\\n", ""), -1) {
			line, _, _ := strings.Cut(strings.ReplaceAll(match[1], "$code", "1"), " # ")
			root := newRootCommand()
			root.InitDefaultCompletionCmd()
			cmd, rest, err := root.Find(must(shellquote.Split(line)))
			if calls++; err == nil {
				err = cmd.ParseFlags(rest)
			}
			if err == nil {
				err = cmd.ValidateArgs(cmd.Flags().Args())
			}
			if err != nil {
				t.Errorf("%s: neuroflake %s: %v", source, line, err)
			}
		}
	}
	if calls < 50 {
		t.Errorf("only %d commands were found", calls)
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	t.Parallel()
	pages, notInAnchor := manual(), regexp.MustCompile(`[^\w -]`)
	for page, text := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`).FindAllStringSubmatch(text, -1) {
			target := page
			if link[1] != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(page), link[1]))
			}
			_, err := os.Stat("../../../" + target)
			isHeading := func(line string) bool {
				title := strings.TrimSpace(notInAnchor.ReplaceAllString(strings.ToLower(line), ""))
				return strings.HasPrefix(line, "#") && strings.ReplaceAll(title, " ", "-") == link[2]
			}
			if err != nil || link[2] != "" && !slices.ContainsFunc(strings.Split(pages[target], "\n"), isHeading) {
				t.Errorf("%s: the link %s leads nowhere", page, link[0])
			}
		}
	}
}

func TestTheReadmeShowsRealOutput(t *testing.T) {
	t.Parallel()
	blocks := codeBlock.FindAllStringSubmatch(manual()["README.md"], -1)
	sample := blocks[slices.IndexFunc(blocks, func(block []string) bool { return block[1] == "text" })][2]
	scan := exec.Command("neuroflake", "scan", "examples/shop", "--no-history")
	scan.Dir = "../../.."
	if out, err := scan.CombinedOutput(); err != nil || !strings.Contains(string(out), sample) {
		t.Errorf("error %v, and the README's sample is not in:\n%s", err, out)
	}
}

// TestExamplesInTheManualRun goes through the pages as a reader would, in one copy of the example project.
func TestExamplesInTheManualRun(t *testing.T) {
	t.Parallel()
	cache := must(filepath.Abs("../../../.tools/encoder"))
	if runtime.GOOS != "linux" {
		t.Skip("the manual's examples assume GNU tools")
	}
	tier.Second(t, "bash", "mvn", "curl")
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	address, dir := listener.Addr().String(), t.TempDir()
	// The variables keep the reruns and hunts short. A gate may fail, as the example has flaky tests, but nothing else.
	preamble := `export NEUROFLAKE_RERUN_TOP=1 NEUROFLAKE_RERUN_RUNS=2 NEUROFLAKE_RERUN_EXPERIMENT=none NEUROFLAKE_RERUN_NO_SUITE=true NEUROFLAKE_HUNT_EXPERIMENT=env_leak
		trap '[[ $? = 1 && $BASH_COMMAND =~ ^neuroflake\ (rerun|hunt|fix|run|reproduce|quarantine\ gate|.*--fail-on) ]] || exit 1' ERR
		trap 'jobs -p | xargs -r kill' EXIT
		set -o pipefail` + "\n"
	shell := func(page, script string) {
		cmd := exec.Command("bash", "-c", preamble+strings.ReplaceAll(script, "localhost:8080", address)+"\ntrue")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "EXAMPLES="+must(filepath.Abs("../../../examples")), "NEUROFLAKE_CACHE_DIR="+cache,
			"NEUROFLAKE_LISTEN="+address, "GIT_CONFIG_GLOBAL="+os.DevNull, "GORACE=atexit_sleep_ms=0")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s\n%s", page, err, script, out)
		}
	}
	shell("set-up", `cp -r "$EXAMPLES"/shop/{pom.xml,src} "$EXAMPLES/tests.csv" .
		git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm Start
		git update-ref refs/remotes/origin/main HEAD
		mvn -B -q test -Dmaven.test.failure.ignore=true`)
	if err := listener.Close(); err != nil {
		t.Fatal(err)
	}
	pages := manual()
	// The history's page uses the flake that the quarantine's page confirms.
	order := []string{"README.md", "docs/quarantine.md"}
	for page := range pages {
		if !slices.Contains(order, page) {
			order = append(order, page)
		}
	}
	slices.Sort(order[2:])
	for _, page := range order {
		var saved []string
		for _, block := range codeBlock.FindAllStringSubmatch(pages[page], -1) {
			if _, name, isFile := strings.Cut(block[1], " file="); isFile {
				saved = append(saved, name)
				shell(page, "printf %s "+shellquote.Join(block[2])+" >"+name)
			} else if block[1] == "sh" {
				shell(page, block[2])
			}
		}
		shell(page, "rm -f "+shellquote.Join(saved...))
	}
}
