package main

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"neuroflake/eval"
	"neuroflake/features"
	"neuroflake/model"
)

// measureLayout tunes on FlakeBench's text as it is published, and scores the held-out rows as they are and reformatted.
func measureLayout(ctx context.Context, folds []eval.Fold, config model.Config, tuner model.Encoder) error {
	sources := map[*features.Test][]byte{}
	for _, fold := range folds {
		for _, s := range fold.Test {
			sources[s.Test] = s.Source
		}
	}
	folds = slices.DeleteFunc(slices.Clone(folds), func(f eval.Fold) bool { return *only > 0 && f.Number != *only })
	for i := range folds {
		folds[i].Train = slices.DeleteFunc(slices.Clone(folds[i].Train), func(e model.Example) bool { return sources[e.Test] == nil })
		for k, e := range folds[i].Train {
			folds[i].Train[k].Test = asText(string(sources[e.Test]))
		}
	}
	models, err := train(ctx, folds, config, tuner)
	if err != nil {
		return err
	}
	for _, view := range []struct {
		name   string
		layOut func(string) string
	}{{"as published", func(text string) string { return text }}, {"reformatted", reformat}} {
		predictions, err := predict(ctx, folds, models, tuner, func(s *eval.Sample) *features.Test { return asText(view.layOut(string(s.Source))) })
		if err != nil {
			return err
		}
		// The published figures count every row.
		for i, p := range predictions {
			counted := *p.Sample
			counted.Excluded, predictions[i].Sample = "", &counted
		}
		classes, err := json.Marshal(eval.Score(predictions).SixClass)
		if err != nil {
			return err
		}
		fmt.Printf(" %s: %s\n", view.name, classes)
		report(predictions, nil)
	}
	return nil
}

// asText makes the whole text one token, which the encoder then splits as it would a document.
func asText(text string) *features.Test {
	return &features.Test{Context: features.MethodContext, Tokens: []features.Token{{Text: text}}}
}

var literalOrComment = regexp.MustCompile(`(?s)"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|//[^\n]*|/\*.*?\*/`)

// reformat lays a method out as it stands in a class: without comments or blank lines, indented by four spaces
// for each open brace, and ending in a line break. It works on the text, since some rows do not parse.
func reformat(text string) string {
	text = literalOrComment.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '/' {
			return ""
		}
		return match
	})
	var out strings.Builder
	depth := 1
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		indent := depth
		if line[0] == '}' {
			indent--
		}
		out.WriteString(strings.Repeat("    ", max(indent, 0)) + line + "\n")
		code := literalOrComment.ReplaceAllString(line, "")
		depth += strings.Count(code, "{") - strings.Count(code, "}")
	}
	return out.String()
}
