package neuroflake.recorder;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** A recording: entries of the form kind=value, each ended by a NUL. */
final class Entries {
  private final StringBuilder text = new StringBuilder();

  Entries add(String kind, Object value) {
    text.append(kind).append('=').append(value).append('\0');
    return this;
  }

  void appendTo(File file) throws IOException {
    try (OutputStream output = new FileOutputStream(file, true)) {
      output.write(text.toString().getBytes(StandardCharsets.UTF_8));
    }
  }
}
