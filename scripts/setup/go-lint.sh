#!/usr/bin/env bash
# Installs golangci-lint, built with this Go so that it understands the code.
set -euo pipefail
cd "$(dirname "$0")/../.."

[ -x .tools/bin/golangci-lint ] || GOBIN=$PWD/.tools/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
