package java.neuroflake;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Hooks at the JDK's calls that take a file. */
public final class FileState {
  private static final Field PATH = Internals.field(File.class, "path");
  private static final String WORKING_FOLDER = new File("").getAbsolutePath() + File.separator;
  private static final String JDK = System.getProperty("java.home");
  /** Files and folders with random names, which no other test or process will meet. */
  private static final Set<String> TEMPORARY = ConcurrentHashMap.newKeySet();

  private FileState() {}

  /** Precedes a call that only reads. */
  public static void read(Object file, String what) {
    touch(file, what, true, false);
  }

  /** Precedes a call that replaces a file's content. */
  public static void write(Object file, String what) {
    touch(file, what, false, true);
  }

  /** Precedes a call that may change a file, and may depend on it. */
  public static void update(Object file, String what) {
    touch(file, what, true, true);
  }

  /** Precedes the opening of a channel or random access, with a set of options or a mode. */
  public static void open(Object file, Object how, String what) {
    boolean writes = how instanceof String && !how.equals("r");
    if (how instanceof Set && Role.isJdk(how.getClass())) {
      writes = ((Set<?>) how).contains(WRITE) || ((Set<?>) how).contains(APPEND);
    }
    touch(file, what, true, writes);
  }

  /** Precedes the making of a folder. Processes may share one that is there already. */
  public static void makeFolder(Object file, String what) {
    boolean exists;
    try (Actor actor = Actor.enter()) {
      String path = actor == null ? null : pathOf(file);
      exists = path == null || new File(path).exists();
    }
    touch(file, what, true, !exists);
  }

  /** Takes a file or folder that the JDK has named. */
  public static Object temporary(Object file) {
    try (Actor actor = Actor.enter()) {
      String path = actor == null ? null : pathOf(file);
      if (path != null) {
        TEMPORARY.add(path);
        // Creating it has just been seen as a write.
        Session.scope.ledger.forget(cell(path));
        Session.scope.forget(Scope.Topic.FILES, path);
      }
    }
    return file;
  }

  private static void touch(Object file, String what, boolean reads, boolean writes) {
    Scope scope = Session.scope;
    try (Actor actor = scope.traced ? Actor.enter() : null) {
      String path = actor == null ? null : pathOf(file);
      if (path == null || !isShared(path) || !writes && !scope.samples(Scope.Topic.STATE)) {
        return;
      }
      Site site = Callers.find(actor, Callers.Purpose.STATE, what);
      if (site == null) {
        return;
      }
      Cell cell = cell(path);
      if (reads) {
        scope.ledger.read(cell.name, site);
      }
      if (writes) {
        scope.ledger.watch(cell, site, !reads);
        scope.record(Scope.Topic.FILES, path, new Report.Event(null).with("name", path));
      }
    }
  }

  /** Returns an absolute path, or null for what is no file on a disk. */
  private static String pathOf(Object file) {
    String path = null;
    if (file instanceof File) {
      path = (String) Internals.get(PATH, file);
    } else if (file instanceof Path && file.getClass().getName().startsWith("sun.nio.fs.")) {
      path = file.toString();
    }
    if (path == null || path.endsWith(".class") || path.endsWith(".jar")) {
      return null;
    }
    String absolute = new File(path).isAbsolute() ? path : WORKING_FOLDER + path;
    return absolute.replace(File.separator + "." + File.separator, File.separator);
  }

  private static boolean isShared(String path) {
    if (path.startsWith(JDK) || path.startsWith("/dev/") || path.startsWith("/proc/")) {
      return false;
    }
    for (int end = path.length(); end > 0; end = path.lastIndexOf(File.separatorChar, end - 1)) {
      if (TEMPORARY.contains(path.substring(0, end))) {
        return false;
      }
    }
    return true;
  }

  private static Cell cell(final String path) {
    String name = path.startsWith(WORKING_FOLDER) ? path.substring(WORKING_FOLDER.length()) : path;
    return new Cell("file " + name.replace(File.separatorChar, '/')) {
      /** The file is not opened, because closing it would release the test's locks on it. */
      @Override
      Object value() {
        File file = new File(path);
        return file.isFile() ? Arrays.asList(file.length(), file.lastModified()) : file.exists();
      }
    };
  }
}
