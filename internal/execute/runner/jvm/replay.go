package jvm

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

const nonDexVersion = "2.2.1"

var nonDexArtifacts = []string{"nondex-common", "nondex-instrumentation"}

// replay starts test JVMs as the build tool did, but runs our launcher in them.
type replay struct {
	buildTool
	host    *proc.Host
	launch  *launch
	drivers []string
	// classPath holds the options that set the class path.
	classPath []string
	// nonDex holds the options that shuffle hash order, once they were asked for.
	nonDex    []string
	nonDexErr error
}

func newReplay(ctx context.Context, host *proc.Host, tool buildTool, id string) (runner.Runner, error) {
	l, err := record(ctx, host, tool, id)
	if err != nil {
		return nil, err
	}
	r := &replay{buildTool: tool, host: host, launch: l}
	for _, framework := range [][2]string{
		{"PlatformDriver", "org.junit.platform.launcher.Launcher"},
		{"TestngDriver", "org.testng.TestNG"},
		{"Junit4Driver", "org.junit.runner.JUnitCore"},
	} {
		if l.provides(framework[1]) {
			r.drivers = append(r.drivers, framework[0])
		}
	}
	if len(r.drivers) == 0 {
		return nil, runner.Unavailable("the test JVM has none of JUnit 4, the JUnit Platform launcher and TestNG")
	}
	classes := append([]string{"Launcher", "Driver", "Step", "Events"}, r.drivers...)
	if r.drivers[0] == "PlatformDriver" && l.provides("org.junit.jupiter.api.MethodOrderer") {
		classes = append(classes, "JupiterOrder")
	}
	compiled, err := compile(ctx, host, l.home, []string{"-cp", joinPaths(l.classPath...)}, classes...)
	if err != nil {
		return nil, err
	}
	r.classPath = []string{"-cp", joinPaths(append(l.classPath, compiled)...)}
	if !l.isJava8() {
		err = writeArgumentFile(compiled+".args", r.classPath...)
		r.classPath = []string{"@" + compiled + ".args"}
	}
	return r, err
}

func joinPaths(paths ...string) string { return strings.Join(paths, string(os.PathListSeparator)) }

func (r *replay) Abilities() runner.Ability {
	return r.buildTool.Abilities()&runner.SharedProcess |
		runner.Classes | runner.ExactOrder | runner.Repeats | runner.Concurrent | runner.Locales | runner.HashSeeds
}

func (r *replay) Command(request runner.Request) string {
	if request.Company == runner.After || request.Repeat > 1 || request.HashSeed != 0 || request.Locale != "" {
		return ""
	}
	return r.buildTool.Command(request)
}

func (r *replay) java() string { return filepath.Join(r.launch.home, "bin", "java") }

func (r *replay) Run(ctx context.Context, request runner.Request) (*runner.Result, error) {
	options, env, err := r.conditions(ctx, request)
	if err != nil {
		return nil, err
	}
	plan := r.host.Path("plan")
	if err := os.WriteFile(plan, []byte(r.plan(request, plan+".gate")), 0o600); err != nil {
		return nil, err
	}
	defer os.Remove(plan)
	if request.Ready != nil {
		defer openGate(plan+".gate", request.Ready)()
	}
	args := slices.Concat([]string{r.java()}, options, r.launch.args, r.classPath, []string{"neuroflake.launcher.Launcher", plan})
	exit, err := r.host.Run(ctx, proc.Command{Args: args, Dir: r.launch.dir, Env: env, OwnEnv: true, Limits: request.Limits, Progress: plan + ".events"})
	if err != nil {
		return nil, err
	}
	return runner.ReadEvents(plan+".events", exit), nil
}

