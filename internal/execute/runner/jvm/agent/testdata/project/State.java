package sample;

import java.io.*;
import java.lang.reflect.Field;
import java.nio.file.*;
import java.sql.*;
import java.util.*;
import org.mockito.MockedStatic;
import org.mockito.Mockito;

class State {
  static int counter;
  static final Map<String, List<String>> REGISTRY = new HashMap<>();
  static final Map<String, String> CACHE = new HashMap<>();
  static final ThreadLocal<String> USER = new ThreadLocal<>();
  static final List<Object> TRAPS = new ArrayList<>();
  static Object lazy;
  static Object given;
  static String mode = "plain";
  static int trapCalls;

  static {
    registerFirst();
  }

  static void registerFirst() {
    REGISTRY.put("first", new ArrayList<>());
  }

  static int initializes() {
    return REGISTRY.size(); // reads the registry
  }

  static void assigns() {
    counter = 7; // assigns the counter
    given = "value";
  }

  static Connection database() throws SQLException {
    return DriverManager.getConnection("jdbc:h2:mem:sample;DB_CLOSE_DELAY=-1");
  }

  static void createsTables() throws SQLException {
    Statement statement = database().createStatement();
    statement.execute("CREATE TABLE IF NOT EXISTS public.Users (id INT)");
    statement.execute("create table orders (id int)", Statement.NO_GENERATED_KEYS);
  }

  static void rollsBack() throws SQLException {
    Connection connection = database();
    connection.prepareStatement("insert into users values (1)").execute();
    connection.setAutoCommit(false);
    connection.prepareStatement("  UPDATE orders SET id = 2").execute();
    connection.rollback();
  }

  static boolean joinsTables() throws SQLException {
    String query = "select * from users join orders on true for update";
    return database().prepareStatement(query, ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY).executeQuery().next();
  }

  static void changesDeep() {
    REGISTRY.get("first").add("x");
  }

  static void restores() {
    for (int i = 0; i < 100; i++) {
      REGISTRY.put("key" + i, null);
    }
    REGISTRY.keySet().retainAll(Collections.singleton("first"));
    System.setProperty("sample.brief", "yes");
    System.clearProperty("sample.brief");
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.KOREA);
    Locale.setDefault(before);
    USER.set("ada");
    USER.remove();
  }

  static void fills() {
    CACHE.computeIfAbsent("key", key -> "value");
    if (lazy == null) {
      lazy = new Object();
    }
  }

  static void leaks() throws IOException {
    USER.set("ada");
    System.setProperty("sample.set", "yes");
    System.getProperties().put("sample.put", "yes");
    TimeZone.setDefault(TimeZone.getTimeZone("Asia/Kathmandu"));
    Locale.setDefault(Locale.Category.FORMAT, Locale.GERMANY);
    System.setOut(new PrintStream(new ByteArrayOutputStream()));
    library.Library.register("plugin");
    Files.write(Paths.get("left.txt"), new byte[1]);
    new FileOutputStream("gone.txt").close();
    new File("gone.txt").delete();
    Files.write(Files.createTempDirectory(Paths.get(""), "own").resolve("own.txt"), new byte[1]);
  }

  static String usesLeaks() throws IOException {
    System.out.println(System.getProperty("sample.set") + Files.readAllBytes(Paths.get("left.txt")).length);
    return String.format("%.1f", 1.5) + java.time.ZoneId.systemDefault(); // reads the defaults
  }

  static void reflects() throws Exception {
    Field field = State.class.getDeclaredField("mode");
    field.set(null, "reflected");
  }

  /** Counts the calls that an inspection must not make. */
  static class Trap extends HashMap<String, String> {
    @Override
    public Set<Map.Entry<String, String>> entrySet() {
      trapCalls++;
      return super.entrySet();
    }

    @Override
    public int hashCode() {
      return trapCalls++;
    }

    @Override
    public String toString() {
      return "trap " + trapCalls++;
    }
  }

  static void setsTraps() {
    TRAPS.add(new Trap());
    TRAPS.add(Mockito.spy(new ArrayList<String>()));
  }

  static String checksTraps() {
    Mockito.verifyNoInteractions(TRAPS.get(1));
    return trapCalls + " " + Arrays.stream(Rates.class.getDeclaredMethods()).filter(m -> !m.getName().contains("jacoco")).count();
  }

  static class Rates {
    static int current() {
      return 5;
    }
  }

  static void closesMock() {
    try (MockedStatic<Rates> rates = Mockito.mockStatic(Rates.class)) {
      Rates.current();
    }
  }

  static void leaksMock() {
    Mockito.mockStatic(Rates.class);
  }

  static int meetsMock() {
    return Rates.current();
  }

  static void setUpMode() {
    mode = "set up" + counter;
  }

  static void counts() {
    counter++;
  }

  static String ownAsm() {
    return String.valueOf(org.objectweb.asm.Opcodes.class.getClassLoader() != null);
  }
}
