<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="loom.NamedTest" tests="3" skipped="0" failures="1" errors="0" timestamp="2026-12-27T11:07:06.621Z" hostname="vm" time="2.704">
  <properties/>
  <testcase name="dries in time" classname="loom.NamedTest" time="0.02">
    <failure message="org.opentest4j.AssertionFailedError: late" type="org.opentest4j.AssertionFailedError">org.opentest4j.AssertionFailedError: late
	at org.junit.jupiter.api.AssertionUtils.fail(AssertionUtils.java:38)
	at org.junit.jupiter.api.Assertions.fail(Assertions.java:138)
	at loom.NamedTest.a(NamedTest.java:7)
</failure>
  </testcase>
  <testcase name="b()" classname="loom.NamedTest" time="0.005"/>
  <testcase name="dries in time" classname="loom.NamedTest" time="0.015"/>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
