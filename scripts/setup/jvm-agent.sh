#!/usr/bin/env bash
# Installs the jars that the JVM agent is linted and tested with.
set -euo pipefail
cd "$(dirname "$0")/../.."

jars=$PWD/.tools/jvm-agent/jars
if [ ! -d "$jars" ]; then
	mvn --batch-mode --quiet --file scripts/setup/jvm-agent-jars.xml \
		org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies -DoutputDirectory="$jars.part"
	mv "$jars.part" "$jars"
fi
