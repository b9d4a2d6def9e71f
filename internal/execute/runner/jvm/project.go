package jvm

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/execute/runner/jvm/agent"
)

// project is what the suites of one build share: its sources and its agents.
type project struct {
	host *proc.Host
	*recording
	// sources maps a file's name, without its ending, to its paths.
	sources func() map[string][]string
	files   sync.Map
	// resources saves them at its first call.
	resources func() *resources

	mu sync.Mutex
	// agents is keyed by the home of a JDK.
	agents map[string]*agent.Agent
}

func newProject(host *proc.Host, recorded *recording) *project {
	p := &project{host: host, recording: recorded, agents: map[string]*agent.Agent{}}
	p.sources = sync.OnceValue(p.indexSources)
	p.resources = sync.OnceValue(func() *resources { return saveResources(p.classes()) })
	return p
}

// classes returns the folders and jars of the project's own classes.
func (p *project) classes() (paths []string) {
	for _, module := range p.Modules {
		paths = append(paths, module.Classes...)
	}
	return paths
}

func (p *project) indexSources() map[string][]string {
	sources := map[string][]string{}
	add := func(path string) {
		name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		if isSource(path) && !slices.Contains(sources[name], path) {
			sources[name] = append(sources[name], path)
		}
	}
	for _, module := range p.Modules {
		// Kotlin's and Groovy's Maven plugins may compile folders that the project does not list.
		for _, root := range append(slices.Clone(module.Sources), filepath.Join(module.Home, "src")) {
			runner.Walk(root, add)
		}
	}
	return sources
}

// fileOf returns the source of a class, or "". The name of the file may be empty, when that is unknown.
// Where modules have the same class, the given module's own comes first on its class path.
func (p *project) fileOf(module, class, fileName string) string {
	key := [3]string{module, class, fileName}
	if file, known := p.files.Load(key); known {
		return file.(string)
	}
	files := findSources(p.sources(), class, fileName)
	file := ""
	if len(files) > 0 {
		file = files[max(0, slices.IndexFunc(files, func(path string) bool { return isWithin(module, path) }))]
	}
	p.files.Store(key, file)
	return file
}

func (p *project) agentFor(ctx context.Context, f *fork) (*agent.Agent, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if built := p.agents[f.JavaHome]; built != nil {
		return built, nil
	}
	if p.ASMJar == "" {
		return nil, runner.Unavailable("the build could not fetch " + agent.ASM + ", which the agent needs")
	}
	javac, err := findJavac(f.JavaHome)
	if err != nil {
		return nil, err
	}
	config := agent.Config{Javac: javac, JDK: f.JavaHome + " " + f.JavaVersion, ASMJar: p.ASMJar, Classes: p.classes()}
	built, err := agent.New(ctx, p.host, config)
	if err == nil {
		p.agents[f.JavaHome] = built
	}
	return built, err
}
