#!/usr/bin/env bash
# Lints and type-checks the JVM agent.
set -euo pipefail
cd "$(dirname "$0")/../.."

agent=internal/execute/runner/jvm/agent/java
mkdir -p .tools/jvm-agent/classes
javac --release 8 -Xlint:all,-options,-path -Werror -proc:none -cp '.tools/jvm-agent/jars/*' -d .tools/jvm-agent/classes "$agent"/*.java
java -XX:TieredStopAtLevel=1 -cp '.tools/runners/jars/*' -Dorg.checkstyle.google.severity=error com.puppycrawl.tools.checkstyle.Main -c /google_checks.xml "$agent"
