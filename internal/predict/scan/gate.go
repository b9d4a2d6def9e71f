package scan

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"neuroflake/features"
)

// Gate is a set of conditions on which a scan fails. The zero Gate never fails.
type Gate struct {
	conditions    []condition
	risks         []float64
	needsFindings bool
}

// condition counts the offenders in a document.
type condition struct {
	offenders string
	count     func(*Document) int
	// offends is nil for a condition that is not about tests.
	offends func(*Test) bool
	// blames says whether a finding of an offending test is a reason for that.
	blames func(*Exposure) bool
}

// GateWords lists the conditions that have a name. A risk from 0 to 1 is one too, and so is each of GateRules.
func GateWords() []string {
	words := []string{"any", "finding"}
	for _, cause := range features.Causes() {
		words = append(words, string(cause))
	}
	return append(words, "skipped", "warning", "stale", "never")
}

// GateRules lists the ids of the hazard rules.
func GateRules() (ids []string) {
	for _, rule := range features.Rules() {
		if rule.Kind == features.Hazard {
			ids = append(ids, rule.ID)
		}
	}
	return ids
}

// ParseGate reads conditions.
func ParseGate(words []string) (Gate, error) {
	var gate Gate
	for _, word := range words {
		word = strings.ToLower(strings.TrimSpace(word))
		if word == "never" {
			continue
		}
		c, known := parseCondition(word)
		if !known {
			return gate, fmt.Errorf("cannot fail on %q: use a risk from 0 to 1, or one of %s, or one of the rules %s",
				word, strings.Join(GateWords(), ", "), strings.Join(GateRules(), ", "))
		}
		gate.conditions = append(gate.conditions, c)
		if rule, _ := features.RuleByID(word); rule.Definite || word == "finding" {
			gate.needsFindings = true
		}
		if risk, err := strconv.ParseFloat(word, 64); err == nil {
			gate.risks = append(gate.risks, risk)
		}
	}
	return gate, nil
}

func parseCondition(word string) (condition, bool) {
	rule, _ := features.RuleByID(word)
	switch cause := features.Class(word); {
	case word == "any":
		return onTests("tests at risk", (*Test).AtRisk), true
	case word == "finding":
		return onFindings("findings", func(*Exposure) bool { return true }), true
	case rule.Definite:
		return onFindings("findings of "+word, func(e *Exposure) bool { return e.Rule == word }), true
	case rule.Kind == features.Hazard:
		c := onTests("tests with the hazard "+word, func(t *Test) bool { return slices.Contains(t.Hazards, word) })
		c.blames = func(*Exposure) bool { return false }
		return c, true
	case slices.Contains(features.Causes(), cause):
		ofCause := func(e *Exposure) bool { return e.Cause == cause }
		c := onTests("tests at risk from "+word, func(t *Test) bool { return t.Class == cause || slices.ContainsFunc(t.Exposures(), ofCause) })
		c.blames = ofCause
		return c, true
	case word == "skipped":
		return condition{"files that could not be analysed", func(d *Document) int { return len(d.Unusable()) }, nil, nil}, true
	case word == "warning":
		return condition{"warnings", func(d *Document) int { return len(d.Warnings) }, nil, nil}, true
	case word == "stale":
		return condition{"stale suppressions", func(d *Document) int { return len(d.Stale()) }, nil, nil}, true
	}
	least, err := strconv.ParseFloat(word, 64)
	return onTests("tests with a risk of "+word+" or more", func(t *Test) bool { return t.Risk >= least }), err == nil && least >= 0 && least <= 1
}

func onTests(offenders string, offends func(*Test) bool) condition {
	return condition{offenders, func(d *Document) (count int) {
		for i := range d.Tests {
			if t := &d.Tests[i]; !t.Excused() && offends(t) {
				count++
			}
		}
		return count
	}, offends, func(*Exposure) bool { return true }}
}

func onFindings(offenders string, blames func(*Exposure) bool) condition {
	return condition{offenders, func(d *Document) (count int) {
		for i := range d.Findings {
			if blames(d.Findings[i].Exposed[0].Exposure) {
				count++
			}
		}
		return count
	}, func(t *Test) bool { return slices.ContainsFunc(t.Exposures(), blames) }, blames}
}

// Blames reports whether a finding makes the gate fail on a test.
func (g Gate) Blames(e Exposed) bool {
	return slices.ContainsFunc(g.conditions, func(c condition) bool { return c.offends != nil && c.blames(e.Exposure) && c.offends(e.Test) })
}

// Catches reports whether the gate fails on a test, unless that is excused.
func (g Gate) Catches(t *Test) bool {
	return slices.ContainsFunc(g.conditions, func(c condition) bool { return c.offends != nil && c.offends(t) })
}

// Check returns an error that names the conditions that hold. A gate over no tests fails, since it checked nothing.
func (g Gate) Check(d *Document) error {
	if len(g.conditions) > 0 && d.Summary.Found == 0 && len(d.Tests) == 0 {
		return errors.New("gate failed: no tests were found, so nothing was checked")
	}
	if g.needsFindings && !d.ListsFindings() {
		return errors.New("gate failed: the saved scan is of release 1.0.0 and lists no findings, so nothing was checked; scan again")
	}
	var reasons []string
	for _, c := range g.conditions {
		if count := c.count(d); count > 0 {
			reasons = append(reasons, fmt.Sprintf("%s: %d", c.offenders, count))
		}
	}
	if reasons != nil {
		return errors.New("gate failed: " + strings.Join(reasons, "; "))
	}
	return nil
}

// Doubt says so if a gate on a risk lets tests at risk through only because it is far above the model's scale.
func (g Gate) Doubt(d *Document) string {
	if len(g.risks) == 0 || d.Summary.Findings == 0 {
		return ""
	}
	least := slices.Min(g.risks)
	if least <= 2*d.Model.Threshold || slices.ContainsFunc(d.Tests, func(t Test) bool { return t.Risk >= least }) {
		return ""
	}
	return fmt.Sprintf("no test reaches the gate's risk of %g; this model calls a test at risk from %.2f, which is what --fail-on any checks", least, d.Model.Threshold)
}

// Unusable returns what was skipped because it could not be analysed, and not by a rule.
func (d *Document) Unusable() []Skipped {
	return slices.DeleteFunc(slices.Clone(d.Skipped), func(s Skipped) bool { return s.Excluded })
}
