package java.neuroflake;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Applies patches to one class. Those for methods that this version lacks do nothing. */
final class Patcher extends ClassVisitor implements Opcodes {
  private static final Type OBJECT = Type.getObjectType("java/lang/Object");

  private final List<Patch> patches;
  private final Map<String, String> fieldTypes = new HashMap<>();
  private String owner;

  Patcher(ClassVisitor next, List<Patch> patches) {
    super(ASM9, next);
    this.patches = patches;
  }

  @Override
  public void visit(
      int version, int access, String name, String signature, String parent, String[] interfaces) {
    owner = name;
    super.visit(version, access, name, signature, parent, interfaces);
  }

  @Override
  public FieldVisitor visitField(
      int access, String name, String descriptor, String signature, Object value) {
    fieldTypes.put(name, descriptor);
    return super.visitField(access, name, descriptor, signature, value);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
    String method = name.concat(descriptor);
    List<Patch> matching = new ArrayList<>();
    for (Patch patch : patches) {
      if ((access & ACC_BRIDGE) == 0 && method.startsWith(patch.method)) {
        matching.add(patch);
      }
    }
    return matching.isEmpty() ? next : new Body(next, access, name, descriptor, matching);
  }

  private static Type erased(Type type) {
    return type.getSort() >= Type.ARRAY ? OBJECT : type;
  }

  private final class Body extends MethodVisitor {
    private final boolean isStatic;
    private final String name;
    private final Type[] parameters;
    private final Type result;
    private final List<Patch> matching;

    Body(MethodVisitor next, int access, String name, String descriptor, List<Patch> matching) {
      super(ASM9, next);
      isStatic = (access & ACC_STATIC) != 0;
      this.name = name;
      parameters = Type.getArgumentTypes(descriptor);
      result = Type.getReturnType(descriptor);
      this.matching = matching;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      for (Patch patch : matching) {
        if (patch.place == Patch.Place.ENTRY) {
          call(patch, null, Type.VOID_TYPE);
        } else if (patch.place == Patch.Place.INSTEAD) {
          returnEarly(patch);
        } else if (patch.place == Patch.Place.PARAMETER) {
          int position = Integer.parseInt(patch.arguments[0]);
          Type type = parameters[position - 1];
          call(patch, null, type);
          cast(type);
          mv.visitVarInsn(type.getOpcode(ISTORE), slot(position));
        }
      }
    }

    private void returnEarly(Patch patch) {
      Label body = new Label();
      if (result.getSort() == Type.VOID) {
        call(patch, null, Type.BOOLEAN_TYPE);
        mv.visitJumpInsn(IFEQ, body);
        mv.visitInsn(RETURN);
        mv.visitLabel(body);
        mv.visitFrame(F_SAME, 0, null, 0, null);
        // The body may start with a frame of its own.
        mv.visitInsn(NOP);
        return;
      }
      call(patch, null, result);
      mv.visitInsn(DUP);
      mv.visitJumpInsn(IFNULL, body);
      cast(result);
      mv.visitInsn(ARETURN);
      mv.visitLabel(body);
      mv.visitFrame(F_SAME1, 0, null, 1, new Object[] {OBJECT.getInternalName()});
      mv.visitInsn(POP);
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode >= IRETURN && opcode <= RETURN) {
        for (Patch patch : matching) {
          if (patch.place == Patch.Place.EXIT) {
            call(patch, null, Type.VOID_TYPE);
          } else if (patch.place == Patch.Place.RESULT) {
            call(patch, result, result);
            cast(result);
          }
        }
      }
      super.visitInsn(opcode);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String type, String member, String descriptor, boolean isInterface) {
      Patch before = at(Patch.Place.BEFORE_CALL, member);
      if (before != null) {
        mv.visitInsn(DUP);
        call(before, OBJECT, Type.VOID_TYPE);
      }
      super.visitMethodInsn(opcode, type, member, descriptor, isInterface);
      Patch after = at(Patch.Place.CALL_RESULT, member);
      if (after != null) {
        call(after, Type.getReturnType(descriptor), Type.getReturnType(descriptor));
      }
    }

    @Override
    public void visitFieldInsn(int opcode, String type, String member, String descriptor) {
      Patch.Place place = opcode == GETFIELD ? Patch.Place.BEFORE_GET : Patch.Place.BEFORE_PUT;
      Patch patch = at(place, member);
      if (patch != null && !name.equals("<init>")) {
        if (opcode == GETFIELD) {
          mv.visitInsn(DUP);
        } else {
          mv.visitInsn(DUP2);
          mv.visitInsn(POP);
        }
        call(patch, OBJECT, Type.VOID_TYPE);
      }
      super.visitFieldInsn(opcode, type, member, descriptor);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      super.visitMaxs(stack + 8, locals);
    }

    private Patch at(Patch.Place place, String member) {
      for (Patch patch : matching) {
        if (patch.place == place && patch.member.equals(member)) {
          return patch;
        }
      }
      return null;
    }

    /** Calls a hook, whose first argument may be on the stack already. */
    private void call(Patch patch, Type onStack, Type returned) {
      StringBuilder descriptor = new StringBuilder("(");
      if (onStack != null) {
        descriptor.append(erased(onStack).getDescriptor());
      }
      for (String argument : patch.arguments) {
        descriptor.append(load(patch, argument));
      }
      descriptor.append(')').append(erased(returned).getDescriptor());
      mv.visitMethodInsn(
          INVOKESTATIC, patch.hookClass, patch.hookName, descriptor.toString(), false);
    }

    /** Pushes an argument, and returns the descriptor by which the hook takes it. */
    private String load(Patch patch, String argument) {
      if (argument.equals("what")) {
        String type = owner.substring(owner.lastIndexOf('/') + 1);
        mv.visitLdcInsn(patch.what != null ? patch.what : type + "." + name + "()");
        return "Ljava/lang/String;";
      }
      if (argument.startsWith("#")) {
        mv.visitIntInsn(BIPUSH, Integer.parseInt(argument.substring(1)));
        return "I";
      }
      Type type = OBJECT;
      if (argument.startsWith("this")) {
        mv.visitVarInsn(ALOAD, 0);
        if (argument.startsWith("this.")) {
          String field = argument.substring("this.".length());
          type = Type.getType(fieldTypes.get(field));
          mv.visitFieldInsn(GETFIELD, owner, field, type.getDescriptor());
        }
      } else {
        int position = Integer.parseInt(argument);
        type = parameters[position - 1];
        mv.visitVarInsn(type.getOpcode(ILOAD), slot(position));
      }
      return erased(type).getDescriptor();
    }

    private int slot(int position) {
      int slot = isStatic ? 0 : 1;
      for (int i = 0; i < position - 1; i++) {
        slot += parameters[i].getSize();
      }
      return slot;
    }

    private void cast(Type type) {
      if (type.getSort() >= Type.ARRAY) {
        mv.visitTypeInsn(CHECKCAST, type.getInternalName());
      }
    }
  }
}
