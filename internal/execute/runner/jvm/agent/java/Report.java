package java.neuroflake;

import java.util.Collection;

/** Writes the JSON that wire.go reads, in ASCII and on one line. */
final class Report {
  /** A site, with more fields in JSON. */
  static final class Event {
    private final Site site;
    private String fields = "";

    Event(Site site) {
      this.site = site;
    }

    Event with(String name, Object value) {
      StringBuilder text = new StringBuilder(fields);
      field(text, name, value);
      fields = text.toString();
      return this;
    }
  }

  private final StringBuilder text = new StringBuilder("{");

  Report with(String name, Object value) {
    field(text, name, value);
    return this;
  }

  void list(String name, Collection<Event> events) {
    text.append('"').append(name).append("\":[");
    for (Event event : events) {
      text.append('{').append(event.fields);
      site(event.site);
      close('}');
    }
    close(']');
  }

  private void site(Site site) {
    if (site == null) {
      return;
    }
    with("key", site.key).with("class", site.className).with("source", site.source);
    with("line", site.line).with("what", site.what);
    if (site.origin != null) {
      text.append("\"origin\":{");
      site(site.origin);
      close('}');
    }
  }

  private void close(char bracket) {
    if (text.charAt(text.length() - 1) == ',') {
      text.setLength(text.length() - 1);
    }
    text.append(bracket).append(',');
  }

  private static void field(StringBuilder text, String name, Object value) {
    text.append('"').append(name).append("\":");
    if (!(value instanceof String)) {
      text.append(value).append(',');
      return;
    }
    text.append('"');
    for (char letter : ((String) value).toCharArray()) {
      if (letter < ' ' || letter > '~' || letter == '"' || letter == '\\') {
        text.append("\\u").append(Integer.toHexString(0x10000 | letter), 1, 5);
      } else {
        text.append(letter);
      }
    }
    text.append("\",");
  }

  String finish() {
    close('}');
    return text.substring(0, text.length() - 1);
  }
}
