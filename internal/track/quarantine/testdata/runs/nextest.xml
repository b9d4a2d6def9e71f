<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nextest-run" tests="4" failures="1" errors="0" uuid="02a1e238-f216-4662-9bac-bc49372a3c6f" timestamp="2026-12-27T11:11:30.178+00:00" time="0.104">
    <testsuite name="depot" tests="3" disabled="0" errors="0" failures="1">
        <testcase name="b" classname="depot" timestamp="2026-12-27T11:11:30.179+00:00" time="0.007">
        </testcase>
        <testcase name="c" classname="depot" timestamp="2026-12-27T11:11:30.186+00:00" time="0.007">
        </testcase>
        <testcase name="a" classname="depot" timestamp="2026-12-27T11:11:30.179+00:00" time="0.101">
            <failure message="thread &apos;a&apos; (13145) panicked at src/lib.rs:1:18" type="test failure with exit code 101">thread &apos;a&apos; (13145) panicked at src/lib.rs:1:18:
late
stack backtrace:
   0: __rustc::rust_begin_unwind
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/std/src/panicking.rs:689:5
   1: core::panicking::panic_fmt
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/panicking.rs:80:14
   2: depot::a
             at ./src/lib.rs:1:18
   3: depot::a::{{closure}}
             at ./src/lib.rs:1:15
   4: core::ops::function::FnOnce::call_once
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/ops/function.rs:250:5
   5: &lt;fn() -&gt; core::result::Result&lt;(), alloc::string::String&gt; as core::ops::function::FnOnce&lt;()&gt;&gt;::call_once
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/ops/function.rs:250:5
note: Some details are omitted, run with `RUST_BACKTRACE=full` for a verbose backtrace.</failure>
            <system-out>
running 1 test
test a ... FAILED

failures:

failures:
    a

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 2 filtered out; finished in 0.09s

</system-out>
            <system-err>
thread &apos;a&apos; (13145) panicked at src/lib.rs:1:18:
late
stack backtrace:
   0: __rustc::rust_begin_unwind
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/std/src/panicking.rs:689:5
   1: core::panicking::panic_fmt
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/panicking.rs:80:14
   2: depot::a
             at ./src/lib.rs:1:18
   3: depot::a::{{closure}}
             at ./src/lib.rs:1:15
   4: core::ops::function::FnOnce::call_once
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/ops/function.rs:250:5
   5: &lt;fn() -&gt; core::result::Result&lt;(), alloc::string::String&gt; as core::ops::function::FnOnce&lt;()&gt;&gt;::call_once
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/ops/function.rs:250:5
note: Some details are omitted, run with `RUST_BACKTRACE=full` for a verbose backtrace.
</system-err>
        </testcase>
    </testsuite>
    <testsuite name="depot::more" tests="1" disabled="0" errors="0" failures="0">
        <testcase name="d" classname="depot::more" timestamp="2026-12-27T11:11:30.193+00:00" time="0.007">
        </testcase>
    </testsuite>
</testsuites>
