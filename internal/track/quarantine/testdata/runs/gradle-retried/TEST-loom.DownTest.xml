<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="loom.DownTest" tests="4" skipped="0" failures="2" errors="0" timestamp="2026-12-27T11:07:06.440Z" hostname="vm" time="2.861">
  <properties/>
  <testcase name="a()" classname="loom.DownTest" time="0.067"/>
  <testcase name="executionError" classname="loom.DownTest" time="0.013">
    <failure message="java.lang.IllegalStateException: stuck" type="java.lang.IllegalStateException">java.lang.IllegalStateException: stuck
	at loom.DownTest.down(DownTest.java:7)
</failure>
  </testcase>
  <testcase name="a()" classname="loom.DownTest" time="0.043"/>
  <testcase name="executionError" classname="loom.DownTest" time="0.002">
    <failure message="java.lang.IllegalStateException: stuck" type="java.lang.IllegalStateException">java.lang.IllegalStateException: stuck
	at loom.DownTest.down(DownTest.java:7)
</failure>
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
