// Package starter works out a checkout's builds and its CI system, and drafts the settings and a job for them.
package starter

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"text/template"

	"neuroflake/internal/base/plaintext"
)

//go:embed templates
var templates embed.FS

// Systems lists the kinds of job. "script" is for any CI system that can run one.
func Systems() []string { return []string{"github", "gitlab", "script"} }

// Options say which checkout to draft for.
type Options struct {
	// Root is its absolute folder.
	Root string
	// System is one of Systems, or empty to detect it from the files, and else from the Remote's URL.
	System, Remote string
	// Branch is the main one.
	Branch string
	// Source is the folder of neuroflake's source in the checkout or, for GitHub, OWNER/REPO@REF.
	Source string
}

// Draft is what to write, and what is left to the user.
type Draft struct {
	Builds []Build  `json:"builds"`
	System string   `json:"ci"`
	Files  []File   `json:"files"`
	Steps  []string `json:"next_steps"`
}

// File is a file under the top of the checkout.
type File struct {
	Path string `json:"path"`
	Text string `json:"text"`
	// Kept says that a file was there already, and stays as it was.
	Kept bool `json:"kept"`
}

var otherSystems = []string{"Jenkinsfile", ".circleci", "azure-pipelines.yml", ".buildkite", "bitbucket-pipelines.yml", ".travis.yml", ".drone.yml", ".woodpecker.yml", ".teamcity"}

func (o Options) detectSystem() string {
	switch root := folder(o.Root); {
	case o.System != "":
		return o.System
	case root.has(".gitlab-ci.yml") && (!root.has(".github/workflows") || strings.Contains(o.Remote, "gitlab")):
		return "gitlab"
	case root.has(".github/workflows"):
		return "github"
	case root.has(otherSystems...):
		return "script"
	case strings.Contains(o.Remote, "gitlab"):
		return "gitlab"
	case strings.Contains(o.Remote, "github") || root.has(".github"):
		return "github"
	}
	return "script"
}

var action = regexp.MustCompile(`^[\w.-]+/[\w./-]+@[\w./-]+$`)

// NewDraft writes nothing. Its errors are the user's to mend.
func NewDraft(o Options) (*Draft, error) {
	root := folder(o.Root)
	d := &Draft{System: o.detectSystem(), Steps: []string{}}
	d.findBuilds(o.Root, ".", nil)
	data := map[string]any{"Builds": d.Builds, "Branch": o.Branch, "Action": o.Source, "Source": ""}
	switch isAction := action.MatchString(o.Source); {
	case len(d.Builds) == 0:
		return nil, errors.New(strings.Join(append(d.Steps, "found no Maven, Gradle, Go, pytest, Jest, Vitest or Cargo project; for any other, use `neuroflake run --report PATTERN -- COMMAND`"), "\n"))
	case isAction && d.System != "github":
		return nil, fmt.Errorf("only GitHub can use the action %s; give --source a folder of the checkout", o.Source)
	case !isAction && !filepath.IsLocal(o.Source):
		return nil, fmt.Errorf("the source %q is neither a folder within the checkout nor OWNER/REPO@REF", o.Source)
	case !isAction:
		source := path.Clean(filepath.ToSlash(o.Source))
		if data["Source"], data["Action"] = source, "./"+source; !root.has(path.Join(source, "action.yml")) {
			d.Steps = append(d.Steps, fmt.Sprintf("Put neuroflake's source in %s, as a submodule or a copy: the job builds it from there.", source))
		}
	}
	settings, job := ".neuroflake.yaml", map[string]string{"github": ".github/workflows/neuroflake.yml", "gitlab": ".gitlab-ci.yml", "script": "ci/neuroflake.sh"}[d.System]
	if root.has(".neuroflake.yml") && !root.has(settings) {
		settings = ".neuroflake.yml"
	}
	if d.System == "script" {
		d.Steps = append(d.Steps, "Have your CI system run `sh "+job+"` where Go, a C compiler and your build's own tools are installed, and keep .neuroflake/ between runs.")
	} else if own := root.read(job); d.System == "gitlab" && own != "" && !strings.Contains(own, "\nbuild-neuroflake:") {
		if job = ".gitlab/neuroflake.yml"; !strings.Contains(own, job) {
			d.Steps = append(d.Steps, "Add `include: [{local: "+job+"}]` to .gitlab-ci.yml.")
		}
	}
	d.Steps = append(d.Steps, "Commit the files. The new job replaces the one that runs your tests today.")
	return d, errors.Join(d.add(settings, "settings", data), d.add(job, d.System, data))
}

func (d *Draft) add(file, name string, data any) error {
	// GitHub's expressions have the usual delimiters.
	t, err := template.New(name+".tmpl").Delims("<<", ">>").Funcs(template.FuncMap{"yaml": yamlText, "shell": plaintext.Command, "join": path.Join}).ParseFS(templates, "templates/"+name+".tmpl")
	if err != nil {
		return err
	}
	var text bytes.Buffer
	err = t.Execute(&text, data)
	d.Files = append(d.Files, File{Path: file, Text: text.String()})
	return err
}

var plainScalar = regexp.MustCompile(`^(?:[A-Za-z]|\./)[\w ./@'\[\]-]*$`)

func yamlText(text string) string {
	if plainScalar.MatchString(text) && (strings.ContainsAny(text, " /") || text == "main" || text == "master") {
		return text
	}
	return strconv.Quote(text)
}
