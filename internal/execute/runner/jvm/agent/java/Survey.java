package java.neuroflake;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/** Tells from a library class's constants and fields whether its code is worth parsing. */
final class Survey {
  private static final int FIELD_REFERENCE = 9;
  private static final int INTERFACE_METHOD_REFERENCE = 11;

  private final ClassReader reader;
  private final char[] buffer;

  private Survey(ClassReader reader) {
    this.reader = reader;
    buffer = new char[reader.getMaxStringLength()];
  }

  static boolean isOfInterest(ClassReader reader, Role role) {
    Survey survey = new Survey(reader);
    boolean statics = Feature.TRACE.on && role == Role.LIBRARY;
    return survey.hasMember(statics) || survey.usesMember(statics);
  }

  private boolean hasMember(boolean statics) {
    int offset = reader.header + 8 + 2 * reader.readUnsignedShort(reader.header + 6);
    // Fields come first and then methods, in one layout.
    for (int kind = 0; kind < 2; kind++) {
      int count = reader.readUnsignedShort(offset);
      offset += 2;
      for (; count > 0; count--) {
        int access = reader.readUnsignedShort(offset);
        if (kind == 0 ? statics && isState(access, offset) : startsOrTakesTask(offset)) {
          return true;
        }
        int attributes = reader.readUnsignedShort(offset + 6);
        for (offset += 8; attributes > 0; attributes--) {
          offset += 6 + reader.readInt(offset + 2);
        }
      }
    }
    return false;
  }

  private boolean isState(int access, int offset) {
    return (access & Opcodes.ACC_STATIC) != 0
        && CodeRewriter.canChange(access, text(offset + 2), text(offset + 4), false);
  }

  private boolean startsOrTakesTask(int offset) {
    if (!Feature.TASKS.on) {
      return false;
    }
    String name = text(offset + 2);
    return name.equals("run") || name.equals("execute") && text(offset + 4).contains("Runnable");
  }

  private boolean usesMember(boolean statics) {
    for (int item = 1; item < reader.getItemCount(); item++) {
      int offset = reader.getItem(item);
      int tag = offset == 0 ? 0 : reader.readByte(offset - 1);
      if (tag < FIELD_REFERENCE || tag > INTERFACE_METHOD_REFERENCE) {
        continue;
      }
      String name = text(reader.getItem(reader.readUnsignedShort(offset + 2)));
      if (tag != FIELD_REFERENCE ? isWatchedCall(name) : statics && isHeldNearby(offset, name)) {
        return true;
      }
      if (statics && SqlHooks.isJdbc(reader.readClass(offset, buffer))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isWatchedCall(String name) {
    switch (name) {
      case "currentTimeMillis":
        return Feature.CLOCK.on;
      case "sleep":
      case "wait":
        return Feature.WAITS.on;
      case "parkUntil":
        return Feature.TIME_TRAVEL.on;
      case "run":
        return Feature.TASKS.on;
      default:
        return false;
    }
  }

  /** Finds a singleton in a holder class, whose modifiers only that class knows. */
  private boolean isHeldNearby(int offset, String name) {
    String owner = reader.readClass(offset, buffer);
    return name.equalsIgnoreCase("instance")
        && !owner.equals(reader.getClassName())
        && CodeRewriter.areNested(owner, reader.getClassName());
  }

  private String text(int offset) {
    return reader.readUTF8(offset, buffer);
  }
}
