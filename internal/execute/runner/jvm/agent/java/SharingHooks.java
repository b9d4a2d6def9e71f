package java.neuroflake;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.MethodVisitor;

/** Hooks for the data that the project's threads may share, and for where it is made. */
final class SharingHooks extends CodeRewriter.Hooks {
  private static final String ACCESS = "(Ljava/lang/Object;I)V";
  private static final Set<String> CONTAINERS =
      new HashSet<>(
          Arrays.asList(
              ("Map Set List HashMap HashSet Hashtable Properties IdentityHashMap WeakHashMap"
                      + " ConcurrentMap ConcurrentHashMap ConcurrentHashMap$KeySetView"
                      + " PriorityQueue PriorityBlockingQueue LinkedHashMap LinkedHashSet TreeMap"
                      + " TreeSet ArrayList LinkedList ArrayDeque SimpleDateFormat")
                  .split(" ")));

  /** For each object that awaits its constructor, whether a copy will be left on the stack. */
  private final Deque<Boolean> unconstructed = new ArrayDeque<>();

  private boolean afterNew;

  SharingHooks(CodeRewriter type, MethodVisitor next, MethodVisitor writer, String method) {
    super(type, next, writer, method);
  }

  @Override
  public void visitTypeInsn(int opcode, String name) {
    afterNew = opcode == NEW;
    if (afterNew) {
      unconstructed.push(false);
    }
    super.visitTypeInsn(opcode, name);
  }

  @Override
  public void visitInsn(int opcode) {
    if (afterNew && opcode == DUP) {
      unconstructed.pop();
      unconstructed.push(true);
    } else if (opcode == IASTORE && !isInitializer()) {
      copyThird();
      probe("", "an int[]");
      hook("Sharing", "update", ACCESS);
    }
    afterNew = false;
    super.visitInsn(opcode);
  }

  @Override
  public void visitVarInsn(int opcode, int slot) {
    afterNew = false;
    super.visitVarInsn(opcode, slot);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    afterNew = false;
    boolean reads = opcode == GETSTATIC || opcode == GETFIELD;
    // Hooks at reads were half the cost of tracing jsoup's tests, and only delays need them.
    if (isVariable(owner, name) && (!reads || Feature.DELAYS.on)) {
      if (opcode == GETSTATIC || opcode == PUTSTATIC) {
        writer.visitLdcInsn(owner);
      } else if (opcode == GETFIELD) {
        emit(DUP);
      } else {
        copySecond(descriptor.equals("J") || descriptor.equals("D"));
      }
      probe(owner, name);
      hook("Sharing", reads ? "read" : "write", ACCESS);
    }
    super.visitFieldInsn(opcode, owner, name, descriptor);
  }

  private boolean isVariable(String owner, String name) {
    if (isInitializer() || name.startsWith("$") || owner.startsWith("java/")) {
      return false;
    }
    Integer access = owner.equals(type.name) ? type.fields.get(name) : null;
    return access == null || (access & ACC_FINAL) == 0;
  }

  /** An object under construction is not shared yet, and the JVM lets no hook see it. */
  private boolean isInitializer() {
    return method.startsWith("<");
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    afterNew = false;
    if (opcode != INVOKESTATIC && owner.startsWith("java/util/")) {
      beforeUpdate(owner, name, descriptor);
    }
    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    if (!name.equals("<init>")) {
      String result = descriptor.substring(descriptor.indexOf(')') + 1);
      boolean factory = opcode == INVOKESTATIC && result.startsWith("Ljava/");
      if (factory && isContainer(result.substring(1, result.length() - 1))
          || name.equals("collect") && owner.equals("java/util/stream/Stream")) {
        made(owner, name.concat("()"));
      }
    } else if (!unconstructed.isEmpty()) {
      if (unconstructed.pop() && isContainer(owner)) {
        made(owner, name);
      }
    } else if (method.equals("<init>") && owner.equals(type.parent)) {
      writer.visitVarInsn(ALOAD, 0);
      hook("Sharing", "constructed", "(Ljava/lang/Object;)V");
    }
  }

  /** These calls are safe one by one, and lose updates when they follow a read. */
  private void beforeUpdate(String owner, String name, String descriptor) {
    String one = "(Ljava/lang/Object;";
    if (name.equals("put") && descriptor.startsWith(one + "Ljava/lang/Object;)")) {
      copyThird();
    } else if (name.equals("set") && owner.contains("/atomic/") && !owner.contains("Array")) {
      if (!descriptor.equals(one + ")V") && descriptor.length() != "(I)V".length()) {
        return;
      }
      copySecond(descriptor.equals("(J)V"));
    } else {
      return;
    }
    probe(owner, name.concat("()"));
    hook("Sharing", "update", ACCESS);
  }

  private void made(String owner, String name) {
    emit(DUP);
    probe(owner, name);
    hook("Origins", "made", ACCESS);
  }

  private static boolean isContainer(String name) {
    String simpleName = name.substring(name.lastIndexOf('/') + 1);
    return name.startsWith("java/") && CONTAINERS.contains(simpleName);
  }

  /** Pushes a copy of the reference that lies under one value. */
  private void copySecond(boolean wide) {
    if (wide) {
      emit(DUP2_X1, POP2, DUP_X2);
    } else {
      emit(DUP2, POP);
    }
  }

  /** Pushes a copy of the reference that lies under two narrow values. */
  private void copyThird() {
    emit(DUP2_X1, POP2, DUP_X2);
  }
}
