#!/usr/bin/env bash
# Installs the pinned PyTorch for the tests of tuning. conda-forge's build for the CPU is a tenth of the size of PyPI's.
set -euo pipefail
cd "$(dirname "$0")/../.."

prefix=$PWD/.tools/pytorch
pinned=$(cat internal/predict/encoder/pytorch/requirements.txt)
if compgen -G "$prefix/lib/python3*/site-packages/torch-${pinned#*==}*" >/dev/null; then
	exit 0
fi
rm -rf "$prefix"
if command -v micromamba >/dev/null; then
	micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge python=3.12 "pytorch=${pinned#*==}=cpu_generic*"
else
	python3 -m venv "$prefix"
	"$prefix/bin/pip" install --quiet "$pinned"
fi
