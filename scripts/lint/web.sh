#!/usr/bin/env bash
# Lints and type-checks the scripts of the HTML pages.
set -euo pipefail
cd "$(dirname "$0")/../.."
bin=.tools/web/node_modules/.bin

"$bin/eslint" --config internal/render/webpage/eslint.config.mjs internal/render/webpage/*.js
"$bin/tsc" --noEmit --allowJs --checkJs --strict --skipLibCheck --target es2022 --module es2022 --lib es2022,dom --typeRoots none internal/render/webpage/*.js
