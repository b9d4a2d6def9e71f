<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" version="3.0.2" name="kiln.CrashTest" time="0.004" tests="1" errors="0" skipped="0" failures="0" flakes="0">
  <properties><property name="surefire.rerunFailingTestsCount" value="2"/></properties>
  <testcase name="exits" classname="kiln.CrashTest" time="0.002"/>
</testsuite>