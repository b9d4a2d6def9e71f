package ciformat

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/base/buildinfo"
)

const (
	// GitHub refuses an upload past either of these.
	maxSARIFResults = 25_000
	maxSARIFGzipped = 10_000_000
	// A judgement, which leaves the room to the results.
	maxSARIFNotices = 1000
)

// WriteSARIF writes SARIF 2.1.0. If findings must go to keep within GitHub's limits, it says so.
func (r *Report) WriteSARIF(w io.Writer) error {
	results := make([]json.RawMessage, min(len(r.Findings), maxSARIFResults))
	for i := range results {
		var err error
		if results[i], err = json.Marshal(r.sarifResult(r.Findings[i])); err != nil {
			return err
		}
	}
	for {
		text, err := json.Marshal(r.sarifLog(results))
		if err != nil {
			return err
		}
		// The margins allow for another compressor, and for the fingerprints that the upload adds.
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

func (r *Report) sarifLog(results []json.RawMessage) object {
	rules := []object{}
	for _, rule := range r.Rules {
		rules = append(rules, object{
			"id":                   rule.ID,
			"shortDescription":     sarifText(rule.Title),
			"fullDescription":      sarifText(rule.Problem),
			"help":                 sarifText(rule.Help),
			"defaultConfiguration": object{"level": "warning"},
			"properties":           object{"tags": []string{"reliability", "flaky-test"}},
		})
	}
	run := object{
		"tool":        object{"driver": object{"name": "neuroflake", "version": buildinfo.Release, "rules": rules}},
		"invocations": []object{{"executionSuccessful": true, "toolExecutionNotifications": r.sarifNotifications(len(r.Findings) - len(results))}},
		"results":     results,
	}
	if r.Properties != nil {
		run["properties"] = r.Properties
	}
	return object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs":    []object{run},
	}
}

func (r *Report) sarifNotifications(dropped int) []object {
	list := []object{{"level": "note", "message": sarifText(r.Headline)}}
	for _, notice := range r.Notices[:min(len(r.Notices), maxSARIFNotices)] {
		list = append(list, object{"level": "warning", "message": sarifText(notice.Message), "locations": []object{sarifLocation(notice)}})
	}
	if cut := leftOut(dropped, "of the least important results", len(r.Notices)-maxSARIFNotices, "warnings"); cut != "" {
		list = append(list, object{"level": "warning", "message": sarifText("Left out to keep within upload limits: " + cut + ".")})
	}
	return list
}

func (r *Report) sarifResult(f Finding) object {
	location := sarifLocation(f.Place)
	if f.Test != "" {
		location["logicalLocations"] = []object{{"fullyQualifiedName": f.Test, "kind": "function"}}
	}
	related, flows := []object{}, []object{}
	for i, place := range f.Related {
		at := sarifMessageAt(place)
		at["id"] = i + 1
		related = append(related, at)
	}
	for _, flow := range f.Flows {
		var steps []object
		for _, place := range flow {
			steps = append(steps, object{"location": sarifMessageAt(place)})
		}
		flows = append(flows, object{"threadFlows": []object{{"locations": steps}}})
	}
	result := object{
		"ruleId": f.Rule, "ruleIndex": slices.IndexFunc(r.Rules, func(rule Rule) bool { return rule.ID == f.Rule }),
		"level": f.level(), "rank": f.Rank, "message": sarifText(f.Message),
		"locations": []object{location}, "relatedLocations": related, "codeFlows": flows,
		// primaryLocationLineHash is left to GitHub's upload action, which warns of any value but its own.
		"partialFingerprints": object{"neuroflakeTest/v1": f.Fingerprint},
	}
	if f.Fix != nil {
		result["fixes"] = []object{sarifFix(f.Fix)}
	}
	if f.Properties != nil {
		result["properties"] = f.Properties
	}
	return result
}

func sarifMessageAt(at Place) object {
	location := sarifLocation(at)
	location["message"] = sarifText(at.Message)
	return location
}

func sarifArtifact(file string) object {
	if filepath.IsAbs(file) {
		return object{"uri": (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(file, "/")}).String()}
	}
	return object{"uri": (&url.URL{Path: file}).String(), "uriBaseId": "%SRCROOT%"}
}

func sarifLocation(at Place) object {
	return object{"physicalLocation": object{
		"artifactLocation": sarifArtifact(at.File),
		"region":           object{"startLine": max(at.Line, 1), "endLine": max(at.Line, at.EndLine, 1)},
	}}
}

// In a SARIF message, brackets make a link and braces a placeholder.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifText(text string) object { return object{"text": sarifEscapes.Replace(text)} }
