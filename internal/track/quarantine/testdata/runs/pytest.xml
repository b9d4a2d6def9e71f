<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="2" time="0.052" timestamp="2026-12-27T11:11:15.758271+00:00" hostname="vm"><testcase classname="test_c" name="test_f" time="0.001"><failure message="Failed: slow">def test_f():
        app.a(); print("ERROR: no reply\nFAIL soon"); logging.error("late")
&gt;       pytest.fail("slow")
E       Failed: slow

test_c.py:4: Failed</failure></testcase><testcase classname="test_c" name="test_ok" time="0.000" /></testsuite></testsuites>