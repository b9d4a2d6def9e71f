package java.neuroflake;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Whose a class is. It goes by name, so that a copy in another loader has the same role. */
enum Role {
  PROJECT,
  AGENT("java.neuroflake.", "neuroflake.agent.", "neuroflake.objasm."),
  /** Loading, linking and measuring classes. */
  LOADING(
      "java.lang.ClassLoader",
      "java.net.URLClassLoader",
      "jdk.internal.loader.",
      "sun.misc.URLClassPath",
      "sun.instrument.",
      "sun.launcher.",
      "java.lang.invoke.MethodHandleNatives",
      "java.lang.VirtualThread$",
      "org.jacoco.",
      "com.intellij.rt.coverage."),
  MOCKING(
      "org.mockito.",
      "net.bytebuddy.",
      "org.objenesis.",
      "org.powermock.",
      "javassist.",
      "org.easymock.",
      "mockit.",
      "io.mockk."),
  LOGGING(
      "java.util.logging.",
      "org.slf4j.",
      "ch.qos.logback.",
      "org.apache.log4j.",
      "org.apache.logging.",
      "org.apache.commons.logging.",
      "org.jboss.logging.",
      "org.jboss.logmanager."),
  /** Any other class, and those parts of the test frameworks that a test calls. */
  LIBRARY(
      "org.junit.Assert",
      "org.junit.jupiter.api.Assert",
      "junit.framework.Assert",
      "org.testng.Assert",
      "com.sun.jersey.",
      "com.sun.xml.bind.",
      "com.sun.mail.",
      "com.sun.jna."),
  RUNNER(
      "neuroflake.launcher.",
      "org.junit.",
      "junit.",
      "org.opentest4j.",
      "org.testng.",
      "org.apache.maven.surefire.",
      "org.gradle.api.internal.tasks.testing.",
      "worker.org.gradle."),
  /** The JDK's pools, whose workers are not tasks. */
  POOL(
      "java.util.concurrent.ThreadPoolExecutor",
      "java.util.concurrent.ForkJoinPool",
      "java.util.Timer"),
  /** Parts of the JDK that hand on what they read. */
  JDK_CONDUIT(
      "sun.reflect.Native",
      "sun.reflect.Delegating",
      "sun.reflect.Generated",
      "jdk.internal.reflect.",
      "sun.nio.fs.",
      "sun.util.locale.provider.CalendarProviderImpl",
      "sun.util.BuddhistCalendar"),
  /** Parts of the JDK that iterate and read the clock for ends of their own. */
  JDK_MACHINERY(
      "sun.",
      "jdk.",
      "java.lang.invoke.",
      "java.lang.reflect.Proxy",
      "java.lang.Module",
      "java.lang.module.",
      "java.io.ObjectStreamClass",
      "java.security.Provider",
      "java.security.Security",
      "java.text.SimpleDateFormat",
      "java.time.format.",
      "java.time.zone.",
      "java.util.ResourceBundle",
      "java.util.ServiceLoader",
      "java.util.jar.JarFile",
      "java.util.zip.ZipFile",
      "javax.crypto."),
  JDK("java.", "javax.management.", "javax.net.", "javax.swing.", "javax.xml.", "com.sun.");

  private static final Set<String> PROJECT_CLASSES = new HashSet<>();
  private static final Map<String, Role> KNOWN = new ConcurrentHashMap<>();
  private static final Role[] ALL = values();

  private final String[] prefixes;

  Role(String... prefixes) {
    this.prefixes = prefixes;
  }

  static void readProjectClasses(String file) throws IOException {
    try (BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(new FileInputStream(file), StandardCharsets.UTF_8))) {
      for (String name = lines.readLine(); name != null; name = lines.readLine()) {
        PROJECT_CLASSES.add(name);
      }
    }
  }

  static Role of(String className) {
    Role role = KNOWN.get(className);
    if (role == null) {
      role = classify(className);
      KNOWN.put(className, role);
    }
    return role;
  }

  private static Role classify(String className) {
    if (PROJECT_CLASSES.contains(className)) {
      return PROJECT;
    }
    if (className.contains("$MockitoMock$") || className.contains("ByMockitoWithCGLIB")) {
      return MOCKING;
    }
    // Java 8 shows the frames of lambdas' classes, and proxies are numbered as they come.
    if (className.contains("$$Lambda") || className.contains("$Proxy") && isProxy(className)) {
      return JDK_CONDUIT;
    }
    for (Role role : ALL) {
      for (String prefix : role.prefixes) {
        if (className.startsWith(prefix)) {
          return role;
        }
      }
    }
    return LIBRARY;
  }

  private static boolean isProxy(String className) {
    return className.startsWith("$Proxy", className.lastIndexOf('.') + 1);
  }

  static boolean isJdk(Class<?> type) {
    return type.getClassLoader() == null || type.getName().startsWith("java.");
  }
}
