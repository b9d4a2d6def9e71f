package library

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/base/csvfile"
)

// maxMembers bounds the pairs of class and method in one file, since one row can name many.
// It is a judgement, at over ten times the size of the largest built-in table.
const maxMembers = 20000

// Extend returns a table with the rows of a CSV file added. Errors begin with name.
func (t *Table) Extend(name string, text []byte) (*Table, error) {
	return t.extend(name, text, false)
}

func (t *Table) extend(name string, text []byte, builtin bool) (*Table, error) {
	records, err := csvfile.Parse(text,
		csvfile.Column{Name: "class", Required: true}, csvfile.Column{Name: "method", Required: true},
		csvfile.Column{Name: "arguments"}, csvfile.Column{Name: "effect", Required: true}, csvfile.Column{Name: "returns"})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	extended, members := t.clone(), 0
	for _, record := range records {
		classes, methods := strings.Fields(record.Get("class")), strings.Fields(record.Get("method"))
		members += len(classes) * len(methods)
		if members > maxMembers {
			return nil, fmt.Errorf("%s: describes more than the limit of %d methods", name, maxMembers)
		}
		if err := extended.addRecord(classes, methods, record, builtin); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, record.Line, err)
		}
	}
	return extended, nil
}

func (t *Table) addRecord(classes, methods []string, record csvfile.Record, builtin bool) (err error) {
	name := strings.ToLower(record.Get("effect"))
	effect, use := slices.Index(effectNames[:], name), slices.Index(useNames[:], name)
	if effect < 0 && use < 0 {
		return fmt.Errorf("unknown effect %q; use one of %s", record.Get("effect"), strings.Join(slices.Concat(effectNames[:], useNames[:]), ", "))
	}
	if len(classes) == 0 || len(methods) == 0 {
		return errors.New("the class or the method is empty; write * for any")
	}
	row := Row{Effect: Effect(max(effect, 0)), Use: Use(max(use, 0)), Returns: simpleName(record.Get("returns")), builtin: builtin}
	if use >= 0 {
		t = t.uses
	}
	row.minArgs, row.maxArgs, err = parseArguments(record.Get("arguments"))
	if err != nil {
		return err
	}
	for _, row.pattern = range methods {
		if !isPattern(row.pattern) {
			return fmt.Errorf("method %q is not a name, or a name with * at one end", row.pattern)
		}
		for _, class := range classes {
			t.add(simpleName(class), row)
		}
	}
	return nil
}

func isPattern(text string) bool {
	name := strings.TrimSuffix(text, "*")
	if name == text {
		name = strings.TrimPrefix(text, "*")
	}
	return text == Declared || !strings.ContainsAny(name, "*().,#")
}

func simpleName(class string) string { return class[strings.LastIndexAny(class, ".$/:")+1:] }

func parseArguments(text string) (least, most int, err error) {
	if text == "" {
		return 0, math.MaxInt, nil
	}
	digits, orMore := strings.CutSuffix(text, "+")
	// A spreadsheet may have turned 1 into 1.0.
	least, err = strconv.Atoi(strings.TrimSuffix(digits, ".0"))
	switch {
	case err != nil || least < 0:
		return 0, 0, fmt.Errorf("arguments %q is not a count such as 0, 2 or 1+", text)
	case orMore:
		return least, math.MaxInt, nil
	}
	return least, least, nil
}
