package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"neuroflake/internal/base/textfile"
)

const (
	fileName     = ".neuroflake.yaml"
	maxFileBytes = 1 << 20
	schema       = "1"
)

// isSensitive recognises the settings that load code, write files or hold a secret. A file that
// was merely found may have come with a stranger's repository, so only a named one may set them.
func isSensitive(name string) bool {
	return slices.Contains([]string{"onnxruntime", "python", "cache-dir", "pull", "from", "command", "listen",
		"output", "report", "predictions", "labels", "write", "write-baseline", "token", "token-file", "history"}, name)
}

// file is a settings file that was checked against the commands.
type file struct {
	path  string
	named bool
	// settings is keyed by the command's path and the flag, as in "quarantine check format".
	settings map[string]*setting
}

// load reads the named file, or else the nearest one. It returns nil if there is none.
func load(path string, root *cobra.Command) (*file, error) {
	named := path != ""
	if !named {
		if path = Nearest(); path == "" {
			return nil, nil
		}
	}
	text, err := textfile.ReadStrict(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	return parse(path, named, text, root)
}

// Nearest returns the settings file that applies by default, or "". It looks in the working folder and above it, up to the top of the checkout.
func Nearest() string {
	absolute, err := os.Getwd()
	if err != nil {
		return ""
	}
	for dir := "."; ; dir, absolute = filepath.Join(dir, ".."), filepath.Dir(absolute) {
		for _, name := range []string{fileName, ".neuroflake.yml"} {
			if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
				return filepath.Join(dir, name)
			}
		}
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil || absolute == filepath.Dir(absolute) {
			return ""
		}
	}
}

func parse(path string, named bool, text []byte, root *cobra.Command) (*file, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, fmt.Errorf("%s: %w", path, textfile.DiagnoseYAML(text, err))
	}
	f := &file{path: path, named: named, settings: map[string]*setting{}}
	if len(document.Content) == 0 || isNull(document.Content[0]) {
		return f, nil
	}
	top := document.Content[0]
	if top.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("%s: expected lines of the form `name: value`", f.origin(top))
	}
	for pair := range slices.Chunk(top.Content, 2) {
		if pair[0].Value == "schema" && pair[1].Value != schema {
			return nil, fmt.Errorf("%s: has schema %s, and this release reads %s: upgrade neuroflake", f.origin(pair[0]), pair[1].Value, schema)
		}
	}
	return f, f.readSection(top, root, "")
}

func (f *file) origin(node *yaml.Node) string { return fmt.Sprintf("%s:%d", f.path, node.Line) }

func (f *file) readSection(section *yaml.Node, cmd *cobra.Command, prefix string) error {
	for pair := range slices.Chunk(section.Content, 2) {
		key, value := pair[0], resolve(pair[1])
		name := strings.ReplaceAll(key.Value, "_", "-")
		sub := subcommand(cmd, name)
		var err error
		switch {
		case prefix == "" && name == "schema", sub != nil && isNull(value):
		case sub != nil && value.Kind == yaml.MappingNode:
			err = f.readSection(value, sub, prefix+name+" ")
		case name == configFlag || name == "version" || !hasFlag(cmd, name):
			err = fmt.Errorf("%s: `%s` has no setting %q", f.origin(key), cmd.CommandPath(), key.Value)
		case isSensitive(name) && !f.named:
			err = fmt.Errorf("%s: set %s by a flag or a variable, or trust this file with --config", f.origin(key), name)
		default:
			err = f.readSetting(prefix+name, key, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *file) readSetting(name string, key, value *yaml.Node) error {
	found := &setting{origin: f.origin(key)}
	if earlier := f.settings[name]; earlier != nil {
		return fmt.Errorf("%s: %s is already set at %s", found.origin, key.Value, earlier.origin)
	}
	items := []*yaml.Node{value}
	if value.Kind == yaml.SequenceNode {
		items = value.Content
	}
	for _, item := range items {
		if item = resolve(item); item.Kind != yaml.ScalarNode {
			return fmt.Errorf("%s: %s takes a value or a list of values", found.origin, key.Value)
		}
		if !isNull(item) {
			found.values = append(found.values, item.Value)
		}
	}
	f.settings[name] = found
	return nil
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func subcommand(cmd *cobra.Command, name string) *cobra.Command {
	for _, sub := range cmd.Commands() {
		if sub.Name() == name {
			return sub
		}
	}
	return nil
}

// hasFlag reports whether cmd, or a command under it, takes the flag. An alias would slip past isSensitive.
func hasFlag(cmd *cobra.Command, name string) bool {
	flag := cmd.Flag(name)
	return flag != nil && flag.Name == name || slices.ContainsFunc(cmd.Commands(), func(sub *cobra.Command) bool { return hasFlag(sub, name) })
}

// lookup returns the setting of the most specific section that has one.
func (f *file) lookup(path []string, flag *pflag.Flag) *setting {
	for depth := len(path); depth >= 0; depth-- {
		if found := f.settings[strings.Join(append(path[:depth:depth], flag.Name), " ")]; found != nil {
			adapted := &setting{origin: found.origin}
			for _, value := range found.values {
				adapted.values = append(adapted.values, f.adapt(value, flag))
			}
			return adapted
		}
	}
	return nil
}

// adapt turns a value of the file into what the command line would say.
func (f *file) adapt(value string, flag *pflag.Flag) string {
	_, isFile := flag.Annotations[cobra.BashCompFilenameExt]
	_, isDir := flag.Annotations[cobra.BashCompSubdirsInDir]
	word, isBool := strings.ToLower(value), flag.Value.Type() == "bool"
	switch {
	case (isFile || isDir) && value != "" && !filepath.IsAbs(value):
		return filepath.Join(filepath.Dir(f.path), value)
	case isBool && (word == "yes" || word == "on"):
		return "true"
	case isBool && (word == "no" || word == "off"):
		return "false"
	}
	return value
}
