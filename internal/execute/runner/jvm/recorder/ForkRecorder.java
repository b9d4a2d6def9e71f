package neuroflake.recorder;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;

/** An agent that writes down how Surefire started a test JVM, and ends it before its main class. */
public final class ForkRecorder {
  private ForkRecorder() {}

  /** Takes the file to write. */
  public static void premain(String recording) throws IOException {
    Entries entries = new Entries();
    entries.add("javaHome", System.getProperty("java.home"));
    entries.add("javaVersion", System.getProperty("java.runtime.version"));
    entries.add("dir", new File("").getAbsolutePath());
    for (String argument : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
      entries.add("arg", argument);
    }
    for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
      entries.add("env", variable.getKey() + "=" + variable.getValue());
    }
    entries.add("javaClassPath", System.getProperty("java.class.path"));
    addBooterFiles(entries);
    entries.appendTo(new File(recording));
    Runtime.getRuntime().halt(0);
  }

  /**
   * Surefire passes a file of its settings and then one of system properties: by their paths in old
   * versions, and by a folder and their names in new ones. The JVM has joined those with spaces.
   */
  private static void addBooterFiles(Entries entries) throws IOException {
    String[] words = System.getProperty("sun.java.command").split(" ");
    File folder = null;
    String kind = "booter";
    for (int first = 0; first < words.length; first++) {
      for (int end = first + 1; end <= words.length; end++) {
        File file = new File(String.join(" ", Arrays.copyOfRange(words, first, end)));
        if (file.isAbsolute() && file.isDirectory()) {
          folder = file;
        } else if (!file.isAbsolute()) {
          file = new File(folder, file.getPath());
        }
        if (file.getName().matches("surefire.*tmp") && file.isFile()) {
          addProperties(entries, kind, file);
          kind = "property";
        }
      }
    }
  }

  private static void addProperties(Entries entries, String kind, File file) throws IOException {
    Properties properties = new Properties();
    try (InputStream input = new FileInputStream(file)) {
      properties.load(input);
    }
    for (String name : properties.stringPropertyNames()) {
      entries.add(kind, name + "=" + properties.getProperty(name));
    }
  }
}
