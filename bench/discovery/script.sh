#!/usr/bin/env bash
# Compares the tests that scan finds in a JavaScript or TypeScript checkout with those of its runner's own report.
#
# Usage: bench/discovery/script.sh RUNNER CHECKOUT [FOLDER...]
# RUNNER is jest (with jest-junit), vitest, mocha, node or playwright, and is installed in the checkout with what its tests import.
# Only node:test runs the tests. It prints each difference, and then the counts.
set -euo pipefail

runner=$1
cd "$2"
shift 2
PATH=$PWD/node_modules/.bin:$PATH
neuroflake=${NEUROFLAKE:-neuroflake}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
report=$work/report.xml

case $runner in
jest) JEST_JUNIT_OUTPUT_FILE=$report JEST_JUNIT_ADD_FILE_ATTRIBUTE=true jest -i --reporters=jest-junit -t '^no such test$' "$@" ;;
vitest) vitest run --reporter=junit --outputFile="$report" -t '^no such test$' "$@" ;;
mocha) mocha --dry-run --recursive --reporter=xunit --reporter-option="output=$report" "$@" ;;
node) node --test --test-reporter=junit --test-reporter-destination="$report" "$@" ;;
playwright) PLAYWRIGHT_JUNIT_OUTPUT_FILE=$report playwright test --list --reporter=junit "$@" ;;
esac >&2 || echo "$runner failed; its report may lack tests" >&2

"$neuroflake" ingest --db "$work/history.db" --commit 0000000 "$report" >&2
"$neuroflake" history export --db "$work/history.db" >"$work/listed.jsonl"
"$neuroflake" scan --no-history --format json "${@:-.}" >"$work/scan.json"

# A title that is computed at run time is a pattern, which must fit some listed test.
jq --raw-output --slurpfile listed "$work/listed.jsonl" '
	def hole: "\\$\\{[^}]*\\}+|%[sdifjopO#]|\\$[\\w.]+";
	def pattern: "^" + ([splits(hole) | gsub("(?<c>[^\\w ])"; "\\" + .c)] | join("[\\s\\S]*")) + "$";
	($listed | map(.id) | unique) as $all
	| ([.tests[].id] | unique) as $found
	| ($found - $all | map(select(test(hole)))) as $computed
	| ($computed | map(pattern)) as $patterns
	| ($all - $found) as $others
	| ($others | map(select(. as $id | any($patterns[]; . as $p | $id | test($p)) | not))) as $missed
	| (($found - $all - $computed) + ($computed | map(select(pattern as $p | any($all[]; test($p)) | not)))) as $invented
	| ($missed[] | "missed: " + .), ($invented[] | "not listed: " + .),
		"listed \($all | length), exact \($all - $others | length), by a pattern \($others - $missed | length), missed \($missed | length)"
		+ ", not listed \($invented | length)"
' "$work/scan.json"
