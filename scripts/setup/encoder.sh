#!/usr/bin/env bash
# Installs ONNX Runtime, RoBERTa-base and MiniLM, in both precisions, for the encoder's tests.
set -euo pipefail
cd "$(dirname "$0")/../.."

for precision in int8 fp32; do
	for encoder in FacebookAI/roberta-base sentence-transformers/all-MiniLM-L6-v2; do
		go run ./cmd/neuroflake model pull "$encoder" --precision "$precision" --cache-dir .tools/encoder
	done
done
