<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" version="3.0.2" name="kiln.GlazeTest" time="0.012" tests="2" errors="0" skipped="0" failures="1" flakes="0">
  <properties><property name="surefire.rerunFailingTestsCount" value="2"/></properties>
  <testcase name="shines" classname="kiln.GlazeTest" time="0.04"/>
  <testcase name="dries" classname="kiln.GlazeTest" time="0.019">
    <failure message="late" type="org.opentest4j.AssertionFailedError"><![CDATA[org.opentest4j.AssertionFailedError: late
	at org.junit.jupiter.api.AssertionUtils.fail(AssertionUtils.java:38)
	at org.junit.jupiter.api.Assertions.fail(Assertions.java:138)
	at kiln.GlazeTest.dries(GlazeTest.java:5)
]]></failure>
    <rerunFailure message="late" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: late
	at org.junit.jupiter.api.AssertionUtils.fail(AssertionUtils.java:38)
	at org.junit.jupiter.api.Assertions.fail(Assertions.java:138)
	at kiln.GlazeTest.dries(GlazeTest.java:5)
]]></stackTrace>
    </rerunFailure>
    <rerunFailure message="late" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: late
	at org.junit.jupiter.api.AssertionUtils.fail(AssertionUtils.java:38)
	at org.junit.jupiter.api.Assertions.fail(Assertions.java:138)
	at kiln.GlazeTest.dries(GlazeTest.java:5)
]]></stackTrace>
    </rerunFailure>
  </testcase>
</testsuite>