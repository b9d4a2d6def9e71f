<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" version="3.0.2" name="kiln.TwiceTest" time="0.002" tests="1" errors="0" skipped="0" failures="0" flakes="1">
  <properties><property name="surefire.rerunFailingTestsCount" value="2"/></properties>
  <testcase name="fires" classname="kiln.TwiceTest" time="0.001">
    <flakyFailure message="late" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: late
	at org.junit.jupiter.api.AssertionUtils.fail(AssertionUtils.java:38)
	at org.junit.jupiter.api.Assertions.fail(Assertions.java:138)
	at kiln.TwiceTest.fires(TwiceTest.java:5)
]]></stackTrace>
    </flakyFailure>
    <flakyFailure message="late" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: late
	at org.junit.jupiter.api.AssertionUtils.fail(AssertionUtils.java:38)
	at org.junit.jupiter.api.Assertions.fail(Assertions.java:138)
	at kiln.TwiceTest.fires(TwiceTest.java:5)
]]></stackTrace>
    </flakyFailure>
  </testcase>
</testsuite>