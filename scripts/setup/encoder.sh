#!/usr/bin/env bash
# Installs ONNX Runtime and RoBERTa-base, in both precisions, for the encoder's tests.
set -euo pipefail
cd "$(dirname "$0")/../.."

for precision in int8 fp32; do
	go run ./cmd/neuroflake model pull FacebookAI/roberta-base --precision "$precision" --cache-dir .tools/encoder
done
