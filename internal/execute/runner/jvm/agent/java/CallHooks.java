package java.neuroflake;

import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;

/**
 * Hooks for the clock, waits and tasks. The JDK's methods for these are native or overridden, so
 * their callers are rewritten. The calls themselves stay, for PowerMock and its like to replace.
 */
final class CallHooks extends CodeRewriter.Hooks {
  private static final String OBJECT = "(Ljava/lang/Object;)V";
  private static final Handle CLOCK =
      new Handle(H_INVOKESTATIC, "java/lang/System", "currentTimeMillis", "()J", false);
  private static final Handle SLEEP =
      new Handle(H_INVOKESTATIC, "java/lang/Thread", "sleep", "(J)V", false);

  private final int access;
  private final String descriptor;

  CallHooks(
      CodeRewriter type,
      MethodVisitor next,
      MethodVisitor writer,
      int access,
      String method,
      String descriptor) {
    super(type, next, writer, method);
    this.access = access;
    this.descriptor = descriptor;
  }

  @Override
  public void visitCode() {
    super.visitCode();
    if (!Feature.TASKS.on || (access & ACC_STATIC) != 0) {
      return;
    }
    if (method.equals("run") && descriptor.equals("()V")) {
      writer.visitVarInsn(ALOAD, 0);
      hook("Tasks", "running", OBJECT);
    } else if (method.equals("execute") && descriptor.equals("(Ljava/lang/Runnable;)V")) {
      writer.visitVarInsn(ALOAD, 1);
      hook("Tasks", "handedOver", OBJECT);
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String signature, boolean isInterface) {
    boolean sleeps =
        Feature.WAITS.on && opcode == INVOKESTATIC && name.equals("sleep") && isThread(owner);
    if (sleeps) {
      passLimit(signature, "sleep");
    } else if (Feature.WAITS.on && opcode != INVOKESTATIC && name.equals("wait")) {
      passLimit(signature, "monitor");
    } else if (Feature.TASKS.on && name.equals("run") && owner.equals("java/lang/Runnable")) {
      emit(DUP);
      hook("Tasks", "running", OBJECT);
    } else if (Feature.TIME_TRAVEL.on && name.equals("parkUntil") && owner.startsWith("java/")) {
      hook("Clocks", "toRealMillis", "(J)J");
    }
    super.visitMethodInsn(opcode, owner, name, signature, isInterface);
    if (sleeps) {
      hook("Waits", "slept", "()V");
    } else if (Feature.CLOCK.on && owner.equals("java/lang/System")) {
      if (name.equals("currentTimeMillis")) {
        hook("Clocks", "millis", "(J)J");
      } else if (name.equals("nanoTime") && type.project) {
        hook("Clocks", "stopwatch", "()V");
      }
    } else if (Feature.DELAYS.on && type.project && owner.contains("Blocking")) {
      if (name.equals("take") || name.equals("poll") && signature.startsWith("(J")) {
        emit(DUP);
        hook("Delays", "took", OBJECT);
      }
    }
  }

  private boolean isThread(String owner) {
    String thread = "java/lang/Thread";
    return owner.equals(thread) || owner.equals(type.name) && thread.equals(type.parent);
  }

  private void passLimit(String signature, String hook) {
    if (signature.equals("(Ljava/time/Duration;)V")) {
      emit(DUP);
      hook("Waits", "sleepFor", OBJECT);
      return;
    }
    if (signature.equals("()V")) {
      emit(LCONST_0);
    } else if (signature.equals("(J)V")) {
      emit(DUP2);
    } else if (signature.equals("(JI)V")) {
      emit(DUP_X2, POP, DUP2_X1);
    } else {
      return;
    }
    hook("Waits", hook, "(J)V");
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String signature, Handle bootstrap, Object... arguments) {
    // A serializable reference has another bootstrap method, and must keep its target.
    if (bootstrap.getName().equals("metafactory") && arguments.length == 3) {
      if (Feature.CLOCK.on && CLOCK.equals(arguments[1])) {
        arguments[1] = new Handle(H_INVOKESTATIC, "java/neuroflake/Clocks", "now", "()J", false);
      } else if (Feature.WAITS.on && SLEEP.equals(arguments[1])) {
        arguments[1] = new Handle(H_INVOKESTATIC, "java/neuroflake/Waits", "nap", "(J)V", false);
      }
    }
    super.visitInvokeDynamicInsn(name, signature, bootstrap, arguments);
  }

  @Override
  public void visitMaxs(int stack, int locals) {
    // This is the last in the chain, and makes room for the hooks of all.
    super.visitMaxs(stack + 4, locals);
  }
}
