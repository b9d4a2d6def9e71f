#!/usr/bin/env bash
# Checks the GitHub Action, its script and the example workflows.
set -euo pipefail
cd "$(dirname "$0")/../.."
PATH=$PWD/.tools/bin:$PATH

shellcheck scripts/action.sh

# actionlint checks an action's inputs and outputs when a checkout holds it where the workflows say.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/.git" "$scratch/.github/workflows" "$scratch/tools/neuroflake"
cp action.yml "$scratch/tools/neuroflake/"
cp examples/ci/github*.yml "$scratch/.github/workflows/"

# It does not look into a composite action's steps, so they are checked as a workflow with the same inputs.
{
  printf 'on:\n  workflow_call:\n    inputs:\n'
  sed -n '/^inputs:/,/^outputs:/s/^  \([a-z-]*\):$/      \1: {type: string}/p' action.yml
  printf 'jobs:\n action:\n  runs-on: ubuntu-latest\n'
  sed -n '/^  steps:/,$p' action.yml
} >"$scratch/.github/workflows/steps.yml"

cd "$scratch" && actionlint
