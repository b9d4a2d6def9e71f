#!/usr/bin/env bash
# The steps of the GitHub Action in action.yml.
set -euo pipefail
bin=$RUNNER_TEMP/neuroflake-bin

# identify gives the key under which the built command is cached, that of the job's history, and the job's own PATH.
identify() {
  cd "$GITHUB_ACTION_PATH"
  digest=$(find . -name .git -prune -o -type f -print | LC_ALL=C sort | tr '\n' '\0' | xargs -0 cat | git hash-object --stdin)
  printf 'digest=%s\njob=%s\npath=%s\n' "$digest" "$(git hash-object --stdin <<<"$JOB")" "$PATH" >>"$GITHUB_OUTPUT"
}

build() {
  cd "$GITHUB_ACTION_PATH"
  mkdir -p "$bin"
  go build -buildvcs=false -o "$bin/" ./cmd/neuroflake
}

# base prints the ref to compare with, or nothing.
base() {
  case ${INPUT_CHANGED:-auto} in
    none) ;;
    auto) pull_request_base ;;
    *) echo "$INPUT_CHANGED" ;;
  esac
}

pull_request_base() {
  [ -n "${GITHUB_BASE_REF:-}" ] || return 0
  if [[ ${GITHUB_REF:-} != refs/pull/*/merge || $(git rev-parse HEAD) != "$GITHUB_SHA" ]]; then
    echo "origin/$GITHUB_BASE_REF"
    return
  fi
  # The default checkout is a merge commit without its parents, of which the first is the base.
  # If the fetch fails, the scan says what to do.
  git rev-parse --quiet --verify HEAD^1 >/dev/null || git fetch --quiet --no-tags --depth=2 origin "$GITHUB_SHA" >&2 || true
  echo HEAD^1
}

# split puts the words of a line into the array "words". It knows quotes, and expands nothing.
split() {
  words=()
  [[ $1 == *[![:space:]]* ]] || return 0
  printf '%s\n' "$1" | xargs printf '%s\0' >"$folder/words" || exit 2
  while IFS= read -r -d '' word; do words+=("$word"); done <"$folder/words"
}

# outputs NAME FORMAT... asks for a file in each format, and names it in the step's outputs.
outputs() {
  local name=$1 format file
  for format in "${@:2}"; do
    case $format in
      junit) file=$folder/$name.xml ;;
      markdown) file=$folder/$name.md ;;
      *) file=$folder/$name.$format ;;
    esac
    options+=(--output "$format=$file")
    echo "$format=$file" >>"$GITHUB_OUTPUT"
  done
}

run() {
  outputs run json junit markdown
  split "$INPUT_RUN"
  for word in "${words[@]}"; do
    case $word in
      '&&' | '||' | '|' | ';' | '>' | '2>&1') echo "::error::The input run is one command, so it cannot have $word." && exit 2 ;;
    esac
  done
  exec "$bin/neuroflake" run --format github "${options[@]}" -- "${words[@]}"
}

hunt() {
  outputs hunt json sarif html markdown
  exec "$bin/neuroflake" hunt --format github --budget "$INPUT_HUNT" "${options[@]}" "${paths[@]}"
}

scan() {
  local name=scan
  [ -z "${INPUT_SHARD:-}" ] || name=shard-${INPUT_SHARD%%/*}
  outputs "$name" json sarif html
  [ -z "${INPUT_FAIL_ON:-}" ] || options+=(--fail-on "$INPUT_FAIL_ON")
  [ -z "${INPUT_BASELINE:-}" ] || options+=(--baseline "$INPUT_BASELINE")
  if [ -n "${INPUT_MERGE:-}" ]; then
    exec "$bin/neuroflake" merge --format github "${options[@]}" -- "$INPUT_MERGE"/*.json
  fi
  # The job that merges the shards annotates them all.
  if [ -n "${INPUT_SHARD:-}" ]; then options+=(--format text); else options+=(--format github); fi
  exec "$bin/neuroflake" scan "${options[@]}" -- "${paths[@]}"
}

work() {
  folder=$(mktemp -d "$RUNNER_TEMP/neuroflake.XXXXXX")
  [ -z "${GITHUB_PATH:-}" ] || echo "$bin" >>"$GITHUB_PATH"
  # The tests get the job's own Go, and not the one that built the command.
  PATH=${JOB_PATH:-$PATH}
  [ -z "${INPUT_HISTORY:-}" ] || export NEUROFLAKE_HISTORY=$INPUT_HISTORY
  [ -z "${INPUT_TOKEN:-}" ] || export NEUROFLAKE_TOKEN=$INPUT_TOKEN
  unset INPUT_HISTORY INPUT_TOKEN
  split "${INPUT_OPTIONS:-}"
  options=(${words[@]+"${words[@]}"})
  [ -z "${INPUT_RUN:-}" ] || run

  paths=()
  while read -r path; do
    [ -z "$path" ] || paths+=("$path")
  done <<<"${INPUT_PATHS:-.}"
  if [ -z "${INPUT_MERGE:-}" ]; then
    ref=$(base)
    [ -z "$ref" ] || options+=(--changed "$ref")
    [ -z "${INPUT_SHARD:-}" ] || options+=(--shard "$INPUT_SHARD")
  fi
  if [ -n "${INPUT_HUNT:-}" ]; then hunt; else scan; fi
}

case ${1:-} in
  identify) identify ;;
  build) build ;;
  work) work ;;
  *) echo "usage: $0 identify|build|work" >&2 && exit 2 ;;
esac
