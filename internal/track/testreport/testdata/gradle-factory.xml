<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="loom.NgTest$Fact" tests="2" skipped="0" failures="1" errors="0" timestamp="2026-12-27T11:06:53.734Z" hostname="vm" time="0.033">
  <properties/>
  <testcase name="even" classname="loom.NgTest$Fact" time="0.007">
    <failure message="java.lang.AssertionError: expected [0] but found [1]" type="java.lang.AssertionError">java.lang.AssertionError: expected [0] but found [1]
	at org.testng.Assert.fail(Assert.java:110)
	at org.testng.Assert.failNotEquals(Assert.java:1413)
	at org.testng.Assert.assertEqualsImpl(Assert.java:149)
	at org.testng.Assert.assertEquals(Assert.java:131)
	at org.testng.Assert.assertEquals(Assert.java:1240)
	at org.testng.Assert.assertEquals(Assert.java:1274)
	at loom.NgTest$Fact.even(NgTest.java:7)
	at jdk.proxy1/jdk.proxy1.$Proxy4.stop(Unknown Source)
</failure>
  </testcase>
  <testcase name="even" classname="loom.NgTest$Fact" time="0.0"/>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
