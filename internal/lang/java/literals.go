package java

import (
	"strings"

	"neuroflake/internal/analysis/ir"
)

// literal returns the operation for a string, number or boolean literal.
func (b *body) literal(n *node) (kind ir.OpKind, text string, ok bool) {
	switch n.Kind {
	case kindText:
		content := b.texts[n.Tag]
		return ir.Text, ir.TextOf(content), true
	case "string_literal":
		return ir.Text, ir.TextOf(stringContent(b.text(n))), true
	case "true", "false":
		return ir.Number, n.Kind, true
	}
	if isNumber(n) {
		return ir.Number, canonicalNumber(n.Kind, b.text(n)), true
	}
	return 0, "", false
}

func isNumber(n *node) bool {
	return strings.HasSuffix(n.Kind, "_integer_literal") || strings.HasSuffix(n.Kind, "_floating_point_literal")
}

func canonicalNumber(kind, text string) string {
	text = strings.ToLower(strings.ReplaceAll(text, "_", ""))
	if kind != "decimal_floating_point_literal" {
		return strings.Replace(text, "l", "L", 1)
	}
	digits, isFloat := strings.CutSuffix(strings.TrimSuffix(text, "d"), "f")
	if !strings.Contains(digits, "e") {
		whole, fraction, _ := strings.Cut(digits, ".")
		digits = orZero(whole) + "." + orZero(strings.TrimRight(fraction, "0"))
	}
	if isFloat {
		return digits + "f"
	}
	return digits
}

func orZero(digits string) string {
	if digits == "" {
		return "0"
	}
	return digits
}

var (
	needlessEscapes = strings.NewReplacer(`\\`, `\\`, `\'`, `'`)
	blockEscapes    = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `\"`, `"`, `\"`, "\\\n", "", "\n", `\n`)
)

// stringContent returns what stands between the quotes of the one-line literal with the same value.
func stringContent(literal string) string {
	if block, ok := strings.CutPrefix(literal, `"""`); ok {
		return blockEscapes.Replace(withoutIndent(strings.TrimSuffix(block, `"""`)))
	}
	content := strings.TrimSuffix(strings.TrimPrefix(literal, `"`), `"`)
	if strings.Contains(content, `\'`) {
		return needlessEscapes.Replace(content)
	}
	return content
}

// withoutIndent strips a text block's incidental white space, as the compiler does.
func withoutIndent(block string) string {
	lines := strings.Split(block, "\n")[1:]
	indent := len(block)
	for i, line := range lines {
		if rest := strings.TrimLeft(line, " \t"); rest != "" || i == len(lines)-1 {
			indent = min(indent, len(line)-len(rest))
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line[min(indent, len(line)):], " \t")
	}
	return strings.Join(lines, "\n")
}
