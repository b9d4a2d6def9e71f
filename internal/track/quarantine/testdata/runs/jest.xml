<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="2" failures="1" errors="0" time="0.409">
  <testsuite name="undefined" errors="0" failures="1" skipped="0" timestamp="2026-12-27T11:15:36" time="0.197" tests="2">
    <testcase classname=" f" name=" f" time="0.034">
      <failure>Error: expect(received).toEqual(expected) // deep equality

- Expected  - 2
+ Received  + 2

  Array [
-   3,
-   2,
    1,
+   2,
+   3,
  ]
    at Object.toEqual (/src/js/c.test.js:1:98)
    at Promise.finally.completed (/src/js/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)
    at new Promise (&lt;anonymous&gt;)
    at callAsyncCircusFn (/src/js/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)
    at _callCircusTest (/src/js/node_modules/jest-circus/build/jestAdapterInit.js:1167:40)
    at _runTestInContext (/src/js/node_modules/jest-circus/build/jestAdapterInit.js:1103:3)
    at runTestWithContext (/src/js/node_modules/jest-circus/build/jestAdapterInit.js:996:5)
    at _runTestsForDescribeBlockOnce (/src/js/node_modules/jest-circus/build/jestAdapterInit.js:1008:11)
    at _runTestsForDescribeBlock (/src/js/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at run (/src/js/node_modules/jest-circus/build/jestAdapterInit.js:789:3)
    at runAndTransformResultsToJestFormat (/src/js/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/src/js/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/src/js/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/src/js/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname=" ok" name=" ok" time="0.001">
    </testcase>
  </testsuite>
</testsuites>