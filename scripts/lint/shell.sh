#!/usr/bin/env bash
# Lints the project's own shell scripts.
set -euo pipefail
cd "$(dirname "$0")/../.."
PATH=$PWD/.tools/bin:$PATH

shellcheck .ci/run scripts/{test,toolchains,test-release,release,train-models} bench/figures bench/run/* bench/discovery/*.sh scripts/{setup,lint}/*.sh
