package datasets

import (
	_ "embed"
	"errors"
	"strings"

	"neuroflake/internal/base/csvfile"
)

//go:embed families.txt
var familyTable string

// families groups forks, renames and split repositories. Additions only ever
// merge families, so they cannot put a known relative on both sides of a split.
type families struct {
	bySet  map[[2]string]string // By set and project, for a name that means different projects.
	byName map[string]string
	merged map[string]string // From a family to the one that absorbed it.
}

func builtInFamilies() *families {
	f := &families{map[[2]string]string{}, map[string]string{}, map[string]string{}}
	for line := range strings.Lines(familyTable) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0] == "#" {
			continue
		}
		f.byName[slug(words[0])] = words[0]
		for _, member := range words[1:] {
			if set, project, qualified := strings.Cut(member, ":"); qualified {
				f.bySet[[2]string{set, project}] = words[0]
			} else {
				f.byName[member] = words[0]
			}
		}
	}
	return f
}

func (f *families) addFile(path string) error {
	columns := []csvfile.Column{{Name: "project", Required: true}, {Name: "family", Required: true}, {Name: "dataset"}}
	return eachRecord(path, columns, func(record csvfile.Record) error {
		if record.Get("project") == "" || record.Get("family") == "" {
			return errors.New("a row needs both a project and a family")
		}
		f.add(Kind(record.Get("dataset")), record.Get("project"), record.Get("family"))
		return nil
	})
}

func (f *families) add(set Kind, project, family string) {
	if from, to := f.of(set, project), f.of("", family); from != to {
		f.merged[from] = to
	}
}

func (f *families) of(set Kind, project string) string {
	family := f.lookUp(set, project)
	root := family
	for f.merged[root] != "" {
		root = f.merged[root]
	}
	for family != root { // Shorten the chain, so that a long table stays linear.
		family, f.merged[family] = f.merged[family], root
	}
	return root
}

func (f *families) lookUp(set Kind, project string) string {
	if set == Checkouts {
		set = IDoFT // Checkouts are named as in IDoFT's list.
	}
	if family, ok := f.bySet[[2]string{string(set), slug(project)}]; ok {
		return family
	}
	// An address or owner/name is known by its last two parts, or else by its last.
	parts := strings.Split(strings.TrimSuffix(strings.TrimRight(project, "/"), ".git"), "/")
	name := parts[len(parts)-1]
	_, withoutOwner, _ := strings.Cut(name, "_")
	for _, spelling := range []string{project, strings.Join(parts[max(0, len(parts)-2):], "/"), name, withoutOwner} {
		if family, ok := f.byName[slug(spelling)]; ok {
			return family
		}
	}
	if name == "" {
		return project
	}
	return slug(name)
}

func (f *families) assign(set *Set) {
	known := map[string]string{}
	for i := range set.Rows {
		row := &set.Rows[i]
		if known[row.Project] == "" {
			known[row.Project] = f.of(set.Kind, row.Project)
		}
		row.Family = known[row.Project]
	}
	for i := range set.Checkouts {
		set.Checkouts[i].Family = f.of(set.Kind, set.Checkouts[i].Project)
	}
}
