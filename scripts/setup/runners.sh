#!/usr/bin/env bash
# Installs the test runners that the rerun tests drive. Maven, cargo and Go must be on the PATH already.
set -euo pipefail
cd "$(dirname "$0")/../.."

tools=$PWD/.tools/runners
mkdir -p "$tools" .tools/bin

if [ ! -e "$tools/node_modules/jest" ] || [ ! -e "$tools/node_modules/vitest" ]; then
	npm install --prefix "$tools" --silent --ignore-scripts --no-package-lock jest@30 vitest@3
fi

if [ ! -e "$tools/vitest5/node_modules/vitest" ]; then
	npm install --prefix "$tools/vitest5" --silent --ignore-scripts --no-package-lock vitest@5
fi

if [ ! -x "$tools/venv/bin/coverage" ]; then
	python3 -m venv "$tools/venv"
	"$tools/venv/bin/pip" install --quiet pytest==9.2.0 pytest-rerunfailures==16.7 pytest-cov==7.1.0 pytest-xdist==3.9.0
fi

# fetch PROGRAM VERSION installs a program that is not on the PATH.
fetch() {
	if [ -x ".tools/bin/$1" ] || command -v "$1" >/dev/null; then
		return
	fi
	if ! command -v micromamba >/dev/null; then
		echo "$1 is missing: put it on the PATH, or install micromamba so that this script can fetch it." >&2
		exit 1
	fi
	micromamba create --yes --quiet --prefix "$tools/$1" --channel conda-forge --no-deps "$1=$2"
	ln -sf "../runners/$1/bin/$1" ".tools/bin/$1"
}

fetch gradle 9.3.1
fetch cargo-nextest 0.9.132
