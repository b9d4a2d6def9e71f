<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="3" failures="1" errors="0" time="0.622">
  <testsuite name="undefined" errors="0" failures="1" skipped="0" timestamp="2026-12-27T11:15:37" time="0.137" tests="2">
    <testcase classname=" f" name=" f" time="0.016">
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
  <testsuite name="d" errors="0" failures="0" skipped="0" timestamp="2026-12-27T11:15:38" time="0.314" tests="1">
    <testcase classname="d x" name="d x" time="0.003">
    </testcase>
    <testcase classname=" Test execution failure: could be caused by test hooks like &apos;afterAll&apos;." name=" Test execution failure: could be caused by test hooks like &apos;afterAll&apos;." time="0">
      <failure>{&quot;message&quot;:&quot;&quot;,&quot;stack&quot;:&quot;Error: stuck\n    at Object.&lt;anonymous&gt; (/src/js/down.test.js:1:39)\n    at Promise.finally.completed (/src/js/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)\n    at new Promise (&lt;anonymous&gt;)\n    at callAsyncCircusFn (/src/js/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)\n    at _callCircusHook (/src/js/node_modules/jest-circus/build/jestAdapterInit.js:1136:40)\n    at _runTestsForDescribeBlockOnce (/src/js/node_modules/jest-circus/build/jestAdapterInit.js:1039:7)\n    at _runTestsForDescribeBlock (/src/js/node_modules/jest-circus/build/jestAdapterInit.js:824:5)\n    at _runTestsForDescribeBlockOnce (/src/js/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)\n    at _runTestsForDescribeBlock (/src/js/node_modules/jest-circus/build/jestAdapterInit.js:824:5)\n    at run (/src/js/node_modules/jest-circus/build/jestAdapterInit.js:789:3)\n    at runAndTransformResultsToJestFormat (/src/js/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)\n    at jestAdapter (/src/js/node_modules/jest-circus/build/runner.js:111:19)\n    at runTestInternal (/src/js/node_modules/jest-runner/build/index.js:247:16)\n    at runTest (/src/js/node_modules/jest-runner/build/index.js:315:7)&quot;}</failure>
    </testcase>
  </testsuite>
</testsuites>