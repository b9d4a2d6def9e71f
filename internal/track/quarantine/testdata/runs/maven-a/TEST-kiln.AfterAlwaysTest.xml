<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" version="3.0.2" name="kiln.AfterAlwaysTest" time="0.003" tests="2" errors="0" skipped="0" failures="0" flakes="1">
  <properties><property name="surefire.rerunFailingTestsCount" value="2"/></properties>
  <testcase name="fires" classname="kiln.AfterAlwaysTest" time="0.001"/>
  <testcase name="fires" classname="kiln.AfterAlwaysTest" time="0.001"/>
  <testcase name="fires" classname="kiln.AfterAlwaysTest" time="0.001"/>
  <testcase name="" classname="kiln.AfterAlwaysTest" time="0.012">
    <flakyError message="door stuck" type="java.lang.IllegalStateException">
      <stackTrace><![CDATA[java.lang.IllegalStateException: door stuck
	at kiln.AfterAlwaysTest.cool(AfterAlwaysTest.java:5)
]]></stackTrace>
    </flakyError>
    <flakyError message="door stuck" type="java.lang.IllegalStateException">
      <stackTrace><![CDATA[java.lang.IllegalStateException: door stuck
	at kiln.AfterAlwaysTest.cool(AfterAlwaysTest.java:5)
]]></stackTrace>
    </flakyError>
    <flakyError message="door stuck" type="java.lang.IllegalStateException">
      <stackTrace><![CDATA[java.lang.IllegalStateException: door stuck
	at kiln.AfterAlwaysTest.cool(AfterAlwaysTest.java:5)
]]></stackTrace>
    </flakyError>
  </testcase>
</testsuite>