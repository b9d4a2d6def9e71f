#!/usr/bin/env bash
# Installs the linter and the type checker for the encoder's Python scripts.
set -euo pipefail
cd "$(dirname "$0")/../.."

environment=.tools/encoder-lint
if [ ! -x "$environment/bin/mypy" ] || [ ! -x "$environment/bin/ruff" ]; then
	python3 -m venv "$environment"
	"$environment/bin/pip" install --quiet --no-compile ruff==0.17.8 mypy==2.5.0
fi
