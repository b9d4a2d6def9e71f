// Writes Vitest's results as Jest writes its own, with the retries and the errors that Vitest's reports leave out.
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';

const planFile = String(process.env.NEUROFLAKE_BUILD_PLAN);
/** @type {{keepGoing: boolean, addsDefault: boolean, only: Record<string, string[]> | null}} */
const plan = JSON.parse(readFileSync(planFile, 'utf8'));

/** @param {any} error */
function describe(error) {
  const stack = String(error?.stack ?? '');
  const headline = `${error?.name ?? 'Error'}: ${error?.message ?? error}`;
  return [headline, ...stack.split('\n').filter((line) => /^\s+at /.test(line))].join('\n');
}

/**
 * @param {any} task
 * @param {string[]} ancestorTitles
 */
function describeTest(task, ancestorTitles) {
  const { state, duration = 0, errors = [], retryCount = 0 } = task.result ?? {};
  const isSkipped = state === 'skip' || state === 'todo' || (state === undefined && task.mode !== 'run');
  const status = state === 'pass' ? 'passed' : state === 'fail' ? 'failed' : isSkipped ? 'skipped' : 'unfinished';
  const messages = errors.map(describe);
  // The errors of all attempts are in one list.
  const retryReasons = messages.splice(0, status === 'failed' ? Math.min(retryCount, messages.length - 1) : retryCount);
  return { ancestorTitles, title: task.name, status, duration, invocations: retryCount + 1, retryReasons, failureMessages: status === 'failed' ? messages : [] };
}

/**
 * @param {any} file
 * @param {string} root
 */
function describeFile(file, root) {
  /** @type {{status: string}[]} */
  const assertionResults = [];
  /** @type {string[]} */
  const errors = [];
  /** @type {(suite: any, titles: string[]) => void} */
  const visit = (suite, titles) => {
    errors.push(...(suite.result?.errors ?? []).map(describe));
    for (const task of suite.tasks) {
      if (task.tasks) {
        visit(task, [...titles, task.name]);
      } else {
        assertionResults.push(describeTest(task, titles));
      }
    }
  };
  visit(file, []);
  const status = file.result?.state === 'fail' ? 'failed' : 'passed';
  return { name: relative(root, file.filepath), status, setupError: errors.join('\n'), assertionResults };
}

const PRINTING = ['default', 'basic', 'verbose', 'dot', 'tree', 'tap', 'tap-flat', 'minimal', 'agent'];

/**
 * Starts the reporters of the project's settings, which any on the command line replace. Those that print are left to the default one.
 * @param {any} vitest
 */
async function restoreReporters(vitest) {
  const { resolve } = createRequire(join(vitest.config.root, 'package.json'));
  /** @param {string} name */
  const load = (name) => import(pathToFileURL(resolve(name)).href);
  for (const entry of [(vitest.vite ?? vitest.server).config.test?.reporters ?? []].flat()) {
    const [name, options = {}] = [entry].flat();
    if (!PRINTING.includes(name)) {
      let reporter = name;
      if (typeof name === 'string') {
        const { ReportersMap } = await load(parseInt(vitest.version, 10) >= 5 ? 'vitest/node' : 'vitest/reporters');
        reporter = new (ReportersMap[name] ?? (await load(name)).default)(options);
      }
      vitest.reporters.push(reporter);
      await reporter.onInit?.(vitest);
    }
  }
}

export default class {
  /** @param {any} vitest */
  async onInit(vitest) {
    this.root = vitest.config.root;
    this.toleratesErrors = vitest.config.dangerouslyIgnoreUnhandledErrors;
    // The command line refuses a flag twice, and a package's script may have given these.
    for (const { config } of [vitest, ...vitest.projects]) {
      if (plan.keepGoing) {
        config.bail = 0;
        config.coverage.reportOnFailure = true;
      }
      if (plan.only) {
        config.shard = undefined;
        config.testNamePattern = new RegExp(Object.values(plan.only).flat().join('|'));
      }
    }
    if (plan.keepGoing && vitest.coverageProvider?.options) {
      vitest.coverageProvider.options.reportOnFailure = true;
    }
    // From version 3 on, both hooks at the end are called.
    this.onFinished = parseInt(vitest.version ?? '0', 10) >= 3 ? undefined : this.onTestRunEnd;
    // With more than the two that we name, the user chose on the command line.
    if (plan.addsDefault && !plan.only && vitest.reporters.length === 2) {
      await restoreReporters(vitest).catch((error) => console.error(`neuroflake cannot start a reporter of the settings; name it with --reporter: ${error}`));
    }
  }

  /**
   * @param {any[]} modules
   * @param {any[]} [unhandled]
   */
  onTestRunEnd(modules = [], unhandled = []) {
    const errors = this.toleratesErrors ? [] : unhandled;
    const testResults = modules.map((module) => describeFile(module.task ?? module, this.root));
    const result = { success: true, testResults, errors: errors.map((error) => describe(error.cause ?? error)) };
    writeFileSync(join(dirname(planFile), `result-${randomUUID()}.json`), JSON.stringify(result));
    if (plan.keepGoing && errors.length === 0 && testResults.some((file) => file.status === 'failed')) {
      // Thresholds and teardowns come later, and set it again.
      process.exitCode = 0;
    }
  }
}
