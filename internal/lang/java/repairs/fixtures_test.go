package repairs

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"neuroflake/internal/core"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/java/javaedit"
)

// A fixture is testdata/REPAIR/CASE.txt: a lang.Flake in JSON, and then files, each under a line "-- PATH --".
// The last, "want", is the plan, which UPDATE=1 rewrites. A comment at the end of a line of source may hold the
// words root, origin and fails, and fills in that place of the flake; fails gives a frame to the test that it is in,
// and elsewhere to every test. Beside the flake's fields, "Libraries" names jars. Without a pom.xml the Java is 8.
type fixture struct {
	path, input, want string
	files             map[string]string
	flake             lang.Flake
	sources           lang.Sources
}

var (
	fileHeader = regexp.MustCompile(`(?m)^-- (\S+) --\n`)
	marks      = regexp.MustCompile(` //((?: (?:root|origin|fails))+)$`)
)

func fixtures(t *testing.T) []*fixture {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*/*.txt")
	var found []*fixture
	for _, file := range paths {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		f, err := parseFixture(filepath.ToSlash(file), string(text))
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		found = append(found, f)
	}
	return found
}

func parseFixture(file, text string) (*fixture, error) {
	f := &fixture{path: file, files: map[string]string{"pom.xml": "<source>8</source>"}}
	f.input, f.want, _ = strings.Cut(text, "-- want --\n")
	parts := fileHeader.Split(f.input, -1)
	header := struct {
		*lang.Flake
		Libraries *[]string
	}{&f.flake, &f.sources.Libraries}
	decoder := json.NewDecoder(strings.NewReader(parts[0]))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&header); err != nil {
		return nil, err
	}
	var failing []lang.Place
	for i, name := range fileHeader.FindAllStringSubmatch(f.input, -1) {
		failing = append(failing, f.addFile(name[1], parts[i+1])...)
	}
	f.sources.Files = slices.Sorted(maps.Keys(f.files))
	f.sources.Read = func(path string) ([]byte, error) {
		if content, exists := f.files[path]; exists {
			return []byte(content), nil
		}
		return nil, fs.ErrNotExist
	}
	f.addFrames(failing)
	return f, nil
}

func (f *fixture) addFile(name, content string) (failing []lang.Place) {
	lines := strings.Split(content, "\n")
	for i, line := range lines {
		if match := marks.FindStringSubmatch(line); match != nil {
			lines[i] = strings.TrimSuffix(line, match[0])
			for _, word := range strings.Fields(match[1]) {
				switch place := (lang.Place{File: name, Line: i + 1}); word {
				case "root":
					f.flake.Root = place
				case "origin":
					f.flake.Origin = place
				default:
					failing = append(failing, place)
				}
			}
		}
	}
	f.files[name] = strings.Join(lines, "\n")
	return failing
}

func (f *fixture) addFrames(failing []lang.Place) {
	project := javaedit.Open(&f.sources)
	for _, place := range failing {
		method := project.File(place.File).MethodAt(place.Line)
		frame := lang.Frame{Function: method.Class().QualifiedName() + "." + method.Name(), File: path.Base(place.File), Line: place.Line}
		for i := range f.flake.Tests {
			switch test := &f.flake.Tests[i]; {
			case !method.IsTest():
				test.Frames = slices.Insert(test.Frames, 0, frame)
			case project.Test(test.ID) == method:
				test.Frames = append(test.Frames, frame)
			}
		}
	}
}

// patched returns the fixture's files after some patches, each of which applies to the result of the last.
func (f *fixture) patched(t *testing.T, patches ...[]core.Edit) map[string]string {
	t.Helper()
	files := maps.Clone(f.files)
	for _, edits := range patches {
		for name, content := range files {
			edited, err := core.ApplyEdits(name, []byte(content), edits)
			if err != nil {
				t.Fatal(err)
			}
			files[name] = string(edited)
		}
	}
	return files
}

func (f *fixture) describe(t *testing.T, plan lang.Plan) string {
	t.Helper()
	var text strings.Builder
	for _, candidate := range plan.Candidates {
		where := map[bool]string{true: " (production)"}[candidate.Production]
		fmt.Fprintf(&text, "%s%s: %s\n", candidate.Repair, where, candidate.Description)
		patched := f.patched(t, candidate.Edits)
		for _, name := range f.sources.Files {
			diff, err := udiff.ToUnified(name, name, f.files[name], udiff.Lines(f.files[name], patched[name]), 1)
			if err != nil {
				t.Fatal(err)
			}
			text.WriteString(strings.TrimPrefix(diff, "--- "+name+"\n"))
		}
	}
	whose := map[bool]string{false: "test", true: "application"}[plan.Advice.ApplicationBug]
	fmt.Fprintf(&text, "advice (%s): %s\n", whose, plan.Advice.Change)
	return text.String()
}

func TestFixtures(t *testing.T) {
	t.Parallel()
	offered := map[string]bool{}
	for _, f := range fixtures(t) {
		plan := Repairer{}.Plan(&f.sources, &f.flake)
		for _, candidate := range plan.Candidates {
			offered[path.Join("testdata", candidate.Repair)] = offered[path.Join("testdata", candidate.Repair)] || path.Base(path.Dir(f.path)) == candidate.Repair
		}
		switch got := f.describe(t, plan); {
		case got == f.want:
		case os.Getenv("UPDATE") != "":
			if err := os.WriteFile(f.path, []byte(f.input+"-- want --\n"+got), 0o644); err != nil {
				t.Fatal(err)
			}
		default:
			t.Errorf("%s:\n%s", f.path, udiff.Unified("want", "got", f.want, got))
		}
	}
	for _, r := range all {
		if folder := path.Join("testdata", r.name); !offered[folder] {
			t.Errorf("no fixture in %s gets a patch from its repair", folder)
		}
	}
}
