#!/usr/bin/env bash
# Lints the Python example and the check of discovery. Of the example, it type-checks the code that the tests run.
set -euo pipefail
cd "$(dirname "$0")/../.."

tools=.tools/encoder-lint/bin
"$tools/ruff" check --no-cache --quiet examples/python bench/discovery/python.py
"$tools/ruff" format --no-cache --quiet --diff --line-length 120 examples/python bench/discovery/python.py
"$tools/mypy" --strict --no-error-summary --cache-dir .tools/encoder-lint/cache examples/python/shop
"$tools/mypy" --strict --ignore-missing-imports --no-error-summary --cache-dir .tools/encoder-lint/cache bench/discovery/python.py
