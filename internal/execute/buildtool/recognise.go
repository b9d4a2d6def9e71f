package buildtool

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Runners lists the names that Options.Runner takes.
func Runners() []string {
	return []string{"maven", "gradle", "go", "pytest", "jest", "vitest", "cargo"}
}

// programs maps the names of programs to their tools.
var programs = map[string]string{"mvn": "maven", "mvnw": "maven", "mvnd": "maven", "gradle": "gradle", "gradlew": "gradle", "go": "go",
	"pytest": "pytest", "py.test": "pytest", "jest": "jest", "vitest": "vitest", "cargo": "cargo"}

// launcher matches the words that start one program on this machine, and do nothing after it.
var launcher = regexp.MustCompile(`^(?:env(?: \w+=\S*)*|time|nice(?: -n \d+)?|xvfb-run(?: -a| --auto-servernum)?|(?:ba)?sh|` +
	`(?:npx|bunx)(?: --?(?:y|yes|no|no-install))*|(?:yarn|pnpm)(?: run| exec)?|node(?: --\S+)*|cross-env(?: \w+=\S*)*|` +
	`(?:uv|poetry|pipenv|pdm|hatch) run(?: --\S+)*|(?:python|pypy|py)[\d.]*(?: -[A-Za-z]+| -[WX] \S+)* -m|coverage run(?: --\S+| -[pa])* -m)(?: |$)`)

var publishingWord = regexp.MustCompile(`(?:^|[\s/:_-])(?:deploy|publish)(?:$|\s|\.\w+$)`)

func programName(word string) string {
	name := filepath.Base(word)
	if extension := filepath.Ext(name); among(".exe .cmd .bat .js .mjs .cjs")(strings.ToLower(extension)) {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// findTool returns the tool that some words start, and the index of its program.
func findTool(words []string) (tool string, index int) {
	if i := slices.IndexFunc(words, func(word string) bool { return !strings.Contains(word, "=") && programs[programName(word)] != "" }); i >= 0 && onlyLaunch(words[:i]) {
		return programs[programName(words[i])], i
	}
	return "", 0
}

func onlyLaunch(words []string) bool {
	var plain []string
	for _, word := range words {
		if !strings.Contains(word, "=") {
			word = programName(word)
		}
		plain = append(plain, strings.Join(strings.Fields(word), "_"))
	}
	for line := strings.Join(plain, " "); line != ""; {
		start := launcher.FindString(line)
		if start == "" {
			return false
		}
		line = line[len(start):]
	}
	return true
}

// Recognise picks the tool of a command. Its errors are the user's to mend.
func Recognise(o Options) (*Command, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if len(o.Command) == 0 || o.Command[0] == "" {
		return nil, errors.New("there is no command to run")
	}
	name, index := findTool(o.Command)
	c := command{Options: o, dir: dir}
	c.program, c.args = o.Command[:index+1], o.Command[index+1:]
	if tool, program, args := packageScript(o.Command); tool != "" {
		name, c.program, c.args = tool, program, args
	}
	if o.Runner != "" && o.Runner != name {
		// The wrapper's own words end at "--", or else with its name.
		index = max(0, slices.Index(o.Command, "--"))
		if index == 0 && len(o.Command) > 1 && among("sh bash")(programName(o.Command[0])) {
			index = 1
		}
		name, c.program, c.args, c.wrapped = o.Runner, o.Command[:index+1], o.Command[index+1:], true
	}
	if found := c.open(name); found != nil {
		return found, nil
	}
	if len(o.Reports) == 0 {
		return nil, fmt.Errorf("cannot tell where %q writes its test reports: name them with --report, or give --runner if it passes its arguments on to one of %s",
			strings.Join(o.Command, " "), strings.Join(Runners(), ", "))
	}
	return &Command{other{c}, "command", parseArguments(o.Command, among("")).operand(publishingWord.MatchString)}, nil
}

// open returns nil for a command that runs no tests in a way that we know.
func (c command) open(name string) *Command {
	switch name {
	case "maven":
		m := newMaven(c)
		return &Command{m, name, m.publishes}
	case "gradle":
		g := newGradle(c)
		return &Command{g, name, g.publishes}
	case "pytest":
		return &Command{Tool: &pytest{command: c}, Name: name}
	case "jest":
		return &Command{Tool: newJest(c), Name: name}
	case "vitest":
		return &Command{Tool: newVitest(c), Name: name}
	case "cargo":
		if tool := newCargo(c); tool != nil {
			return &Command{Tool: tool, Name: name}
		}
	case "go":
		if g := newGoTest(c); g != nil {
			return &Command{Tool: g, Name: name}
		}
	}
	return nil
}
