<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="2" failures="1" errors="0" time="0.017209578">
    <testsuite name="v.spec.mjs" timestamp="2026-12-27T11:11:24.192Z" hostname="vm" tests="2" failures="1" errors="0" skipped="0" time="0.017209578">
        <testcase classname="v.spec.mjs" name="f" time="0.015058517">
            <system-err>
ERROR no reply

            </system-err>
            <failure message="expected [ 1, 2, 3 ] to deeply equal [ 3, 2, 1 ]" type="AssertionError">
AssertionError: expected [ 1, 2, 3 ] to deeply equal [ 3, 2, 1 ]

- Expected
+ Received

  [
-   3,
-   2,
    1,
+   2,
+   3,
  ]

 ❯ v.spec.mjs:1:94
            </failure>
        </testcase>
        <testcase classname="v.spec.mjs" name="ok" time="0.000477661">
        </testcase>
    </testsuite>
</testsuites>
