package script

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tailscale/hujson"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/base/lazy"
	"neuroflake/internal/project/sourcetree"
)

// The runners, as ir.Test.Framework names them.
const (
	jest       = "jest"
	vitest     = "vitest"
	mocha      = "mocha"
	nodeTest   = "node:test"
	playwright = "playwright"
)

const playwrightPackage = "@playwright/test"

var runnerPackages = map[string]string{
	playwrightPackage: playwright, "playwright/test": playwright, "vitest": vitest, "@jest/globals": jest, "node:test": nodeTest, "mocha": mocha,
}

// importedRunner returns the runner that the file imports, or "".
func (c *converter) importedRunner() string {
	for _, name := range [...]string{"node:test", "vitest", "@jest/globals", playwrightPackage, "playwright/test", "mocha"} {
		if c.packages[name] {
			return runnerPackages[name]
		}
	}
	return ""
}

// readJSON fills v from a file that may hold comments. The tool that owns a broken one complains best about it.
func readJSON(tree *sourcetree.Tree, name string, v any) (exists bool) {
	text, exists := tree.Read(name)
	if standard, err := hujson.Standardize([]byte(text)); exists && err == nil {
		_ = json.Unmarshal(standard, v)
	}
	return exists
}

// manifest is a package.json.
type manifest struct {
	Name, Main                             string
	Exports, Imports                       any
	Scripts, Dependencies, DevDependencies map[string]any
	Jest, Mocha                            json.RawMessage
}

// project finds how the files of a program are run.
type project struct {
	*ir.Program
	manifests map[string]*manifest
	settings  map[[2]string]*setting // By runner and root.
	hookFiles func() map[string][]*ir.File
}

func newProject(p *ir.Program) *project {
	around := &project{Program: p, manifests: map[string]*manifest{}, settings: map[[2]string]*setting{}}
	around.hookFiles = sync.OnceValue(around.findHookFiles)
	return around
}

// findHookFiles lists, for each package, the files that declare hooks for all tests, and no test. They are of use only if a runner loads them.
func (p *project) findHookFiles() map[string][]*ir.File {
	files := map[string][]*ir.File{}
	isHook := func(m *ir.Method) bool { return has(m, string(beforeEach)) || has(m, string(afterEach)) }
	for _, file := range p.Files {
		if !slices.ContainsFunc(file.Namespace.Methods, isHook) || declaresTests(file) || p.importedBy(file, 0) == playwright {
			continue
		}
		for dir := range p.Tree.Above(path.Dir(file.Path)) {
			if p.manifest(dir) != nil {
				files[dir] = append(files[dir], file)
				break
			}
		}
	}
	return files
}

// setting is how one package runs its tests with one runner.
type setting struct {
	runner, root string
	isolation    ir.Isolation
	setUpFiles   []*ir.File
	// quote is what stands around the text that a row's property puts into a title.
	quote string
}

func (p *project) manifest(dir string) *manifest {
	m, known := p.manifests[dir]
	if !known {
		if m = new(manifest); !readJSON(p.Tree, path.Join(dir, "package.json"), m) {
			m = nil
		}
		p.manifests[dir] = m
	}
	return m
}

var configNames = map[string][]string{
	jest:       withExtensions("jest.config", "js ts mjs cjs mts cts json"),
	vitest:     withExtensions("vitest.config", "ts js mts mjs cts cjs"),
	mocha:      withExtensions(".mocharc", "js cjs json jsonc yml yaml"),
	playwright: withExtensions("playwright.config", "ts js mts mjs cts cjs"),
}

var viteConfigs = withExtensions("vite.config", "ts js mts mjs")

func withExtensions(stem, extensions string) (names []string) {
	for extension := range strings.FieldsSeq(extensions) {
		names = append(names, stem+"."+extension)
	}
	return names
}

// config returns the path and the text of the first of some files that a folder has.
func (p *project) config(dir string, names []string) (file, text string) {
	for _, name := range names {
		if text, exists := p.Tree.Read(path.Join(dir, name)); exists {
			return path.Join(dir, name), text
		}
	}
	return "", ""
}

// runnerIn returns the first of some runners that a package's test script names, or else that it depends on or configures.
func (p *project) runnerIn(dir string, runners []string) string {
	m := p.manifest(dir)
	if m == nil {
		return ""
	}
	for _, runner := range runners {
		if strings.Contains(fmt.Sprint(m.Scripts["test"]), runner) {
			return runner
		}
	}
	for _, runner := range runners {
		if file, _ := p.config(dir, configNames[runner]); file != "" || m.DevDependencies[runner] != nil || m.Dependencies[runner] != nil {
			return runner
		}
	}
	return ""
}

// settingOf returns how a file is run, and the path that the runner's reports give it.
func (p *project) settingOf(file *ir.File) (s *setting, container string) {
	runners := p.candidates(file)
	runner, root, container := runners[0], ".", path.Clean(file.Path)
	hasPackage := false
	for dir, down := range p.Tree.Above(path.Dir(file.Path)) {
		if runner == playwright {
			if config, _ := p.config(dir, configNames[playwright]); config != "" {
				root, container = dir, strings.TrimPrefix(pathFrom(down, file.Path), p.testDir(config)+"/")
				break
			}
		} else if named := p.runnerIn(dir, runners); named != "" {
			runner, root, container = named, dir, pathFrom(down, file.Path)
			break
		}
		if !hasPackage && p.manifest(dir) != nil {
			hasPackage, root, container = true, dir, pathFrom(down, file.Path)
		}
	}
	key := [2]string{runner, root}
	if p.settings[key] == nil {
		s = p.newSetting(runner, root)
		if p.settings[key] = s; len(s.setUpFiles) == 0 && runner != playwright { // The settings may compute their names.
			s.setUpFiles = p.hookFiles()[root]
		}
	}
	return p.settings[key], container
}

