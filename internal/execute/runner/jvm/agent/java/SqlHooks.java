package java.neuroflake;

import org.objectweb.asm.MethodVisitor;

/** Hooks for JDBC, whose methods every driver implements anew, so their callers are rewritten. */
final class SqlHooks extends CodeRewriter.Hooks {
  private static final String TEXT = "(Ljava/lang/String;";

  SqlHooks(CodeRewriter type, MethodVisitor next, MethodVisitor writer, String method) {
    super(type, next, writer, method);
  }

  static boolean isJdbc(String owner) {
    return owner.equals("java/sql/Connection") || owner.equals("java/sql/Statement");
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String signature, boolean isInterface) {
    if (isJdbc(owner)) {
      if (name.equals("commit") || name.equals("setAutoCommit")) {
        hook("Sql", "keep", "()V");
      } else if (name.equals("rollback") && signature.equals("()V")) {
        hook("Sql", "undo", "()V");
      } else if (takesStatement(name) && signature.startsWith(TEXT)) {
        passStatement(signature.substring(TEXT.length(), signature.indexOf(')')));
      }
    }
    super.visitMethodInsn(opcode, owner, name, signature, isInterface);
  }

  private static boolean takesStatement(String name) {
    return name.startsWith("execute") || name.equals("prepareStatement") || name.equals("addBatch");
  }

  /** Copies the statement from under the parameters that follow it, each of one word. */
  private void passStatement(String others) {
    if (others.isEmpty()) {
      emit(DUP);
    } else if (others.equals("II")) {
      emit(DUP2_X1, POP2, DUP_X2);
    } else if (!others.equals("III")) {
      emit(DUP2, POP);
    } else {
      return;
    }
    hook("Sql", "statement", "(Ljava/lang/Object;)V");
  }
}
