// Reports what goes wrong around a file's tests. Jest runs in one process here, so this shares the runner's state.
'use strict';

const { current } = require('./jest-runner.cjs');
const { TestFile, describeError } = require('./plan.cjs');

module.exports = class {
  onTestStart() {
    Object.assign(current, { loaded: false, wanted: true });
  }

  /**
   * @param {{path: string}} test
   * @param {{testExecError?: any, failureMessage?: string}} result
   */
  onTestResult({ path }, { testExecError, failureMessage }) {
    const file = new TestFile(path);
    if (!testExecError || !current.wanted) {
      file.reportSetUp('ended');
      return;
    }
    const text = testExecError.message || testExecError.stack ? describeError(testExecError) : String(failureMessage);
    // Jest puts a page of general advice before a syntax error.
    file.reportSetUp('failed', { unloaded: !current.loaded, text: text.slice(Math.max(0, text.lastIndexOf('SyntaxError: '))).trim() });
  }
};
