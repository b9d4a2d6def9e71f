<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="loom.SetupTest" tests="3" skipped="0" failures="1" errors="0" timestamp="2026-12-27T11:07:07.016Z" hostname="vm" time="2.552">
  <properties/>
  <testcase name="initializationError" classname="loom.SetupTest" time="0.012">
    <failure message="java.lang.IllegalStateException: no yarn" type="java.lang.IllegalStateException">java.lang.IllegalStateException: no yarn
	at loom.SetupTest.up(SetupTest.java:7)
</failure>
  </testcase>
  <testcase name="a()" classname="loom.SetupTest" time="0.003"/>
  <testcase name="initializationError" classname="loom.SetupTest" time="0.0"/>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
