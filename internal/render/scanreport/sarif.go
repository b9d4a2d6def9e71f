package scanreport

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/base/buildinfo"
	"neuroflake/internal/predict/scan"
)

// GitHub refuses an upload past either limit.
const (
	maxSARIFResults = 25_000
	maxSARIFGzipped = 10_000_000
	maxSARIFNotices = 1000
)

func ruleID(cause features.Class) string { return "neuroflake/" + string(cause) }

// describeCause returns what goes wrong, and the usual repair.
func describeCause(cause features.Class) (problem, repair string) {
	switch cause {
	case features.AsyncWait:
		return "The test may check a result before the work that makes it has finished.", "Wait for the condition itself, by polling, a latch or a future, and not for a fixed time."
	case features.Concurrency:
		return "The test's result may depend on how threads interleave.", "Join every thread before asserting, and guard the state that they share."
	case features.Time:
		return "The test's result may depend on the clock, the time zone or the machine's speed.", "Inject a fixed clock and zone, and do not assert on elapsed time."
	case features.UnorderedCollections:
		return "The test may rely on an order that a hash table or reflection does not promise.", "Compare without regard to order, or use an ordered collection."
	}
	return "The test may share state with other tests, so that their order matters.", "Set up the state that the test needs, and restore what it changes."
}

func (r *Report) writeSARIF(w io.Writer) error {
	findings := r.Findings()
	fingerprints := r.Locator.Fingerprints(findings)
	results := make([]json.RawMessage, min(len(findings), maxSARIFResults))
	for i := range results {
		var err error
		if results[i], err = json.Marshal(r.sarifResult(findings[i], fingerprints[i])); err != nil {
			return err
		}
	}
	for {
		text, err := json.Marshal(r.sarifLog(results, len(findings)-len(results)))
		if err != nil {
			return err
		}
		if len(text) < maxSARIFGzipped/2 || gzippedSize(text) < maxSARIFGzipped*9/10 || len(results) == 0 {
			_, err = w.Write(append(text, '\n'))
			return err
		}
		results = results[:len(results)*2/3]
	}
}

func gzippedSize(text []byte) int {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(text) // A buffer takes everything.
	_ = packer.Close()
	return packed.Len()
}

func (r *Report) sarifLog(results []json.RawMessage, dropped int) object {
	var rules []object
	for _, cause := range features.Causes() {
		problem, repair := describeCause(cause)
		rules = append(rules, object{
			"id":                   ruleID(cause),
			"shortDescription":     sarifText("Test at risk of flakiness: " + string(cause)),
			"fullDescription":      sarifText(problem),
			"help":                 sarifText(repair + " This is a prediction: `neuroflake rerun` confirms or clears it."),
			"defaultConfiguration": object{"level": "warning"},
			"properties":           object{"tags": []string{"reliability", "flaky-test"}},
		})
	}
	return object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "neuroflake", "version": buildinfo.Release, "rules": rules}},
			"invocations": []object{{"executionSuccessful": true, "toolExecutionNotifications": r.sarifNotifications(dropped)}},
			"results":     results,
			"properties":  object{"model": r.Model, "summary": r.Summary},
		}},
	}
}

func (r *Report) sarifNotifications(dropped int) []object {
	list := []object{{"level": "note", "message": sarifText(headline(r.Document))}}
	all := notices(r.Document)
	for _, n := range all[:min(len(all), maxSARIFNotices)] {
		list = append(list, object{"level": "warning", "message": sarifText(n.Message), "locations": []object{r.sarifLocation(n.File, n.Line, 0)}})
	}
	if cut := tally([]string{"of the least risky results", "warnings"}, []int{dropped, len(all) - maxSARIFNotices}); cut != "" {
		list = append(list, object{"level": "warning", "message": sarifText("Left out to keep within upload limits: " + cut + ".")})
	}
	return list
}

func (r *Report) sarifResult(t *scan.Test, fingerprint string) object {
	location := r.sarifLocation(t.File, t.Line, 0)
	location["logicalLocations"] = []object{{"fullyQualifiedName": t.ID, "kind": "function"}}
	related, flows := []object{}, []object{}
	for i, e := range t.Evidence {
		at := r.sarifLocation(e.File, e.Line, e.EndLine)
		at["id"], at["message"] = i+1, sarifText(e.Message)
		related = append(related, at)
		if len(e.Path) > 0 {
			flows = append(flows, r.sarifFlow(e))
		}
	}
	return object{
		"ruleId": ruleID(t.Cause), "ruleIndex": slices.Index(features.Causes(), t.Cause), "level": "warning", "rank": 100 * t.Risk,
		"message":   sarifText(strings.Join(message(t), "\n")),
		"locations": []object{location}, "relatedLocations": related, "codeFlows": flows,
		// GitHub matches alerts by this key alone, and otherwise hashes the line's text.
		"partialFingerprints": object{"primaryLocationLineHash": fingerprint, "neuroflakeTest/v1": fingerprint},
		"properties":          object{"risk": t.Risk, "model": t.Model, "context": t.Context},
	}
}

func (r *Report) sarifFlow(e scan.Evidence) object {
	var steps []object
	for _, step := range append(slices.Clone(e.Path), scan.Step{Call: e.Message, File: e.File, Line: e.Line}) {
		at := r.sarifLocation(step.File, step.Line, 0)
		at["message"] = sarifText(step.Call)
		steps = append(steps, object{"location": at})
	}
	return object{"threadFlows": []object{{"locations": steps}}}
}

func (r *Report) sarifLocation(file string, line, endLine int) object {
	path := r.Locator.Locate(file)
	artifact := object{"uri": (&url.URL{Path: path}).String(), "uriBaseId": "%SRCROOT%"}
	if filepath.IsAbs(path) {
		artifact = object{"uri": (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}).String()}
	}
	return object{"physicalLocation": object{
		"artifactLocation": artifact,
		"region":           object{"startLine": max(line, 1), "endLine": max(line, endLine, 1)},
	}}
}

// In a SARIF message, brackets make a link and braces a placeholder.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifText(text string) object { return object{"text": sarifEscapes.Replace(text)} }
