<!-- The linters that runners.sh uses, and the frameworks that the launcher is compiled against. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>neuroflake</groupId>
  <artifactId>runners-jars</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency><groupId>com.puppycrawl.tools</groupId><artifactId>checkstyle</artifactId><version>12.3.1</version></dependency>
    <dependency><groupId>org.codenarc</groupId><artifactId>CodeNarc</artifactId><version>3.7.0-groovy-4.0</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-nop</artifactId><version>1.7.36</version></dependency>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency>
    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter-api</artifactId><version>5.11.4</version></dependency>
    <dependency><groupId>org.junit.platform</groupId><artifactId>junit-platform-launcher</artifactId><version>1.11.4</version></dependency>
    <dependency><groupId>org.testng</groupId><artifactId>testng</artifactId><version>7.5.1</version></dependency>
  </dependencies>
</project>
