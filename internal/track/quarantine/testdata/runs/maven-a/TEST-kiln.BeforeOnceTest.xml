<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" version="3.0.2" name="kiln.BeforeOnceTest" time="0.008" tests="2" errors="0" skipped="0" failures="0" flakes="1">
  <properties><property name="surefire.rerunFailingTestsCount" value="2"/></properties>
  <testcase name="" classname="kiln.BeforeOnceTest" time="0.043">
    <flakyError message="no flame" type="java.lang.IllegalStateException">
      <stackTrace><![CDATA[java.lang.IllegalStateException: no flame
	at kiln.BeforeOnceTest.light(BeforeOnceTest.java:5)
]]></stackTrace>
    </flakyError>
  </testcase>
  <testcase name="fires" classname="kiln.BeforeOnceTest" time="0.006"/>
</testsuite>