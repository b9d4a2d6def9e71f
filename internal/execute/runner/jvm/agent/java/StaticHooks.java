package java.neuroflake;

import org.objectweb.asm.MethodVisitor;

/** Hooks for static fields. The project's code is watched for all, and a library's for its own. */
final class StaticHooks extends CodeRewriter.Hooks {
  StaticHooks(CodeRewriter type, MethodVisitor next, MethodVisitor writer, String method) {
    super(type, next, writer, method);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    boolean watched =
        (opcode == GETSTATIC || opcode == PUTSTATIC) && watches(owner, name, descriptor);
    if (watched && opcode == PUTSTATIC) {
      // The read initialises the class, so that the hook sees the value which is replaced.
      writer.visitFieldInsn(GETSTATIC, owner, name, descriptor);
      emit(descriptor.equals("J") || descriptor.equals("D") ? POP2 : POP);
      probe(owner, name);
      hook("Statics", "write", "(I)V");
    }
    super.visitFieldInsn(opcode, owner, name, descriptor);
    if (watched && opcode == GETSTATIC) {
      probe(owner, name);
      hook("Statics", "read", "(I)V");
    }
  }

  private boolean watches(String owner, String name, String descriptor) {
    Integer access = owner.equals(type.name) ? type.fields.get(name) : null;
    if (access != null) {
      return !method.equals("<clinit>")
          && CodeRewriter.canChange(access, name, descriptor, type.project);
    }
    if (!CodeRewriter.canChange(0, name, descriptor, type.project)) {
      return false;
    }
    if (!type.project) {
      return CodeRewriter.areNested(owner, type.name) && name.equalsIgnoreCase("instance");
    }
    Role role = Role.of(owner.replace('/', '.'));
    return role == Role.PROJECT || role == Role.LIBRARY || owner.equals("java/lang/System");
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode == RETURN && method.equals("<clinit>")) {
      writer.visitLdcInsn(type.name.replace('/', '.'));
      hook("Statics", "initialized", "(Ljava/lang/String;)V");
    }
    super.visitInsn(opcode);
  }
}
