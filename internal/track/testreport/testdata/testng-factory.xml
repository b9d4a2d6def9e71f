<?xml version="1.0" encoding="UTF-8"?>
<testng-results ignored="0" total="2" passed="1" failed="1" skipped="0">
  <reporter-output>
  </reporter-output>
  <suite started-at="2026-12-27T09:53:28 UTC" name="Command line suite" finished-at="2026-12-27T09:53:29 UTC" duration-ms="497">
    <groups>
    </groups>
    <test started-at="2026-12-27T09:53:28 UTC" name="Command line test" finished-at="2026-12-27T09:53:29 UTC" duration-ms="497">
      <class name="NgTest$Fact">
        <test-method signature="even()[pri:0, instance:NgTest$Fact@307f6b8c, instance params:[]]" started-at="2026-12-27T09:53:29 UTC" name="even" finished-at="2026-12-27T09:53:29 UTC" duration-ms="96" status="FAIL">
          <exception class="java.lang.AssertionError">
            <message>
              <![CDATA[expected [0] but found [1]]]>
            </message>
            <full-stacktrace>
              <![CDATA[java.lang.AssertionError: expected [0] but found [1]
at org.testng.Assert.fail(Assert.java:111)
at org.testng.Assert.failNotEquals(Assert.java:1590)
at org.testng.Assert.assertEqualsImpl(Assert.java:150)
at org.testng.Assert.assertEquals(Assert.java:132)
at org.testng.Assert.assertEquals(Assert.java:1431)
at org.testng.Assert.assertEquals(Assert.java:1395)
at org.testng.Assert.assertEquals(Assert.java:1441)
at NgTest$Fact.even(NgTest.java:6)
]]>
            </full-stacktrace>
          </exception> <!-- java.lang.AssertionError -->
          <reporter-output>
          </reporter-output>
        </test-method> <!-- even -->
        <test-method signature="even()[pri:0, instance:NgTest$Fact@7a187f14, instance params:[]]" started-at="2026-12-27T09:53:29 UTC" name="even" finished-at="2026-12-27T09:53:29 UTC" duration-ms="1" status="PASS">
          <reporter-output>
          </reporter-output>
        </test-method> <!-- even -->
      </class> <!-- NgTest$Fact -->
    </test> <!-- Command line test -->
  </suite> <!-- Command line suite -->
</testng-results>
