#!/usr/bin/env bash
# Lints and type-checks the script that compares the encoder with transformers. It needs no PyTorch.
set -euo pipefail
cd "$(dirname "$0")/../.."

tools=.tools/encoder-lint/bin
script=internal/predict/encoder/testdata/reference.py
"$tools/ruff" check --no-cache --quiet "$script"
"$tools/ruff" format --no-cache --quiet --diff --line-length 120 "$script"
"$tools/mypy" --strict --ignore-missing-imports --no-error-summary --cache-dir .tools/encoder-lint/cache "$script"
