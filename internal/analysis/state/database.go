package state

import (
	"regexp"
	"strings"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
)

// openDatabase returns the database that a shared factory, a shared server or a literal address stands for.
func (f *frame) openDatabase(factory value) value {
	switch {
	case factory.root != nil && (factory.root.kind == databaseRoot || factory.root.kind == inputRoot):
		return factory
	case factory.isShared():
		return value{place: place{root: f.root(root{kind: databaseRoot, name: "the database of " + factory.root.name, field: factory.root.field, inSessions: true})}}
	}
	address := f.arg(0)
	if address.isShared() {
		return value{place: place{root: f.root(root{kind: databaseRoot, name: "the database of " + address.root.name})}}
	}
	if address.constant == nil || address.constant.kind != ir.Text || !f.dialect().OutlivesConnection(address.text()) {
		return value{}
	}
	name, _, _ := strings.Cut(address.text(), ";")
	return value{place: place{root: f.root(root{kind: databaseRoot, name: name})}}
}

var statement = regexp.MustCompile(`(?i)^\W*(?:(insert|merge) +into|(delete) +from|(truncate|drop|create)(?: +table)?(?: +if(?: +not)? +exists)?|(update)|(select) .*?\bfrom) +[\\"` + "`" + `]*([\w.]+)`)

// runSQL treats each table of a shared database as one entry, which a statement reads, adds to or empties.
func (f *frame) runSQL(connection value) value {
	result := computed(connection.and(f.operands()))
	if connection.root == nil {
		return result
	}
	match := statement.FindStringSubmatch(f.arg(0).text())
	if match == nil {
		if f.phase != flow.Body { // A script that set-up or teardown runs is taken to reset the tables.
			f.write(write{Access: f.access(connection.place, contents), change: restores})
		}
		return result
	}
	at, table := connection.place, key(strings.ToLower(match[len(match)-1]))
	at.inEntry = false
	isFiltered := strings.Contains(strings.ToLower(f.arg(0).text()), " where ")
	switch strings.ToLower(strings.Join(match[1:len(match)-1], "")) {
	case "select":
		rows := f.read(at, table)
		if isFiltered {
			rows = rows.loosely()
		}
		result.origins = result.and(rows)
	case "insert", "merge", "update":
		f.write(write{Access: f.access(at, table), change: counts, chosen: true})
	case "create":
	default:
		f.write(write{Access: f.access(at, table), change: restores})
	}
	return result
}
