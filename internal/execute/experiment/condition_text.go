package experiment

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"neuroflake/internal/execute/runner"
)

// setting is one name=value of a condition, as a reproducing line spells it.
type setting struct {
	name string
	// needs is what a runner must be able to do for it.
	needs runner.Ability
	// field returns a pointer to the part of a condition that it sets.
	field func(*runner.Condition) any
}

var settings = []setting{
	{"hash", runner.HashSeeds, func(c *runner.Condition) any { return &c.HashSeed }},
	{"zone", runner.Zones, func(c *runner.Condition) any { return &c.Zone }},
	{"locale", runner.Locales, func(c *runner.Condition) any { return &c.Locale }},
	{"clock", runner.Clocks, func(c *runner.Condition) any { return &c.Clock.At }},
	{"hold", runner.Clocks, func(c *runner.Condition) any { return &c.Clock.Hold }},
	{"tick", runner.Clocks, func(c *runner.Condition) any { return &c.Clock.Step }},
	{"delay", runner.Delays, func(c *runner.Condition) any { return &c.Delay.Where }},
	{"pause", runner.Delays, func(c *runner.Condition) any { return &c.Delay.Each }},
	{"delay-seed", runner.Delays, func(c *runner.Condition) any { return &c.Delay.Seed }},
	{"busy-port", runner.Delays, func(c *runner.Condition) any { return &c.BusyPorts }},
	{"cpus", runner.CPUCounts, func(c *runner.Condition) any { return &c.CPUs }},
	{"race", runner.RaceDetector, func(c *runner.Condition) any { return &c.Races }},
	{"site", runner.StepConditions, func(c *runner.Condition) any { return &c.Sites }},
}

// FormatCondition writes a condition as name=value pairs between commas. One that changes nothing is empty.
func FormatCondition(condition runner.Condition) string {
	var pairs []string
	for _, s := range settings {
		for _, value := range s.values(&condition) {
			pairs = append(pairs, s.name+"="+value)
		}
	}
	return strings.Join(pairs, ",")
}

// ParseCondition reads what FormatCondition writes.
func ParseCondition(text string) (runner.Condition, error) {
	var condition runner.Condition
	for pair := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		name, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
		i := slices.IndexFunc(settings, func(s setting) bool { return s.name == name })
		if i < 0 {
			var names []string
			for _, s := range settings {
				names = append(names, s.name)
			}
			return condition, fmt.Errorf("%q is not one of the conditions %s", name, strings.Join(names, ", "))
		}
		if err := settings[i].set(&condition, value); err != nil {
			return condition, fmt.Errorf("the condition %s: %w", name, err)
		}
	}
	if (condition.Delay.Where == "") != (condition.Delay.Each == 0) {
		return condition, fmt.Errorf("the conditions delay and pause go together")
	}
	return condition, nil
}

// Unsupported returns the name of a part of a condition that a suite would ignore, or "".
func Unsupported(suite runner.Suite, condition runner.Condition) string {
	for _, s := range settings {
		if len(s.values(&condition)) > 0 && !suite.Abilities().Has(s.needs) {
			return s.name
		}
	}
	return ""
}

// isPlain reports whether a condition changes nothing.
func isPlain(condition runner.Condition) bool { return FormatCondition(condition) == "" }

func (s setting) values(condition *runner.Condition) []string {
	switch field := s.field(condition).(type) {
	case *int:
		return unlessZero(*field)
	case *string:
		return unlessZero(*field)
	case *bool:
		return unlessZero(*field)
	case *time.Duration:
		return unlessZero(*field)
	case *runner.DelayPoint:
		return unlessZero(*field)
	case *time.Time:
		if !field.IsZero() {
			return []string{field.Format(time.RFC3339Nano)}
		}
	case *[]string:
		return *field
	case *[]int:
		return strings.Fields(strings.Trim(fmt.Sprint(*field), "[]"))
	}
	return nil
}

func unlessZero[T comparable](value T) []string {
	var zero T
	if value == zero {
		return nil
	}
	return []string{fmt.Sprint(value)}
}

func (s setting) set(condition *runner.Condition, value string) (err error) {
	if value == "" || strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' }) {
		return fmt.Errorf("%q is not one word", value)
	}
	switch field := s.field(condition).(type) {
	case *int:
		*field, err = strconv.Atoi(value)
	case *string:
		*field = value
	case *bool:
		*field, err = strconv.ParseBool(value)
	case *time.Duration:
		if *field, err = time.ParseDuration(value); *field < 0 {
			err = fmt.Errorf("%s is negative", value)
		}
	case *runner.DelayPoint:
		points := []runner.DelayPoint{runner.InBackground, runner.InTest, runner.AtSharedAccess}
		if *field = runner.DelayPoint(value); !slices.Contains(points, *field) {
			err = fmt.Errorf("%q is not one of %v", value, points)
		}
	case *time.Time:
		*field, err = time.Parse(time.RFC3339Nano, value)
	case *[]string:
		*field = append(*field, value)
	case *[]int:
		var number int
		number, err = strconv.Atoi(value)
		*field = append(*field, number)
	}
	return err
}
