package sample;

import java.io.File;
import java.lang.reflect.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.Supplier;
import java.util.stream.*;

class Order {
  static <M extends Map<String, String>> M filled(M map) {
    for (String key : "abcdefgh".split("")) {
      map.put(key.intern(), key.intern());
    }
    return map;
  }

  static String letters(Object text) {
    return text.toString().replaceAll("=.|[^a-h]", "");
  }

  /** Every way through a map, which must all give one order. */
  static List<String> passes(Map<String, String> map) {
    List<String> passes = new ArrayList<>();
    for (Collection<?> view : Arrays.asList(map.keySet(), map.values(), map.entrySet())) {
      List<Object> each = new ArrayList<>();
      view.forEach(each::add);
      passes.add(letters(each));
      passes.add(letters(view));
      passes.add(letters(Arrays.toString(view.toArray())));
      passes.add(letters(Arrays.toString(view.toArray(new Object[0]))));
      passes.add(letters(view.stream().collect(Collectors.toList())));
    }
    StringBuilder keys = new StringBuilder();
    map.forEach((key, value) -> keys.append(key));
    passes.add(keys.toString());
    passes.add(letters(map));
    return passes;
  }

  static String one(Map<String, String> map) {
    return String.join("|", new TreeSet<>(passes(filled(map))));
  }

  static String tables() {
    return String.join(" ", one(new HashMap<>()), one(new Hashtable<>()), one(new WeakHashMap<>()),
        one(new ConcurrentHashMap<>()), one(new HashMap<String, String>() {}));
  }

  static String others() {
    Set<String> keys = filled(new TreeMap<>()).keySet();
    Set<String> set = new HashSet<>(keys);
    PriorityQueue<String> queue = new PriorityQueue<>(keys);
    Properties properties = new Properties();
    properties.putAll(filled(new TreeMap<>()));
    return String.join(" ", letters(set), set.stream().collect(Collectors.joining()), letters(new ArrayList<>(set)),
        letters(queue), letters(new ArrayList<>(queue)), letters(new ArrayList<>(new PriorityBlockingQueue<>(keys))),
        letters(Collections.list(properties.keys())), library.Library.join(filled(new HashMap<>())));
  }

  static String identity() {
    return one(new IdentityHashMap<>());
  }

  static String specified() {
    PriorityQueue<String> copy = new PriorityQueue<>(new PriorityQueue<>(filled(new TreeMap<>()).keySet()));
    return String.join(" ", one(new LinkedHashMap<>()), one(new TreeMap<>()), one(new ConcurrentSkipListMap<>()),
        letters(new ArrayList<>(new LinkedHashSet<>(filled(new TreeMap<>()).keySet()))), copy.poll());
  }

  static String immutable() throws Exception {
    Method copyOf = Map.class.getMethod("copyOf", Map.class);
    @SuppressWarnings("unchecked")
    Map<String, String> map = (Map<String, String>) copyOf.invoke(null, filled(new TreeMap<>()));
    Set<?> pair = (Set<?>) Set.class.getMethod("of", Object.class, Object.class).invoke(null, "a", "b");
    StringBuilder each = new StringBuilder();
    pair.forEach(each::append);
    return new TreeSet<>(passes(map)) + " " + pair + new ArrayList<>(pair) + each;
  }

  static String edits() {
    Set<String> results = new TreeSet<>();
    for (Supplier<Map<String, String>> maker : Arrays.<Supplier<Map<String, String>>>asList(
        HashMap::new, Hashtable::new, WeakHashMap::new, IdentityHashMap::new, ConcurrentHashMap::new)) {
      Map<String, String> map = filled(maker.get());
      for (Iterator<Map.Entry<String, String>> entries = map.entrySet().iterator(); entries.hasNext(); ) {
        Map.Entry<String, String> entry = entries.next();
        if (entry.getKey().compareTo("d") < 0) {
          entries.remove();
        } else {
          entry.setValue(entry.getValue().toUpperCase());
        }
      }
      map.values().removeIf("E"::equals);
      map.keySet().removeIf("g"::equals);
      map.replaceAll((key, value) -> value + "!");
      results.add(new TreeMap<>(map).toString());
    }
    PriorityQueue<String> queue = new PriorityQueue<>(filled(new TreeMap<>()).keySet());
    for (Iterator<String> all = queue.iterator(); all.hasNext(); ) {
      if (all.next().compareTo("d") < 0) {
        all.remove();
      }
    }
    return results + queue.poll() + queue.size();
  }

  static void failsFast() {
    Map<String, String> map = filled(new HashMap<>());
    for (String key : map.keySet()) {
      map.put(key + key, key);
    }
  }

  static long bindsLate() {
    Map<String, String> map = filled(new HashMap<>());
    Stream<String> keys = map.keySet().stream();
    map.put("z", "z");
    return keys.filter(key -> true).count();
  }

  static String twoSites() {
    Map<String, String> map = filled(new HashMap<>()); // origin
    String first = String.join("", map.keySet()); // first site
    return first + " " + String.join("", map.keySet()); // second site
  }

  interface Members {
    int A = 1, B = 2, C = 3;

    void b();

    void a();

    void c();
  }

  static String reflection() {
    return Stream.<Member>concat(Stream.of(Members.class.getFields()), Stream.of(Members.class.getMethods()))
        .map(Member::getName).collect(Collectors.joining());
  }

  static String folder() throws Exception {
    Path folder = Files.createTempDirectory(Paths.get(""), "order");
    for (String name : "bac".split("")) {
      Files.createFile(folder.resolve(name));
    }
    File file = folder.toFile();
    try (Stream<Path> paths = Files.list(folder)) {
      return String.join("", file.list()) + " " + Stream.of(file.listFiles()).map(File::getName).collect(Collectors.joining())
          + " " + paths.map(path -> path.getFileName().toString()).collect(Collectors.joining());
    }
  }

  static String isolatedPass() {
    State.counter++;
    return twoSites();
  }
}