// conditions returns the JVM options and the environment of a request.
func (r *replay) conditions(ctx context.Context, request runner.Request) (options, env []string, err error) {
	env = slices.Clone(r.launch.env)
	if request.Zone != "" && !r.launch.pinsZone {
		// The build's own options come later, and so win.
		options, env = append(options, "-Duser.timezone="+request.Zone), append(env, "TZ="+request.Zone)
	}
	if language, country, found := strings.Cut(request.Locale, "_"); found && !r.launch.pinsLanguage {
		options = append(options, "-Duser.language="+language, "-Duser.country="+country)
	}
	if request.HashSeed != 0 {
		if r.nonDex == nil && r.nonDexErr == nil {
			r.nonDex, r.nonDexErr = r.prepareNonDex(ctx)
		}
		options, err = slices.Concat(options, r.nonDex, []string{"-DnondexSeed=" + strconv.Itoa(request.HashSeed)}), r.nonDexErr
	}
	return options, env, err
}

// prepareNonDex has NonDex rewrite this JDK's collections, and returns the options that load them.
// Its Maven plugin would do the same, but writes into the project and needs a whole build for each seed.
func (r *replay) prepareNonDex(ctx context.Context) ([]string, error) {
	jars, err := r.fetchNonDex(ctx)
	if err != nil {
		return nil, err
	}
	patch := r.host.Path("nondex.jar")
	exit, err := r.host.Run(ctx, proc.Command{Args: []string{r.java(), "-cp", joinPaths(jars...), "edu.illinois.nondex.instr.Main", patch},
		Dir: filepath.Dir(patch), Limits: recordingLimits})
	if err != nil {
		return nil, err
	}
	if !exit.OK() {
		return nil, runner.Unavailablef("NonDex %s cannot instrument Java %s: %s", nonDexVersion, r.launch.version, runner.Complaint(exit))
	}
	common := jars[slices.IndexFunc(jars, func(jar string) bool { return strings.Contains(filepath.Base(jar), "common") })]
	options := []string{"-DnondexDir=" + patch + ".log", "-DnondexLogging=OFF"}
	if r.launch.isJava8() {
		return append(options, "-Xbootclasspath/p:"+joinPaths(patch, common)), nil
	}
	return append(options, "--patch-module", "java.base="+joinPaths(patch, common)), nil
}

// plan writes a request in the form that Launcher.java reads.
func (r *replay) plan(request runner.Request, gate string) string {
	var plan strings.Builder
	for _, property := range r.launch.properties {
		plan.WriteString("property=" + property + "\x00")
	}
	for _, driver := range r.drivers {
		plan.WriteString("driver=" + driver + "\x00")
	}
	if request.Ready != nil {
		plan.WriteString("gate=" + gate + "\x00")
	}
	for _, step := range steps(request) {
		plan.WriteString("step=" + step + "\x00")
	}
	return plan.String()
}

// steps groups neighbours of one class, so that they share its set-up as they
// would in a build. Each run of the requested test ends a step and a round.
func steps(request runner.Request) []string {
	if request.Company == runner.InClass {
		step := "0\t" + core.ContainerOf(request.ID) + "\texcept"
		for _, id := range request.Without {
			if class, method := core.SplitID(id); class == core.ContainerOf(request.ID) && method != "" {
				step += "\t" + method
			}
		}
		return []string{step}
	}
	var list []string
	round, openClass := 0, ""
	for _, id := range slices.Concat(request.Before, slices.Repeat([]string{request.ID}, max(request.Repeat, 1))) {
		class, method := core.SplitID(id)
		if class != openClass {
			list, openClass = append(list, fmt.Sprintf("%d\t%s\tonly", round, class)), class
		}
		list[len(list)-1] += "\t" + method
		if id == request.ID {
			round, openClass = round+1, ""
		}
	}
	return list
}

// openGate calls ready once the launcher is waiting at the gate, and then lets it pass.
func openGate(gate string, ready func()) (stop func()) {
	stopped := make(chan struct{})
	go func() {
		for !runner.Exists(gate, "") {
			select {
			case <-stopped:
				return
			case <-time.After(5 * time.Millisecond):
			}
		}
		ready()
		_ = os.Remove(gate) // The run times out otherwise.
	}()
	return func() { close(stopped) }
}
