#!/usr/bin/env bash
# Compares the Go tests that scan finds in each checkout with those that the go command puts into its test programs.
# Usage: bench/discovery/golang.sh CHECKOUT...   It needs neuroflake and go on the PATH, and compiles nothing.
set -euo pipefail
export LC_ALL=C
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints the ids in a module, and adds the files that this platform's build leaves out to a list.
list_module() {
  # shellcheck disable=SC2016 # The variable is the template's.
  go list -e -f '{{$dir := .Dir}}{{range .IgnoredGoFiles}}{{$dir}}/{{println .}}{{end}}' ./... >>"$work/constrained"
  go list -e -test -f '{{if and (eq .Name "main") (not .ForTest)}}{{range .GoFiles}}{{$.ImportPath}} {{println .}}{{end}}{{end}}' ./... |
    while read -r program source; do
      if [[ $program == *.test ]]; then
        sed -nE '/^var benchmarks/,/^}/d; s|^\t\{"([^"]+)", _x?test\..*|'"${program%.test}"'#\1|p' "$source"
      fi
    done
}

printf '%-20s %7s %7s %7s %12s %9s\n' checkout listed found missed constrained invented
for checkout in "$@"; do
  root=$(cd "$checkout" && pwd -P)
  : >"$work/constrained"
  find "$root" \( -name testdata -o -name vendor -o -name '[._]?*' \) -prune -o -name go.mod -print |
    while read -r manifest; do
      (cd "$(dirname "$manifest")" && GOWORK=off list_module)
    done | sort -u >"$work/listed"
  (cd "$root" && neuroflake scan --no-history --format csv --top 0) | tail -n +2 | cut -d, -f1,2 | sort >"$work/scanned"
  cut -d, -f1 "$work/scanned" | sort -u >"$work/ids"
  comm -23 "$work/listed" "$work/ids" >"$work/missed"
  # What the go command does not list is invented, unless a build constraint leaves out its file.
  sed "s|^$root/||" "$work/constrained" >"$work/files"
  awk -F, 'FILENAME == ARGV[1] { listed[$0]; next } FILENAME == ARGV[2] { constrained[$0]; next }
    !($1 in listed) { print ($2 in constrained ? "constrained" : "invented"), $1 }' "$work/listed" "$work/files" "$work/scanned" >"$work/others"
  printf '%-20s %7d %7d %7d %12d %9d\n' "$(basename "$root")" "$(wc -l <"$work/listed")" "$(comm -12 "$work/listed" "$work/ids" | wc -l)" \
    "$(wc -l <"$work/missed")" "$(grep -c ^constrained "$work/others")" "$(grep -c ^invented "$work/others")"
  sed 's/^/missed /' "$work/missed" >&2
  grep ^invented "$work/others" >&2 || true
done
