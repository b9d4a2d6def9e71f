<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="5" failures="2" errors="0" time="0.022635363">
    <testsuite name="s.spec.mjs" timestamp="2026-12-27T11:11:26.166Z" hostname="vm" tests="2" failures="1" errors="0" skipped="1" time="0.007183664">
        <testcase classname="s.spec.mjs" name="d &gt; x" time="0">
            <skipped/>
        </testcase>
        <testcase classname="s.spec.mjs" name="d" time="0.005842774">
            <failure message="no db" type="Error">
Error: no db
 ❯ s.spec.mjs:1:40
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="u.spec.mjs" timestamp="2026-12-27T11:11:26.170Z" hostname="vm" tests="1" failures="0" errors="0" skipped="0" time="0.003182984">
        <testcase classname="u.spec.mjs" name="u" time="0.001711581">
        </testcase>
    </testsuite>
    <testsuite name="v.spec.mjs" timestamp="2026-12-27T11:11:26.170Z" hostname="vm" tests="2" failures="1" errors="0" skipped="0" time="0.012268715">
        <testcase classname="v.spec.mjs" name="f" time="0.010547857">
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
        <testcase classname="v.spec.mjs" name="ok" time="0.00027887">
        </testcase>
    </testsuite>
</testsuites>
