// Wraps the framework that Jest runs each file with, to order its tests and report them as they end.
'use strict';

const { createRequire } = require('module');
const { TestFile, describeError, plan, write } = require('./plan.cjs');

// Package managers may hide a package from all but those that depend on it.
const fromJest = ['jest-cli', 'jest-config'].reduce((from, name) => createRequire(from.resolve(name)), createRequire(plan.tool));

/** Whether the file that Jest is at got as far as its tests, and whether any of them was asked for. */
const current = { loaded: false, wanted: true };

/**
 * Jest numbers the snapshots of a title as it takes them, so a repeat must start from one again.
 * @param {any} global
 * @param {any} test
 */
function forgetSnapshots(global, test) {
  const counters = global[Symbol.for('$$jest-matchers-object')]?.state?.snapshotState?._counters ?? new Map();
  let name = test.name;
  for (let block = test.parent; block.parent; block = block.parent) {
    name = `${block.name} ${name}`;
  }
  for (const key of counters.keys()) {
    if (key === name || key.startsWith(name + ': ')) {
      counters.delete(key);
    }
  }
}

/**
 * @param {InstanceType<typeof TestFile>} file
 * @param {any} environment
 * @returns {(event: any, state: any) => void}
 */
function listener(file, environment) {
  const began = Date.now();
  /** @type {Map<any, import('./plan.cjs').Turn>} */
  const turns = new Map();
  const tree = { titleOf: (/** @type {any} */ node) => node.name, childrenOf: (/** @type {any} */ node) => node.children };
  return ({ name, test }, state) => {
    const turn = turns.get(test);
    if (name === 'run_start') {
      current.loaded = true;
      file.reportSetUp('passed', { seconds: (Date.now() - began) / 1000 });
      file.reportSetUp('started');
      const count = file.arrange(state.rootDescribeBlock, tree, (planned) => {
        const node = planned.repeated ? { ...planned.test, errors: [], retryReasons: [] } : planned.test;
        turns.set(node, planned);
        return node;
      });
      current.wanted = count > 0;
    } else if (turn && name === 'test_start') {
      write({ ...turn.identity, status: 'started' });
      if (turn.repeated && ['', '[1]'].includes(turn.identity.case)) {
        forgetSnapshots(environment.global, test);
      }
    } else if (turn && (name === 'test_skip' || name === 'test_todo')) {
      write({ ...turn.identity, status: 'skipped' });
    } else if (turn && name === 'test_done') {
      // An error comes alone, or with the place where the test was declared.
      const text = test.errors.map((/** @type {any} */ error) => describeError(Array.isArray(error) ? (error[0] ?? error[1]) : error)).join('\n');
      write({ ...turn.identity, status: test.errors.length > 0 ? 'failed' : 'passed', text, seconds: (test.duration ?? 0) / 1000 });
    }
  };
}

/**
 * Before version 27, Jest runs files with Jasmine, which can select tests but not order them.
 * @param {InstanceType<typeof TestFile>} file
 * @param {any[]} args
 */
async function runWithJasmine(file, [globalConfig, ...rest]) {
  const titles = file.steps.flatMap((step) => step.titles);
  const pattern = titles.map((title) => `^ ?${title.replace(/[^\w ]/g, '\\$&').replace(/ \\> /g, '(?: >)? ')}$`).join('|');
  const result = await fromJest('jest-jasmine2')(titles.includes('') ? globalConfig : { ...globalConfig, testNamePattern: pattern }, ...rest);
  current.loaded = true;
  const tests = result.testResults.map((/** @type {any} */ test) => ({ test, titles: [...test.ancestorTitles, test.title].filter(Boolean) }));
  for (const { test, identity } of file.turns(tests)) {
    const status = ['passed', 'failed'].includes(test.status) ? test.status : 'skipped';
    write({ ...identity, status, text: test.failureMessages.join('\n'), seconds: (test.duration ?? 0) / 1000 });
  }
  return result;
}

/** @param {any[]} args */
async function runFile(...args) {
  const [, , environment, , path] = args;
  const file = new TestFile(path);
  file.reportSetUp('started');
  if (parseInt(createRequire(plan.tool)('../package.json').version, 10) < 27) {
    return runWithJasmine(file, args);
  }
  const own = environment.handleTestEvent;
  const listen = listener(file, environment);
  environment.handleTestEvent = (/** @type {any} */ event, /** @type {any} */ state) => {
    listen(event, state);
    return own?.call(environment, event, state);
  };
  const circus = fromJest('jest-circus/runner');
  return (circus.default ?? circus)(...args);
}

module.exports = Object.assign(runFile, { current });
