// Puts our runner into each of Vitest's projects, which no flag can do, and reports errors that belong to no test.
import { fileURLToPath } from 'node:url';
import { TestFile, describeError } from './plan.cjs';

export default class {
  /** @param {any} vitest */
  onInit(vitest) {
    for (const project of vitest.projects) {
      project.config.runner = fileURLToPath(new URL('vitest-runner.mjs', import.meta.url));
    }
    // From version 3 on, both hooks at the end are called.
    this.onFinished = parseInt(vitest.version ?? '0', 10) >= 3 ? undefined : this.onTestRunEnd;
  }

  /**
   * @param {unknown} _files
   * @param {any[]} [errors]
   */
  onTestRunEnd(_files, errors = []) {
    for (const error of errors) {
      if (error.VITEST_TEST_PATH) {
        new TestFile(error.VITEST_TEST_PATH).reportSetUp('failed', { text: describeError(error) });
      } else {
        console.error(describeError(error.cause ?? error));
      }
    }
  }
}
