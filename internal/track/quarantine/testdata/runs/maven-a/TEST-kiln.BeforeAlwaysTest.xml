<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" version="3.0.2" name="kiln.BeforeAlwaysTest" time="0.006" tests="1" errors="1" skipped="0" failures="0" flakes="0">
  <properties><property name="surefire.rerunFailingTestsCount" value="2"/></properties>
  <testcase name="" classname="kiln.BeforeAlwaysTest" time="0.003">
    <error message="no flame" type="java.lang.IllegalStateException"><![CDATA[java.lang.IllegalStateException: no flame
	at kiln.BeforeAlwaysTest.light(BeforeAlwaysTest.java:5)
]]></error>
    <rerunError message="no flame" type="java.lang.IllegalStateException">
      <stackTrace><![CDATA[java.lang.IllegalStateException: no flame
	at kiln.BeforeAlwaysTest.light(BeforeAlwaysTest.java:5)
]]></stackTrace>
    </rerunError>
    <rerunError message="no flame" type="java.lang.IllegalStateException">
      <stackTrace><![CDATA[java.lang.IllegalStateException: no flame
	at kiln.BeforeAlwaysTest.light(BeforeAlwaysTest.java:5)
]]></stackTrace>
    </rerunError>
  </testcase>
</testsuite>