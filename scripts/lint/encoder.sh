#!/usr/bin/env bash
# Lints and type-checks the script that tunes the encoder, and the one that compares it with transformers. It needs no PyTorch.
set -euo pipefail
cd "$(dirname "$0")/../.."

tools=.tools/encoder-lint/bin
scripts=(internal/predict/encoder/pytorch/tune.py internal/predict/encoder/testdata/reference.py)
"$tools/ruff" check --no-cache --quiet "${scripts[@]}"
"$tools/ruff" format --no-cache --quiet --diff --line-length 120 "${scripts[@]}"
"$tools/mypy" --strict --ignore-missing-imports --no-error-summary --cache-dir .tools/encoder-lint/cache "${scripts[@]}"
