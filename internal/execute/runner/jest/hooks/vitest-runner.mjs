// Extends the runner in Vitest's workers, to order a file's tests and report them as they end.
import { pathToFileURL } from 'node:url';
import { TestFile, describeError, plan, write } from './plan.cjs';

// The base class moved to the main module in version 4.1.
const load = (/** @type {string} */ path) => import(new URL(path, pathToFileURL(plan.tool)).href);
const Base = (await load('dist/index.js')).TestRunner ?? (await load('dist/runners.js')).VitestTestRunner;

const now = Date.now;
const tree = { titleOf: (/** @type {any} */ task) => task.name, childrenOf: (/** @type {any} */ task) => task.tasks };

/** @type {(task: any) => any[]} */
const everyTask = (task) => [task, ...(task.tasks ?? []).flatMap(everyTask)];

/** @type {(task: any) => string} The snapshots of the tests that we leave out look obsolete, which fails a file in CI. */
const errorsOf = (task) =>
  (task.result?.errors ?? [])
    .map(describeError)
    .filter((/** @type {string} */ text) => !text.startsWith('Error: Obsolete snapshots found'))
    .join('\n');

/** @type {(task: any) => boolean} */
const isSkipped = (task) => Boolean(task) && (['skip', 'todo'].includes(task.mode) || isSkipped(task.suite));

export default class extends Base {
  /** @type {Map<any, import('./plan.cjs').Identity[]>} The turns that each test has left. */
  #waiting = new Map();
  /** @type {Map<any, import('./plan.cjs').Identity>} */
  #running = new Map();
  #began = 0;

  /** @param {string[]} paths */
  async onBeforeCollect(paths) {
    this.#began = now();
    paths.slice(0, 1).forEach((path) => new TestFile(path).reportSetUp('started'));
    await super.onBeforeCollect?.(paths);
  }

  /** @param {any} suite */
  #arrange(suite) {
    const file = new TestFile(suite.filepath);
    if (suite.result?.state === 'fail') {
      file.reportSetUp('failed', { unloaded: true, text: errorsOf(suite) });
      return;
    }
    file.reportSetUp('passed', { seconds: (now() - this.#began) / 1000 });
    file.reportSetUp('started');
    const count = file.arrange(suite, tree, ({ test, identity }) => {
      if (isSkipped(test)) {
        write({ ...identity, status: 'skipped' });
        return undefined;
      }
      this.#waiting.set(test, [...(this.#waiting.get(test) ?? []), identity]);
      return test;
    });
    everyTask(suite).forEach((task) => (task.shuffle = false));
    if (count === 0) {
      suite.mode = 'skip';
      file.reportSetUp('ended');
    }
  }

  /** Reports the tests that have ended. One that skips itself does so without a hook. */
  #settle() {
    for (const [test, identity] of this.#running) {
      const { state, retryCount, duration, note } = test.result ?? {};
      if (state === 'run' || (state === undefined && !isSkipped(test))) {
        continue;
      }
      this.#running.delete(test);
      const seconds = (duration ?? 0) / 1000;
      if (state === 'fail' || retryCount > 0) {
        write({ ...identity, status: 'failed', seconds, text: errorsOf(test) || 'an attempt failed before a retry passed' });
      }
      if (state !== 'fail') {
        write({ ...identity, status: state === 'pass' ? 'passed' : 'skipped', seconds, message: note });
      }
    }
  }

  /** @param {any} suite */
  async onBeforeRunSuite(suite) {
    if (suite.filepath) {
      this.#arrange(suite);
    }
    await super.onBeforeRunSuite?.(suite);
  }

  /** @param {any} test */
  async onBeforeRunTask(test) {
    if (!test.concurrent) {
      this.#settle();
    }
    const identity = this.#waiting.get(test)?.shift();
    if (identity) {
      // A repeat is the same task once more, and Vitest does not run one that has failed.
      test.result = undefined;
      this.#running.set(test, identity);
      write({ ...identity, status: 'started' });
    }
    await super.onBeforeRunTask?.(test);
  }

  /** @param {any} test */
  async onAfterRunTask(test) {
    await super.onAfterRunTask?.(test);
    if (!test.concurrent) {
      this.#settle();
    }
  }

  /** @param {any} suite */
  async onAfterRunSuite(suite) {
    this.#settle();
    await super.onAfterRunSuite?.(suite);
    const text = errorsOf(suite);
    // As in Jest, the tests that a failed beforeAll kept from running have failed with it.
    const prevented = everyTask(suite).flatMap((task) => this.#waiting.get(task)?.splice(0) ?? []);
    prevented.forEach((identity) => write({ ...identity, status: text ? 'failed' : 'skipped', text }));
    if (text && prevented.length === 0) {
      new TestFile((suite.file ?? suite).filepath).reportSetUp('failed', { text });
    } else if (suite.filepath) {
      new TestFile(suite.filepath).reportSetUp('ended');
    }
  }
}
