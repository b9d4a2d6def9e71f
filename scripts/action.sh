#!/usr/bin/env bash
# The steps of the GitHub Action in action.yml.
set -euo pipefail
bin=$RUNNER_TEMP/neuroflake-bin

# identify gives the key under which the built command is cached.
identify() {
  cd "$GITHUB_ACTION_PATH"
  digest=$(find . -name .git -prune -o -type f -print | LC_ALL=C sort | tr '\n' '\0' | xargs -0 cat | git hash-object --stdin)
  echo "digest=$digest" >>"$GITHUB_OUTPUT"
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

scan() {
  local folder name=scan options=() operands=()
  folder=$(mktemp -d "$RUNNER_TEMP/neuroflake.XXXXXX")
  [ -z "${INPUT_SHARD:-}" ] || name=shard-${INPUT_SHARD%%/*}
  for format in json sarif html; do
    options+=(--output "$format=$folder/$name.$format")
    echo "$format=$folder/$name.$format" >>"$GITHUB_OUTPUT"
  done
  [ -z "${INPUT_FAIL_ON:-}" ] || options+=(--fail-on "$INPUT_FAIL_ON")
  [ -z "${INPUT_BASELINE:-}" ] || options+=(--baseline "$INPUT_BASELINE")
  [ -z "${GITHUB_PATH:-}" ] || echo "$bin" >>"$GITHUB_PATH"

  if [ -n "${INPUT_MERGE:-}" ]; then
    exec "$bin/neuroflake" merge --format github "${options[@]}" -- "$INPUT_MERGE"/*.json
  fi
  ref=$(base)
  [ -z "$ref" ] || options+=(--changed "$ref")
  if [ -n "${INPUT_SHARD:-}" ]; then
    # The job that merges the shards annotates them all.
    options+=(--shard "$INPUT_SHARD" --format text)
  else
    options+=(--format github)
  fi
  while read -r path; do
    [ -z "$path" ] || operands+=("$path")
  done <<<"${INPUT_PATHS:-.}"
  exec "$bin/neuroflake" scan "${options[@]}" -- "${operands[@]}"
}

case ${1:-} in
  identify) identify ;;
  build) build ;;
  scan) scan ;;
  *) echo "usage: $0 identify|build|scan" >&2 && exit 2 ;;
esac
