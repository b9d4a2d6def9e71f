#!/usr/bin/env bash
# Installs ESLint and TypeScript, which check the scripts of the HTML pages.
set -euo pipefail
cd "$(dirname "$0")/../.."

[ -x .tools/web/node_modules/.bin/tsc ] && [ -x .tools/web/node_modules/.bin/eslint ] && exit 0
mkdir -p .tools/web
npm install --silent --prefix .tools/web --ignore-scripts --no-audit --no-fund eslint@9 @eslint/js@9 typescript@5
