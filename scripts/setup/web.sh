#!/usr/bin/env bash
# Installs ESLint and TypeScript, which check the scripts of the HTML pages and the hooks for Jest and Vitest.
set -euo pipefail
cd "$(dirname "$0")/../.."

[ -x .tools/web/node_modules/.bin/tsc ] && [ -x .tools/web/node_modules/.bin/eslint ] && [ -d .tools/web/node_modules/@types/node ] && exit 0
mkdir -p .tools/web
npm install --silent --prefix .tools/web --ignore-scripts --no-audit --no-fund eslint@9 @eslint/js@9 typescript@5 @types/node@20
