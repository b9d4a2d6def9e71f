package library;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Is on the class path, but not among the project's classes. */
public final class Library {
  private static final List<String> PLUGINS = new ArrayList<>();

  public static void register(String plugin) {
    PLUGINS.add(plugin);
  }

  public static long now() {
    return System.currentTimeMillis();
  }

  public static String join(Map<String, ?> map) {
    return String.join("", map.keySet());
  }
}
