package starter

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/execute/buildtool"
	"neuroflake/internal/execute/runner"
)

// Build is a project whose tests one command runs.
type Build struct {
	Tool string `json:"tool"`
	// Folder starts at the top of the checkout.
	Folder  string `json:"folder"`
	Command string `json:"command"`
	// Prepare are the shell lines that install its dependencies.
	Prepare []string `json:"prepare"`
	// Java is the version of the JDK, for Maven and Gradle.
	Java int `json:"-"`
}

// Name is fit for a job's id.
func (b Build) Name() string {
	return strings.Trim(notInName.ReplaceAllString(b.Tool+"-"+b.Folder, "-"), "-")
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9]+`)

// folder is an absolute path.
type folder string

func (f folder) has(names ...string) bool { return runner.Exists(string(f), names...) }

// read returns the text of those files that can be read.
func (f folder) read(names ...string) (text string) {
	const maxBytes = 16 << 20
	for _, name := range names {
		content, _ := textfile.Read(filepath.Join(string(f), name), maxBytes)
		text += string(content)
	}
	return text
}

// maxDepth is a judgement, which finds backend/ and services/cart/ but few samples.
const maxDepth = 2

var notSearched = []string{"node_modules", "vendor", "third_party", "testdata", "fixtures", "examples", "samples", "docs", "target", "build", "tools", "venv", "src"}

// findBuilds leaves out a project that lies within another of its language, which builds it or has it as a sample. Go modules stand alone.
func (d *Draft) findBuilds(root, within string, enclosing []int) {
	dir := folder(filepath.Join(root, within))
	if dir.has("package.json") && !json.Valid([]byte(dir.read("package.json"))) {
		d.Steps = append(d.Steps, "Mend "+path.Join(within, "package.json")+", which was passed over because it is not valid JSON.")
	}
	for key, find := range []func(folder) *Build{jvmBuild, goBuild, pythonBuild, scriptBuild, cargoBuild} {
		if build := find(dir); build != nil && (build.Tool == "go" || !slices.Contains(enclosing, key)) {
			build.Folder, build.Prepare = within, append([]string{}, build.Prepare...)
			d.Builds, enclosing = append(d.Builds, *build), append(slices.Clip(enclosing), key)
		}
	}
	if within != "." && strings.Count(within, "/")+1 >= maxDepth {
		return
	}
	entries, _ := os.ReadDir(string(dir)) // What cannot be listed has no project that we can use.
	for _, entry := range entries {
		if entry.IsDir() && entry.Name()[0] != '.' && !slices.Contains(notSearched, entry.Name()) && !dir.has(filepath.Join(entry.Name(), ".git")) {
			d.findBuilds(root, path.Join(within, entry.Name()), enclosing)
		}
	}
}

var javaVersion = regexp.MustCompile(`(?:<(?:maven\.compiler\.(?:release|target)|java\.version|release|target)>|JavaLanguageVersion\.of\(|jvmToolchain\(|JavaVersion\.VERSION_)(?:1[._])?(\d+)`)

func jvmBuild(dir folder) *Build {
	// Today's plugins, and Gradle itself, need at least this.
	java := 17
	for _, match := range javaVersion.FindAllStringSubmatch(dir.read("pom.xml", "build.gradle", "build.gradle.kts"), -1) {
		version, _ := strconv.Atoi(match[1])
		java = max(java, version)
	}
	program := func(wrapper, installed string) string {
		if info, err := os.Stat(filepath.Join(string(dir), wrapper)); err != nil {
			return installed
		} else if info.Mode()&0o111 == 0 {
			return "sh ./" + wrapper
		}
		return "./" + wrapper
	}
	switch {
	case dir.has("pom.xml"):
		return &Build{Tool: "maven", Command: program("mvnw", "mvn") + " -B verify", Java: java}
	case dir.has("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"):
		return &Build{Tool: "gradle", Command: program("gradlew", "gradle") + " check", Java: java}
	}
	return nil
}

func goBuild(dir folder) *Build {
	if !dir.has("go.mod") {
		return nil
	}
	return &Build{Tool: "go", Command: "go test ./..."}
}

func cargoBuild(dir folder) *Build {
	if !dir.has("Cargo.toml") {
		return nil
	}
	return &Build{Tool: "cargo", Command: "cargo test --workspace"}
}

var testExtra = regexp.MustCompile(`(?s)\[project\.optional-dependencies\](?:[^\n]|\n[^\[])*?\n(tests?|testing|dev) *=`)

func pythonBuild(dir folder) *Build {
	requirements, _ := filepath.Glob(filepath.Join(string(dir), "*requirements*.txt")) // A folder whose name is no pattern has none.
	var install []string
	for i, file := range requirements {
		if requirements[i] = filepath.Base(file); !strings.Contains(requirements[i], "doc") && !strings.Contains(requirements[i], " ") {
			install = append(install, "-r", requirements[i])
		}
	}
	if !dir.has("pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py") &&
		!strings.Contains(dir.read(append(requirements, "pyproject.toml", "setup.cfg", "setup.py", "tox.ini")...), "pytest") {
		return nil
	}
	switch manifest := dir.read("pyproject.toml"); {
	case dir.has("uv.lock"):
		return &Build{Tool: "pytest", Prepare: []string{"pip install uv", "uv sync --all-extras"}, Command: "uv run pytest"}
	case dir.has("poetry.lock"):
		return &Build{Tool: "pytest", Prepare: []string{"pip install poetry", "poetry install"}, Command: "poetry run pytest"}
	case testExtra.MatchString(manifest):
		install = append(install, "-e", "'.["+testExtra.FindStringSubmatch(manifest)[1]+"]'")
	case dir.has("setup.py") || strings.Contains(manifest, "[project]"):
		install = append(install, "-e", ".")
	}
	return &Build{Tool: "pytest", Prepare: []string{strings.Join(append([]string{"pip install pytest"}, install...), " ")}, Command: "python -m pytest"}
}

func scriptBuild(dir folder) *Build {
	var manifest struct {
		Scripts                       map[string]string
		Dependencies, DevDependencies map[string]any
	}
	_ = json.Unmarshal([]byte(dir.read("package.json")), &manifest) // A broken manifest names no tool.
	manager, start, prepare := "npm", "npx", []string{"npm install"}
	switch {
	case dir.has("pnpm-lock.yaml"):
		manager, start, prepare = "pnpm", "pnpm exec", []string{"corepack enable", "pnpm install --frozen-lockfile"}
	case dir.has("yarn.lock"):
		manager, start, prepare = "yarn", "yarn", []string{"corepack enable", "yarn install"}
	case dir.has("package-lock.json"):
		prepare = []string{"npm ci"}
	}
	if tool := buildtool.ScriptTool(manifest.Scripts["test"]); tool != "" {
		return &Build{Tool: tool, Prepare: prepare, Command: manager + " test"}
	}
	for _, tool := range []string{"vitest", "jest"} {
		if manifest.DevDependencies[tool] != nil || manifest.Dependencies[tool] != nil {
			return &Build{Tool: tool, Prepare: prepare, Command: start + " " + tool}
		}
	}
	return nil
}
