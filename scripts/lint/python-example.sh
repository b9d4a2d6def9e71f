#!/usr/bin/env bash
# Lints the Python example, and type-checks the code that its tests run.
set -euo pipefail
cd "$(dirname "$0")/../.."

tools=.tools/encoder-lint/bin
"$tools/ruff" check --no-cache --quiet examples/python
"$tools/ruff" format --no-cache --quiet --diff --line-length 120 examples/python
"$tools/mypy" --strict --no-error-summary --cache-dir .tools/encoder-lint/cache examples/python/shop
