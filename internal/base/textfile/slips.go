package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
)

// slip is something that editing by hand leaves in a file, and that parsers describe badly.
type slip struct{ pattern, cause string }

// DiagnoseYAML adds the line and the likely cause to a parser's error.
func DiagnoseYAML(text []byte, err error) error {
	if diagnosed := diagnose(text, err, slip{`(?m)^ *\t`, "YAML is indented with spaces, not tabs"}); diagnosed != nil {
		return diagnosed
	}
	return err
}

// DiagnoseJSON adds the line and the likely cause to a syntax error.
func DiagnoseJSON(text []byte, err error) error {
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	if !isSyntax {
		return err
	}
	if diagnosed := diagnose(text, err, slip{`,\s*[\]}]`, "JSON allows no comma after the last item"}); diagnosed != nil {
		return diagnosed
	}
	return fmt.Errorf("line %d: %w", lineAt(text, int(syntax.Offset)-1), err)
}

func diagnose(text []byte, err error, ofFormat slip) error {
	for _, s := range []slip{
		{`\A\s*\z`, "the file is empty"},
		{`(?m)^(?:<{7}|>{7}) `, "a merge conflict is not resolved"},
		{"(?m)^```", "a Markdown fence was copied along"},
		{`(?m)^[ -]*(?:[\w"-]+:)?\x{a0}`, "a no-break space stands for a space"},
		ofFormat,
	} {
		if at := regexp.MustCompile(s.pattern).FindIndex(text); at != nil {
			return fmt.Errorf("line %d: %s (%w)", lineAt(text, at[0]), s.cause, err)
		}
	}
	return nil
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(max(offset, 0), len(text))], []byte("\n"))
}
