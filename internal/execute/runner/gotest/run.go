package gotest

import (
	"context"
	"math/rand"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

type goRunner struct {
	runner.Setup
	path, dir         string
	binary, converter string
	// tests lists the Test functions in the order that -shuffle starts from.
	tests []string
}

func (g *goRunner) Name() string   { return "go" }
func (g *goRunner) Module() string { return g.dir }

// Abilities has no HashSeeds, because Go shuffles maps in every run.
func (g *goRunner) Abilities() runner.Ability {
	return runner.Classes | runner.SharedProcess | runner.SeededOrder | runner.Repeats | runner.Concurrent | runner.Locales
}

func (g *goRunner) Build(ctx context.Context) error {
	g.binary = g.Host.Path(filepath.Base(g.dir) + ".test.exe")
	build, _ := splitArgs(g.Args)
	compile := slices.Concat([]string{"go", "test", "-c", "-vet=off", "-o", g.binary}, build, []string{"."})
	if err := runner.Compiled(g.Host.Run(ctx, proc.Command{Args: compile, Dir: g.dir})); err != nil {
		return err
	}
	if !runner.Exists(g.binary, "") {
		return runner.Unavailable("not compiled: build constraints exclude the package's tests; give their tags after --")
	}
	exit, err := g.Host.Run(ctx, proc.Command{Args: []string{"go", "tool", "-n", "test2json"}, Dir: g.dir})
	if err := runner.Compiled(exit, err); err != nil {
		return err
	}
	lines := strings.Split(strings.TrimSpace(exit.Tail(64<<10)), "\n")
	g.converter = lines[len(lines)-1]
	return nil
}

var binaryFlag = regexp.MustCompile(`^--?(?:test\.)?((?:short|fullpath)(?:=.*)?|(cpu|parallel|timeout)(=.*)?)$`)

// splitArgs separates the flags of `go test` that act when compiling from those that act in the binary.
func splitArgs(args []string) (build, binary []string) {
	for i := 0; i < len(args); i++ {
		match := binaryFlag.FindStringSubmatch(args[i])
		switch {
		case args[i] == "-args":
			return build, append(binary, args[i+1:]...)
		case match == nil:
			build = append(build, args[i])
		case match[2] != "" && match[3] == "" && i+1 < len(args):
			i++
			binary = append(binary, "-test."+match[2]+"="+args[i])
		default:
			binary = append(binary, "-test."+match[1])
		}
	}
	return build, binary
}

// Selector anchors and escapes each level, or a subtest that matches nothing would report its parent as passed.
func (g *goRunner) Selector(id string) string {
	_, name := core.SplitID(id)
	levels := strings.Split(name, "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	return strings.Join(levels, "/")
}

func (g *goRunner) anyOf(ids []string) string {
	selectors := make([]string, len(ids))
	for i, id := range ids {
		selectors[i] = g.Selector(id)
	}
	return strings.Join(selectors, "|")
}

func (g *goRunner) flags(prefix string, r runner.Request) []string {
	flags := []string{prefix + "count=" + strconv.Itoa(max(r.Repeat, 1))}
	if r.Company == runner.Alone || r.Company == runner.After {
		flags = append(flags, prefix+"run="+g.anyOf(append(slices.Clip(r.Before), r.ID)))
	}
	if len(r.Without) > 0 {
		flags = append(flags, prefix+"skip="+g.anyOf(r.Without))
	}
	if r.Shuffle != 0 {
		flags = append(flags, prefix+"shuffle="+strconv.Itoa(g.seedPuttingLast(r.ID, r.Shuffle)))
	}
	return flags
}

// seedPuttingLast turns a seed into one with which package testing runs a test
// after all others, so that every shuffle gives every polluter its chance.
func (g *goRunner) seedPuttingLast(id string, seed int) int {
	_, name := core.SplitID(id)
	function, _, _ := strings.Cut(name, "/")
	position := slices.Index(g.tests, function)
	if position < 0 {
		return seed
	}
	for candidate := seed * 100 * len(g.tests); ; candidate++ {
		at := position
		rand.New(rand.NewSource(int64(candidate))).Shuffle(len(g.tests), func(i, j int) {
			if at == i || at == j {
				at = i + j - at
			}
		})
		if at == len(g.tests)-1 {
			return candidate
		}
	}
}

func (g *goRunner) Command(r runner.Request) string {
	return runner.ShellLine(g.dir, r.Env(), slices.Concat([]string{"go", "test"}, g.flags("-", r), []string{"."}, g.Args)...)
}

func (g *goRunner) Run(ctx context.Context, r runner.Request) (*runner.Result, error) {
	_, own := splitArgs(g.Args)
	if r.Shuffle != 0 && g.tests == nil {
		exit, err := g.Host.Run(ctx, proc.Command{Args: append([]string{g.binary, "-test.list=^Test"}, own...), Dir: g.dir, Limits: r.Limits})
		if err != nil {
			return nil, err
		}
		g.tests = regexp.MustCompile(`(?m)^Test[\pL\pN_]*$`).FindAllString(exit.Tail(16<<20), -1)
	}
	args := slices.Concat([]string{g.converter, "-t", "-p", g.path, g.binary, "-test.v=test2json", "-test.paniconexit0"}, g.flags("-test.", r), own)
	if !slices.ContainsFunc(own, func(flag string) bool { return strings.HasPrefix(flag, "-test.timeout") }) {
		// Like `go test`, keep a timer alive: without one, the runtime ends a blocked test as a deadlock.
		args = slices.Insert(args, 5, "-test.timeout=1000h")
	}
	r.Announce()
	exit, err := g.Host.Run(ctx, proc.Command{Args: args, Dir: g.dir, Env: r.Env(), Limits: r.Limits})
	if err != nil {
		return nil, err
	}
	defer exit.Discard()
	return g.read(exit, r), nil
}
