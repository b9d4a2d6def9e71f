package neuroflake.launcher;

import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/** Runs lines of "Class.method condition" as tests, and writes what each returned and the agent's report. */
public final class Driver {
  public static void main(String[] arguments) throws Exception {
    Class<?> agent = Class.forName("neuroflake.agent.Agent", true, null);
    Method begin = agent.getMethod("begin", String.class, boolean.class);
    Method end = agent.getMethod("end");
    List<String> output = new ArrayList<>();
    for (String line : Files.readAllLines(Paths.get(arguments[0]))) {
      String[] parts = line.split("[. ]", 3);
      if (parts[0].equals("end")) {
        output.add("\t" + end.invoke(null));
        continue;
      }
      // A set-up stays open until a line says "end".
      boolean test = !parts[1].startsWith("setUp");
      ClassLoader loader = parts[1].startsWith("isolated") ? isolated() : Driver.class.getClassLoader();
      Method method = Class.forName("sample." + parts[0], false, loader).getDeclaredMethod(parts[1]);
      method.setAccessible(true);
      begin.invoke(null, parts[2], test);
      Object result;
      try {
        result = method.invoke(null);
      } catch (InvocationTargetException e) {
        e.getCause().printStackTrace();
        result = e.getCause().getClass().getSimpleName();
      }
      output.add(result + "\t" + (test ? end.invoke(null) : "{}"));
    }
    Files.write(Paths.get(arguments[0] + ".out"), output);
    System.exit(0);
  }

  /** Like PowerMock's loader, it defines all but java.* itself. */
  private static ClassLoader isolated() throws Exception {
    List<URL> urls = new ArrayList<>();
    for (String path : System.getProperty("java.class.path").split(File.pathSeparator)) {
      urls.add(new File(path).toURI().toURL());
    }
    return new URLClassLoader(urls.toArray(new URL[0]), null) {
      @Override
      protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith("java.") || name.contains(".reflect.") || name.startsWith("org.jacoco.")) {
          return ClassLoader.getSystemClassLoader().loadClass(name);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : findClass(name);
      }
    };
  }
}
