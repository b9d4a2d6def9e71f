package triage

import (
	"slices"
	"strings"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/testreport"
)

// unresolvedDependency matches how Maven, Gradle, Go, npm, Yarn, pip and Cargo say that they cannot get a dependency.
var unresolvedDependency = lazy.Regexp(`(?m)^(?:\[(?:ERROR|FATAL)\] .*(?:Could not (?:resolve dependencies|collect dependencies|find artifact|transfer artifact)|could not be resolved|Non-resolvable )|` +
	`\s*> Could not (?:resolve all \w+ for configuration|resolve \S+:\S+)|Plugin \[id: .* was not found|` +
	`go: .*(?:unknown revision|module lookup disabled|reading \S+: 4\d\d|dial tcp)|` +
	`npm (?:ERR!|error) (?:code (?:E404|ETARGET|ERESOLVE)|404 |notarget )|error Couldn't find (?:package|any versions for) |` +
	`ERROR: (?:No matching distribution found|Could not find a version that satisfies)|` +
	`error: (?:no matching package named|failed to select a version for|failed to get .* as a dependency|failed to download))`)

// unresolvedFailure returns a log's complaint of a dependency, with the lines that explain it, or nil.
func unresolvedFailure(log string) *testreport.Failure {
	const maxLines, maxBytes = 4, 4 << 10 // Judgements: the dependency's name comes within a line or two.
	log = testreport.StripColours(log)
	at := unresolvedDependency().FindStringIndex(log)
	if at == nil {
		return nil
	}
	lines := strings.SplitN(strings.ToValidUTF8(log[at[0]:min(len(log), at[0]+maxBytes)], ""), "\n", maxLines+1)
	text := strings.TrimSpace(strings.Join(lines[:min(len(lines), maxLines)], "\n"))
	return &testreport.Failure{Message: text, Text: text}
}

// decideUnresolved looks at manifests alone: no source file can keep a build tool from finding a dependency.
func decideUnresolved(e *evidence) decision {
	const shows = "the build tool could not get a dependency"
	manifests := slices.DeleteFunc(slices.Clone(e.suspect(e.source)), func(one edit) bool { return !checkout.IsManifest(one.file) })
	named := slices.DeleteFunc(slices.Clone(manifests), func(one edit) bool { return !addsNameIn(one, e.failure.Message) })
	symptom, _ := findSymptom(e.failure.Message)
	switch {
	case symptom != nil && symptom.what == unreachable:
		return dependencyUnavailable.because(shows).because("the message shows that %s", symptom.what)
	case len(named) > 0:
		return dependencyJustDeclared.because(shows).because("%s began to ask for it in %s", named[0].file, e.when(named))
	case len(manifests) > 0:
		return dependencyAfterManifestChange.because(shows).because("%s changed in %s", manifests[0].file, e.when(manifests))
	case e.changes == nil:
		return dependencyUnavailableWithoutGit.because(shows)
	}
	return dependencyUnavailable.because(shows).because("no manifest changed recently")
}

var (
	coordinate = lazy.Regexp(`[A-Za-z0-9][\w.-]*\w`)
	markup     = lazy.Regexp(`</?\w+>`)
)

// addsNameIn reports whether an edit adds a version, or a name of several words, that a message holds.
func addsNameIn(one edit, message string) bool {
	complained := coordinate().FindAllString(message, -1)
	return slices.ContainsFunc(one.hunks, func(h hunk) bool {
		added := coordinate().FindAllString(markup().ReplaceAllString(strings.Join(h.added, " "), " "), -1)
		return slices.ContainsFunc(added, func(name string) bool {
			return strings.ContainsAny(name, ".-") && slices.Contains(complained, name)
		})
	})
}
