package java.neuroflake;

import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Puts hooks into a class of the project or a library. They add no branch and no local, so stack
 * map frames stay valid and no class has to be loaded to compute them.
 */
final class CodeRewriter extends ClassVisitor implements Opcodes {
  private static final String IMMUTABLE =
      "Ljava/lang/String;Ljava/lang/Class;Ljava/lang/Integer;Ljava/lang/Long;Ljava/lang/Boolean;"
          + "Ljava/lang/Double;Ljava/lang/Character;Ljava/util/regex/Pattern;Ljava/util/Locale;"
          + "Ljava/nio/charset/Charset;Ljava/math/BigDecimal;Ljava/math/BigInteger;"
          + "Ljava/lang/reflect/Method;Ljava/lang/reflect/Field;Ljava/lang/invoke/MethodHandle;";

  final boolean project;
  /** The access flags of the class's own fields, by name. */
  final Map<String, Integer> fields = new HashMap<>();

  String name;
  String parent;

  private final WeakReference<ClassLoader> loader;
  private final Role role;
  private final boolean withFields;
  private String dottedName;
  private String source;

  CodeRewriter(ClassVisitor next, ClassLoader loader, Role role, boolean withFields) {
    super(ASM9, next);
    this.loader = new WeakReference<>(loader);
    this.role = role;
    this.withFields = withFields;
    project = role == Role.PROJECT;
  }

  static boolean isNeeded() {
    return Feature.CLOCK.on || Feature.TASKS.on;
  }

  /** Says whether a static field, or what it reaches, is state that a test could change. */
  static boolean canChange(int access, String name, String descriptor, boolean project) {
    // Compilers and JaCoCo make these.
    if (name.startsWith("$") || name.startsWith("__$") || name.startsWith("class$")) {
      return false;
    }
    if ((access & ACC_FINAL) == 0) {
      return true;
    }
    if (descriptor.length() == 1 || IMMUTABLE.contains(descriptor)) {
      return false;
    }
    // In a library these are tables, constants and loggers: many, and all but never changed.
    return project
        || (access & ACC_ENUM) == 0
            && !descriptor.startsWith("[")
            && !descriptor.endsWith("/Log;")
            && !descriptor.endsWith("Logger;");
  }

  static boolean areNested(String first, String second) {
    return outermost(first).equals(outermost(second));
  }

  private static String outermost(String name) {
    int end = name.indexOf('$');
    return end < 0 ? name : name.substring(0, end);
  }

  @Override
  public void visit(
      int version, int access, String name, String signature, String parent, String[] interfaces) {
    this.name = name;
    this.parent = parent;
    dottedName = name.replace('/', '.');
    super.visit(version, access, name, signature, parent, interfaces);
  }

  @Override
  public void visitSource(String file, String debug) {
    source = file;
    super.visitSource(file, debug);
  }

  @Override
  public FieldVisitor visitField(
      int access, String name, String descriptor, String signature, Object value) {
    fields.put(name, access);
    return super.visitField(access, name, descriptor, signature, value);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String method, String descriptor, String signature, String[] exceptions) {
    MethodVisitor next = super.visitMethod(access, method, descriptor, signature, exceptions);
    if (method.equals("$jacocoInit")) {
      return next;
    }
    // Each sends its hooks straight to the writer, so that none of them sees another's.
    MethodVisitor writer = next;
    next = new CallHooks(this, next, writer, access, method, descriptor);
    if (withFields && Feature.TRACE.on && role != Role.LOGGING) {
      next = new StaticHooks(this, next, writer, method);
      next = new SqlHooks(this, next, writer, method);
    }
    if (withFields && Feature.SHARING.on && project) {
      next = new SharingHooks(this, next, writer, method);
    }
    return next;
  }

  /** Adds hooks to one method. */
  abstract static class Hooks extends MethodVisitor implements Opcodes {
    final CodeRewriter type;
    final MethodVisitor writer;
    final String method;
    private int line;

    Hooks(CodeRewriter type, MethodVisitor next, MethodVisitor writer, String method) {
      super(ASM9, next);
      this.type = type;
      this.writer = writer;
      this.method = method;
    }

    @Override
    public void visitLineNumber(int line, Label start) {
      this.line = line;
      super.visitLineNumber(line, start);
    }

    void emit(int... opcodes) {
      for (int opcode : opcodes) {
        writer.visitInsn(opcode);
      }
    }

    void hook(String owner, String name, String descriptor) {
      writer.visitMethodInsn(
          INVOKESTATIC, "java/neuroflake/".concat(owner), name, descriptor, false);
    }

    /** Pushes the number of a new probe for the current line. */
    void probe(String owner, String member) {
      Probe probe = new Probe(type.dottedName, type.source, line, type.loader, owner, member);
      writer.visitLdcInsn(Probe.register(probe));
    }
  }
}