// candidates returns the runners that a file's own code allows, the likeliest first.
func (p *project) candidates(file *ir.File) []string {
	if runner := p.importedBy(file, 0); runner != "" {
		return []string{runner}
	}
	mentions := map[string]bool{}
	for _, class := range file.Classes {
		for method := range class.Bodies {
			mentions[playwright] = mentions[playwright] || has(method, pageMark)
			for i := range method.Ops {
				if op := &method.Ops[i]; op.Kind == ir.Call {
					link, name := method.Link(op), method.NameOf(op)
					mentions[vitest] = mentions[vitest] || link.Owner == "vi"
					mentions[jest] = mentions[jest] || link.Owner == jest
					mentions[mocha] = mentions[mocha] || link.Owner == assertion && !strings.HasPrefix(name, "to") && !strings.HasPrefix(name, "notTo")
				}
			}
		}
	}
	switch {
	case mentions[playwright]:
		return []string{playwright}
	case mentions[vitest]:
		return []string{vitest}
	case mentions[jest]:
		return []string{jest, vitest}
	case mentions[mocha]:
		return []string{mocha, vitest, jest}
	}
	return []string{jest, vitest, mocha}
}

// maxRelays is how many of the project's files a runner's test function is followed through.
const maxRelays = 3

// importedBy returns the runner that a file imports, itself or through the file from which it has its test function.
func (p *project) importedBy(file *ir.File, relays int) string {
	if init := file.Namespace.StaticInit; init != nil && len(init.Annotations) > 0 {
		return init.Annotations[0].Name
	}
	for _, name := range []string{"test", "it"} {
		if parts := strings.Split(file.Imports.Of(name), `"`); len(parts) == 3 && parts[1] != "" && relays < maxRelays {
			if source := p.FindNamespace(file, parts[1]); source != nil {
				return p.importedBy(source.File, relays+1)
			}
		}
	}
	return ""
}

// Configurations are programs. These patterns read the settings that are written as plain literals.
var (
	testDirSetting = lazy.Regexp(`\btestDir\s*:\s*["']([^"']*)["']`)
	relativeImport = lazy.Regexp(`(?:from\s*|require\()["'](\.[^"']*)["']`)
	switchedOn     = lazy.Regexp(`(?m)^(?:[^/\n]|/[^/\n])*?\b(restoreMocks|resetMocks|mockReset|clearMocks|unstubEnvs|unstubGlobals|resetModules)["']?\s*:\s*true`)
	setUpSetting   = lazy.Regexp(`\b(?:setupFiles|setupFilesAfterEnv)["']?\s*:\s*(\[[^\]]*\]|["'][^"']*["'])`)
	textLiteral    = lazy.Regexp(`["'](?:<rootDir>/)?([^"']+)["']`)
)

// testDir returns the folder from which Playwright names files, as a configuration or one that it imports sets it.
func (p *project) testDir(config string) string {
	text, _ := p.Tree.Read(config)
	for _, imported := range relativeImport().FindAllStringSubmatch(text, -1) {
		stem := withoutExtension(imported[1])
		_, more := p.config(path.Dir(config), withExtensions(stem, "ts js mjs cjs"))
		text += more
	}
	own, _, _ := strings.Cut(text, "projects:")
	if match := cmp.Or(testDirSetting().FindString(own), testDirSetting().FindString(text)); match != "" {
		return path.Clean(textLiteral().FindStringSubmatch(match + `"."`)[1])
	}
	return "."
}

var restoredBy = map[string]ir.Stores{
	"restoreMocks": ir.Interception, "resetMocks": ir.Interception, "mockReset": ir.Interception,
	"unstubEnvs": ir.Settings, "unstubGlobals": ir.Settings,
}

func (p *project) newSetting(runner, root string) *setting {
	s := &setting{runner: runner, root: root}
	if runner != jest && runner != vitest {
		return s
	}
	_, text := p.config(root, configNames[runner])
	if m := p.manifest(root); runner == jest && m != nil {
		text += string(m.Jest)
	} else if text == "" && runner == vitest {
		_, text = p.config(root, viteConfigs)
	}
	if runner == vitest {
		s.quote = "'"
	}
	for _, match := range switchedOn().FindAllStringSubmatch(text, -1) {
		s.isolation.AfterEach |= restoredBy[match[1]]
	}
	for _, list := range setUpSetting().FindAllStringSubmatch(text, -1) {
		for _, match := range textLiteral().FindAllStringSubmatch(list[1], -1) {
			from := &ir.File{Path: path.Join(root, "package.json")}
			found := p.FindNamespace(from, "./"+withoutExtension(match[1]))
			if found != nil && !found.Is(ir.Implicit) && !slices.Contains(s.setUpFiles, found.File) {
				s.setUpFiles = append(s.setUpFiles, found.File)
			}
		}
	}
	return s
}
