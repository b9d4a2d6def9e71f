import js from "../../../.tools/web/node_modules/@eslint/js/src/index.js";

// The type checker knows the browser's globals, so it is the one to find undefined names.
export default [js.configs.recommended, { rules: { "no-undef": "off" } }];
