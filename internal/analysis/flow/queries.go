package flow

import "strings"

// singleRow lists signs that a query gives one row at most.
var singleRow = []string{"count(", "max(", "min(", "sum(", "avg(", "exists", " id = ", " id=", ".id = ", "limit 1"}

// queryMarks recognises the text of a query, and that of a clause that orders its rows.
func queryMarks(text string, at *Site) Value {
	if !mayBeQuery(text) {
		return nil
	}
	text = strings.ToLower(strings.TrimSpace(text))
	switch {
	case strings.Contains(text, "order by"):
		return Value{{Kind: SortClause, Strength: 1}}
	case !strings.HasPrefix(text, "select") && !strings.HasPrefix(text, "from ") || !strings.Contains(text, "from"):
		return nil
	}
	for _, sign := range singleRow {
		if strings.Contains(text, sign) && !strings.Contains(text, "group by") {
			return nil
		}
	}
	return Value{{Kind: Query, Strength: 1, Origin: at}}
}

// listsColumns recognises a statement that names several columns. Code that writes one mostly finds them by reflection.
func listsColumns(text string) bool {
	verb, rest, _ := strings.Cut(text, " ")
	if strings.EqualFold(verb, "select") {
		columns, _, _ := strings.Cut(strings.ToLower(rest), " from ")
		return strings.Contains(columns, ",")
	}
	return (strings.EqualFold(verb, "insert") || strings.EqualFold(verb, "create")) && strings.Contains(rest, "(") && strings.Contains(rest, ",")
}

// mayBeQuery spares most literals the copy in lower case.
func mayBeQuery(text string) bool {
	return len(text) >= len("order by") && (strings.Contains(text, "FROM ") || strings.Contains(text, "from ") ||
		strings.Contains(text, "ORDER BY") || strings.Contains(text, "order by"))
}

// rows gives the result of a call to a database the order of its query's rows.
func rows(input, result Value) Value {
	query, ok := input.Find(Query)
	if ok && !input.Has(SortClause) {
		query.Notes |= Rows
		result = result.concluded(Unordered, query)
	}
	return result.only(^(Query | SortClause))
}
