package neuroflake.launcher;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What this process is to do: a file of entries of the form kind=value, each ended by a NUL. */
final class Plan {
  final List<Step> steps = new ArrayList<>();

  private final Map<String, List<String>> entries = new HashMap<>();

  Plan(String path) throws IOException {
    String text = new String(Files.readAllBytes(Paths.get(path)), StandardCharsets.UTF_8);
    for (String entry : text.split("\0")) {
      String[] pair = entry.split("=", 2);
      if (pair[0].equals("step")) {
        String[] fields = pair[1].split(" ", 3);
        steps.add(new Step(Integer.parseInt(fields[0]), fields[1], fields[2]));
      } else if (pair[0].equals("test")) {
        steps.get(steps.size() - 1).add(pair[1]);
      } else {
        entries.putIfAbsent(pair[0], new ArrayList<>());
        entries.get(pair[0]).add(pair[1]);
      }
    }
  }

  List<String> all(String kind) {
    return entries.getOrDefault(kind, Collections.emptyList());
  }

  /** Returns the first value of a kind, or an empty text. */
  String one(String kind) {
    return all(kind).isEmpty() ? "" : all(kind).get(0);
  }

  /** Returns the values of a kind that have the form name=value. */
  Map<String, String> pairs(String kind) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String entry : all(kind)) {
      String[] pair = entry.split("=", 2);
      pairs.put(pair[0], pair[1]);
    }
    return pairs;
  }
}
