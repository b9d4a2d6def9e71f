#!/usr/bin/env bash
# Type-checks the code that the TypeScript example's tests run, with the compiler's checks for unused and unreachable code.
set -euo pipefail
cd "$(dirname "$0")/../.."

web=.tools/web/node_modules
"$web/.bin/tsc" --noEmit --strict --noUnusedLocals --noUnusedParameters --allowUnreachableCode false --skipLibCheck --target es2022 --module nodenext \
	--typeRoots "$web/@types" --types node examples/typescript/src/{mailer,prices,receipt}.ts
