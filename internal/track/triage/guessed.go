package triage

import (
	"slices"
	"strings"

	"neuroflake/internal/base/lazy"
)

// This file reads code that has no front end, such as Rust, Groovy and C, by the look of its lines.

var (
	guessedToken = lazy.Regexp(`"(?:\\.|[^"\\])*"|//|/\*.*?\*/|\d[\w.]*|[\w$]+|\S`)
	guessedTest  = lazy.Regexp(`^\s*(?:#\[(?:\w+::)?test|@\w*Test\b)`)
	// guessedName captures the name after a keyword, or that of a function in the manner of C.
	guessedName = lazy.Regexp(`^\s*(?:[\w()]+ )*(?:fn|def|struct|trait|mod|enum|class) (\w+)|^(?:pub )?(?:const|static) (\w+)(?::| =)|^\s*(?:[\w<>\[\]*&:]+ )+[*&]?(\w+)\(.*\) ?\{\s*\}?$`)
)

func guessTokens(line string) (found []string) {
	trimmed := strings.TrimSpace(line)
	if trimmed == "*" || trimmed == "*/" || strings.HasPrefix(trimmed, "* ") && !strings.HasSuffix(trimmed, ";") || strings.HasPrefix(trimmed, "/*") && !strings.Contains(trimmed, "*/") {
		return nil
	}
	for _, token := range guessedToken().FindAllString(line, -1) {
		if token == "//" {
			break
		} else if !strings.HasPrefix(token, "/*") {
			found = append(found, token)
		}
	}
	return found
}

func guessDeclarations(lines []string) (all []declaration) {
	for i, line := range lines {
		if name := firstGroup(guessedName(), line); name != "" {
			block := indentedBlock(lines, i+1)
			all = append(all, declaration{block, name, i + 1, slices.ContainsFunc(lines[block.first-1:i+1], guessedTest().MatchString), block.first <= i})
		}
	}
	return all
}

// indentedBlock returns the declaration that starts on a line, with the annotations above it.
func indentedBlock(lines []string, line int) lineRange {
	block, indent := lineRange{line, line}, indentation(lines[line-1])
	for ; block.first > 1; block.first-- {
		if above := strings.TrimSpace(lines[block.first-2]); !strings.HasPrefix(above, "#[") && (!strings.HasPrefix(above, "@") || strings.HasSuffix(above, "{")) {
			break
		}
	}
	for next := line + 1; next <= len(lines); next++ {
		text, depth := strings.TrimSpace(lines[next-1]), indentation(lines[next-1])
		if text == "" {
			continue
		}
		if depth < indent || depth == indent && !strings.ContainsAny(text[:1], "{})]") {
			break
		}
		block.last = next
	}
	return block
}

func rustTestsFrom(lines []string) int {
	for i := 1; i < len(lines); i++ {
		if strings.HasPrefix(lines[i-1], "#[cfg(test)]") && strings.HasSuffix(lines[i], "{") {
			return i
		}
	}
	return 0
}
