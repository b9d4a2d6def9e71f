package buildtool

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"neuroflake/internal/base/textfile"
)

const maxManifestBytes = 16 << 20

// packageScript recognises `npm test` and its like, if the script ends by starting Jest or Vitest: only then do further arguments reach the tool.
func packageScript(words []string) (tool string, program, args []string) {
	at := slices.IndexFunc(words, func(word string) bool { return among("npm yarn pnpm")(programName(word)) })
	if at < 0 || !onlyLaunch(words[:at]) {
		return "", nil, nil
	}
	isNpm, name := programName(words[at]) == "npm", at+1
	for name < len(words) && among("run run-script -s --silent")(words[name]) {
		name++
	}
	if name == len(words) {
		return "", nil, nil
	}
	program, args = slices.Clone(words[:name+1]), words[name+1:]
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	} else if len(args) > 0 && isNpm {
		// These are npm's own, such as --workspaces.
		return "", nil, nil
	}
	if isNpm {
		program = append(program, "--")
	}
	var manifest struct{ Scripts map[string]string }
	text, _ := textfile.Read("package.json", maxManifestBytes)
	_ = json.Unmarshal(text, &manifest) // Without its script, the command is not recognised.
	return ScriptTool(manifest.Scripts[words[name]]), program, args
}

// ScriptTool returns "jest" or "vitest" if a package's script ends by starting that, and nothing before runs tests.
func ScriptTool(script string) string {
	steps := strings.Split(script, "&&")
	earlier, last := strings.Join(steps[:len(steps)-1], " "), steps[len(steps)-1]
	if strings.ContainsAny(last, "|;&<>") || strings.Contains(earlier, "cd ") || strings.Contains(earlier, "jest") || strings.Contains(earlier, "vitest") {
		return ""
	}
	words, _ := shellquote.Split(last) // What cannot be split starts no tool.
	if tool, _ := findTool(append([]string{"env"}, words...)); tool == "jest" || tool == "vitest" {
		return tool
	}
	return ""
}
