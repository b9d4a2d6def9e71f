#!/usr/bin/env bash
# Lints and type-checks the code that we put inside test runners.
set -euo pipefail
cd "$(dirname "$0")/../.."

python=.tools/encoder-lint/bin
plugins=(internal/execute/runner/pytest/plugin/*.py internal/execute/buildtool/hooks/*.py)
"$python/ruff" check --no-cache --quiet --target-version py38 "${plugins[@]}"
"$python/ruff" format --no-cache --quiet --diff --line-length 120 "${plugins[@]}"
"$python/mypy" --strict --no-error-summary --python-executable .tools/runners/venv/bin/python --cache-dir .tools/runners/mypy "${plugins[@]}"

hooks=(internal/execute/runner/jest/hooks/*js internal/execute/buildtool/hooks/*js)
web=.tools/web/node_modules
"$web/.bin/eslint" --config internal/render/webpage/eslint.config.mjs "${hooks[@]}"
"$web/.bin/tsc" --noEmit --allowJs --checkJs --strict --skipLibCheck --target es2022 --module nodenext --typeRoots "$web/@types" --types node "${hooks[@]}"

jars=$(printf '%s:' .tools/runners/jars/*.jar)
launcher=internal/execute/runner/jvm/launcher
recorder=internal/execute/runner/jvm/recorder
javac --release 8 -Xlint:all,-options,-path -Werror -proc:none -cp "$jars" -d .tools/runners/classes "$launcher"/*.java "$recorder"/*.java "$recorder"/api/*.java
java -XX:TieredStopAtLevel=1 -cp "$jars" -Dorg.checkstyle.google.severity=error com.puppycrawl.tools.checkstyle.Main -c /google_checks.xml "$launcher" "$recorder"
java -XX:TieredStopAtLevel=1 -cp "$jars" org.codenarc.CodeNarc -basedir=internal/execute '-includes=**/*.init.gradle' -report=text:stdout -failOnError=true \
	-rulesetfiles=rulesets/basic.xml,rulesets/braces.xml,rulesets/exceptions.xml,rulesets/imports.xml,rulesets/unused.xml \
	-maxPriority1Violations=0 -maxPriority2Violations=0 -maxPriority3Violations=0
