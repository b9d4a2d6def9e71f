package java.neuroflake;

import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** A legal change to the world, as wire.go writes it. Times are in nanoseconds. */
final class Condition {
  final String text;
  final long hashSeed;
  /** The time since 1970 at which each test starts, or null for the real time. */
  final Long at;

  final long hold;
  final long step;
  final String delayPoint;
  final long eachDelay;
  final long maxDelay;
  final long delaySeed;
  final Set<String> sites = new HashSet<>();
  final Set<Integer> busyPorts = new HashSet<>();

  Condition(String text) {
    this.text = text;
    Map<String, String> values = new HashMap<>();
    for (String entry : text.split(",")) {
      String[] pair = entry.split("=", 2);
      if (pair[0].equals("site")) {
        sites.add(unescape(pair[1]));
      } else if (pair[0].equals("port")) {
        busyPorts.add(Integer.valueOf(pair[1]));
      } else {
        values.put(pair[0], pair[1]);
      }
    }
    hashSeed = Long.parseLong(values.get("hash"));
    at = values.containsKey("at") ? Long.valueOf(values.get("at")) : null;
    hold = Long.parseLong(values.get("hold"));
    step = Long.parseLong(values.get("step"));
    delayPoint = values.get("where");
    eachDelay = Long.parseLong(values.get("each"));
    maxDelay = Long.parseLong(values.get("most"));
    delaySeed = Long.parseLong(values.get("seed"));
  }

  private static String unescape(String text) {
    try {
      return URLDecoder.decode(text, "UTF-8");
    } catch (UnsupportedEncodingException e) {
      throw new AssertionError(e);
    }
  }

  boolean setsClock() {
    return at != null || hold != 0 || step != 0;
  }

  boolean covers(Site site) {
    return site != null && (sites.isEmpty() || sites.contains(site.key));
  }
}
