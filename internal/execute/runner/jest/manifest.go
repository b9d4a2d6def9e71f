package jest

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"neuroflake/internal/base/textfile"
)

const maxManifestBytes = 16 << 20

// manifest is a package.json.
type manifest struct {
	Version                                string
	Scripts, Dependencies, DevDependencies map[string]any
}

func readManifest(dir string) (m manifest) {
	text, _ := textfile.Read(filepath.Join(dir, "package.json"), maxManifestBytes)
	_ = json.Unmarshal(text, &m) // The tool itself complains best about a broken manifest.
	return m
}

func (m manifest) majorVersion() int {
	major, _, _ := strings.Cut(m.Version, ".")
	number, _ := strconv.Atoi(major) // An unknown version is taken for an old one.
	return number
}

// launch is what a package's test script sets up around the tool, without which its tests may not even load.
type launch struct{ env, nodeFlags, flags []string }

var (
	commandSeparator = regexp.MustCompile(`&&|\|\||;`)
	assignment       = regexp.MustCompile(`^[A-Za-z_]\w*=[^$]*$`)
	settingFlag      = regexp.MustCompile(`^(?:-c|--(?:config|env|environment|root|rootDir|dir|testTimeout|globals))(=.*)?$`)
)

// launchOf reads the first command of the test script that starts a tool. It takes only variables,
// Node.js's own flags and the flags that choose settings: the others pick tests or reports.
func (m manifest) launchOf(tool string) (l launch) {
	for _, command := range commandSeparator.Split(fmt.Sprint(m.Scripts["test"]), -1) {
		words, _ := shellquote.Split(command) // What cannot be split starts no tool.
		at := slices.IndexFunc(words, func(word string) bool { return strings.TrimSuffix(filepath.Base(word), filepath.Ext(word)) == tool })
		if at < 0 {
			continue
		}
		for _, word := range words[:at] {
			if assignment.MatchString(word) {
				l.env = append(l.env, word)
			} else if strings.HasPrefix(word, "--e") && slices.Contains(words[:at], "node") {
				l.nodeFlags = append(l.nodeFlags, word) // Such as --experimental-vm-modules and --expose-gc.
			}
		}
		for i := at + 1; i < len(words); i++ {
			if match := settingFlag.FindStringSubmatch(words[i]); match != nil {
				l.flags = append(l.flags, words[i])
				if match[1] == "" && words[i] != "--globals" && i+1 < len(words) {
					l.flags = append(l.flags, words[i+1])
				}
			}
		}
		break
	}
	return l
}

// withoutFlags drops some flags, in either spelling and with their values. Those in switches have none.
func withoutFlags(args, valued, switches []string) (kept []string) {
	plain := strings.NewReplacer("-", "")
	among := func(names []string, flag string) bool {
		name := strings.ToLower(plain.Replace(strings.TrimPrefix(flag, "--no-")))
		return strings.HasPrefix(flag, "-") && slices.ContainsFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
	}
	for i := 0; i < len(args); i++ {
		flag, _, hasValue := strings.Cut(args[i], "=")
		switch {
		case among(valued, flag):
			if !hasValue && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") {
				i++
			}
		case !among(switches, flag):
			kept = append(kept, args[i])
		}
	}
	return kept
}
