#!/usr/bin/env bash
# Installs the checkers for the code that rerun puts inside test runners: Java, Gradle scripts, a pytest plugin, and hooks for Jest and Vitest.
set -euo pipefail
cd "$(dirname "$0")/../.."

scripts/setup/runners.sh
scripts/setup/encoder-lint.sh
scripts/setup/web.sh

if [ ! -d .tools/runners/jars ]; then
	mvn --batch-mode --quiet --file scripts/lint/runners-jars.xml \
		org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies -DoutputDirectory="$PWD/.tools/runners/jars.part"
	mv .tools/runners/jars.part .tools/runners/jars
fi
