#!/usr/bin/env bash
# Installs the runners against whose reports the ids of JavaScript's tests are checked. Playwright needs no browser for that.
set -euo pipefail
cd "$(dirname "$0")/../.."

if [ ! -e .tools/script/node_modules/mocha ]; then
	npm install --prefix .tools/script --silent --ignore-scripts --no-package-lock mocha@12 @playwright/test@1.66
fi
