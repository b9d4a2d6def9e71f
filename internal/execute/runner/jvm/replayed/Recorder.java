package neuroflake.launcher;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Map;
import java.util.Properties;

/**
 * An agent that writes down how the build tool started a test JVM, and ends that JVM just before
 * the test class loads. No test runs, so none can have changed what is recorded.
 */
public final class Recorder implements ClassFileTransformer {
  /** The tools add these to a test JVM behind the project's back. */
  private static final String[] PROVIDED = {
    "org/junit/platform/launcher/Launcher.class",
    "org/junit/platform/engine/TestEngine.class",
    "org/junit/platform/commons/JUnitException.class",
    "META-INF/services/org.junit.platform.engine.TestEngine",
  };

  private final String testClass;
  private final String output;
  private final Properties initial = (Properties) System.getProperties().clone();
  private final StringBuilder record = new StringBuilder();

  private Recorder(String testClass, String output) {
    this.testClass = testClass.replace('.', '/');
    this.output = output;
  }

  /** Takes the name of the test class, a comma, and the file to write. */
  public static void premain(String argument, Instrumentation instrumentation) {
    String[] parts = argument.split(",", 2);
    instrumentation.addTransformer(new Recorder(parts[0], parts[1]));
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
    boolean wanted = name != null && (name.equals(testClass) || name.startsWith(testClass + "$"));
    // Maven itself also loads test classes, to sort them into forks.
    if (wanted && (has("surefire.test.class.path") || has("org.gradle.test.worker"))) {
      try {
        recordProcess();
        recordClassPath(loader);
        Files.write(Paths.get(output), record.toString().getBytes(StandardCharsets.UTF_8));
      } catch (IOException | URISyntaxException e) {
        e.printStackTrace();
      } finally {
        Runtime.getRuntime().halt(0);
      }
    }
    return null;
  }

  private static boolean has(String property) {
    return System.getProperty(property) != null;
  }

  private void recordProcess() {
    add("home", initial.getProperty("java.home"));
    add("version", initial.getProperty("java.runtime.version"));
    add("dir", initial.getProperty("user.dir"));
    for (String argument : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
      add("arg", argument);
    }
    for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
      add("env", variable.getKey() + "=" + variable.getValue());
    }
    for (String name : System.getProperties().stringPropertyNames()) {
      if (!System.getProperty(name).equals(initial.getProperty(name))) {
        add("property", name + "=" + System.getProperty(name));
      }
    }
  }

  private void recordClassPath(ClassLoader loader) throws IOException, URISyntaxException {
    String standard = System.getProperty("java.class.path");
    for (String path :
        System.getProperty("surefire.test.class.path", standard).split(File.pathSeparator)) {
      add("path", path);
    }
    for (String resource : PROVIDED) {
      for (URL url : Collections.list(loader.getResources(resource))) {
        URLConnection connection = url.openConnection();
        if (connection instanceof JarURLConnection) {
          add("path", new File(((JarURLConnection) connection).getJarFileURL().toURI()).getPath());
        }
      }
    }
  }

  private void add(String kind, String value) {
    record.append(kind).append('=').append(value).append('\0');
  }
}
