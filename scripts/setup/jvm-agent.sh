#!/usr/bin/env bash
# Installs the jars that the JVM agent is linted and tested with.
set -euo pipefail
cd "$(dirname "$0")/../.."

jars=$PWD/.tools/jvm-agent/jars
list=scripts/setup/jvm-agent-jars.xml
if ! cmp -s "$list" "$jars/list.xml"; then
	mvn --batch-mode --quiet --file "$list" \
		org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies -DoutputDirectory="$jars.part"
	cp "$list" "$jars.part/list.xml"
	rm -rf "$jars"
	mv "$jars.part" "$jars"
fi
