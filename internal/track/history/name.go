package history

import (
	"path"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/track/testreport"
)

// Spellings returns what a person's name for a test may be as an id, with its case if it has one, the
// likeliest first. A pytest node id has several, since its file may be named from above pytest's root folder.
func Spellings(name string) []string {
	file, node, _ := strings.Cut(name, "::")
	module, isPython := strings.CutSuffix(path.Clean(strings.ReplaceAll(file, `\`, "/")), ".py")
	if !isPython || core.IsID(file) {
		return []string{name}
	}
	// Parameters may hold anything.
	names, _, _ := strings.Cut(node, "[")
	scopes := strings.Split(names, "::")
	classes, function := scopes[:len(scopes)-1], scopes[len(scopes)-1]+node[len(names):]
	var spellings []string
	for folders := strings.Split(module, "/"); len(folders) > 0; folders = folders[1:] {
		spellings = append(spellings, core.JoinID(strings.Join(slices.Concat(folders, classes), "."), function))
	}
	return spellings
}

// Respell returns a name in the spelling of the known ids. The name of a class or a file
// that is no test's stands for its set-up.
func Respell(name string, ids []string) string {
	spellings := Spellings(name)
	for _, spelling := range spellings {
		if id, _ := testreport.SplitID(spelling); slices.Contains(ids, id) {
			return spelling
		}
	}
	namesSetup := !core.IsID(spellings[0]) && !slices.ContainsFunc(ids, core.IDMatcher(name)) &&
		slices.ContainsFunc(ids, core.IDMatcher(core.SetupID(name)))
	if namesSetup {
		return core.SetupID(name)
	}
	return spellings[0]
}

// NameMatcher recognises the ids that a name may stand for. A title may hold what looks like a case.
func NameMatcher(name string) func(id string) bool {
	spellings := Spellings(name)
	withoutCase, _ := testreport.SplitID(spellings[0])
	fitsWhole, fitsWithoutCase, fitsSetup := core.IDMatcher(spellings[0]), core.IDMatcher(withoutCase), core.IDMatcher(core.SetupID(name))
	for i := range spellings {
		spellings[i], _ = testreport.SplitID(spellings[i])
	}
	return func(id string) bool {
		return fitsWhole(id) || fitsWithoutCase(id) || slices.Contains(spellings, id) || core.IsSetupID(id) && fitsSetup(id)
	}
}
