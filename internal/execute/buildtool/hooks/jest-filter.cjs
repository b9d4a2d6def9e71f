// Keeps the files that a retry asks for.
'use strict';

const { readFileSync } = require('fs');
const { resolve } = require('path');

const plan = JSON.parse(readFileSync(String(process.env.NEUROFLAKE_BUILD_PLAN), 'utf8'));
const wanted = new Set(Object.keys(plan.only).map((file) => resolve(file)));

/** @param {string[]} files */
module.exports = (files) => ({
  // Jest 30 reads paths, and earlier versions objects. Each passes over the other kind.
  filtered: files.filter((file) => wanted.has(file)).flatMap((test) => [test, { test }]),
});
