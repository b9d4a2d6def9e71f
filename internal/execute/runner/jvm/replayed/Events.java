package neuroflake.launcher;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Writes the report, one unbuffered JSON line for each event. */
final class Events {
  private static final int MAX_TEXT = 64 << 10;

  private final OutputStream file;
  private final Map<String, Long> starts = new HashMap<>();

  Events(String path) throws IOException {
    file = new FileOutputStream(path);
  }

  synchronized void write(String id, String variant, int round, String status, Throwable cause) {
    long now = System.nanoTime();
    Long start = starts.put(id + variant, now);
    double seconds = start == null ? 0 : (now - start) / 1e9;
    StringBuilder line = new StringBuilder("{\"round\":").append(round);
    line.append(",\"seconds\":").append(seconds);
    field(line, "id", id);
    field(line, "case", variant);
    field(line, "status", status);
    if (cause != null) {
      StringWriter trace = new StringWriter();
      cause.printStackTrace(new PrintWriter(trace));
      field(line, "type", cause.getClass().getName());
      field(line, "message", cause.getMessage() == null ? "" : cause.getMessage());
      field(line, "text", trace.toString());
    }
    try {
      file.write(line.append("}\n").toString().getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void field(StringBuilder line, String name, String value) {
    line.append(",\"").append(name).append("\":\"");
    for (char c : value.substring(0, Math.min(value.length(), MAX_TEXT)).toCharArray()) {
      if (c < ' ' || c == '"' || c == '\\') {
        line.append(String.format(Locale.ROOT, "\\u%04x", (int) c));
      } else {
        line.append(c);
      }
    }
    line.append('"');
  }
}
