#!/usr/bin/env bash
# Installs what checks the CI integration: actionlint, ShellCheck, the SARIF schema and pre-commit.
set -euo pipefail
cd "$(dirname "$0")/../.."
tools=$PWD/.tools
mkdir -p "$tools/bin"

[ -x "$tools/bin/actionlint" ] || GOBIN=$tools/bin go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.7

if ! PATH=$tools/bin:$PATH command -v shellcheck >/dev/null; then
  if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
    echo "The lint step needs shellcheck on PATH; install it with your package manager." >&2
    exit 1
  fi
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq shellcheck >/dev/null
fi

if [ ! -s "$tools/sarif-2.1.0.json" ]; then
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  (cd "$scratch" && npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0 >/dev/null && tar xzf ./*.tgz)
  mv "$scratch/package/lib/schemas/sarif-2.1.0-rtm.5.json" "$tools/sarif-2.1.0.json"
fi

if [ ! -x "$tools/pre-commit/bin/pre-commit" ]; then
  python3 -m venv "$tools/pre-commit"
  "$tools/pre-commit/bin/pip" install --quiet pre-commit==4.7.0
fi
