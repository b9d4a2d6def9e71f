package java.neuroflake;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;

/**
 * Rewrites the bodies of methods, and nothing else. As it can retransform, the JVM runs it after
 * JaCoCo, which knows a class by its bytes, and runs it afresh when Mockito redefines a class.
 */
final class Transformer implements ClassFileTransformer {
  private final Map<String, List<Patch>> patches = Patches.byClass();
  private final Set<String> patched = ConcurrentHashMap.newKeySet();

  static void install(Instrumentation instrumentation) throws UnmodifiableClassException {
    Transformer transformer = new Transformer();
    transformer.prepareHooks();
    instrumentation.addTransformer(transformer, true);
    // The JVM does not show a transformer the classes that it loads itself.
    for (int round = 0; round < 2; round++) {
      List<Class<?>> loaded = new ArrayList<>();
      for (Class<?> type : instrumentation.getAllLoadedClasses()) {
        String name = type.getName().replace('.', '/');
        if (transformer.patches.containsKey(name) && !transformer.patched.contains(name)) {
          loaded.add(type);
        }
      }
      if (!loaded.isEmpty()) {
        instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
      }
    }
  }

  /** Initialises the hooks' classes now, while what their initialisers do is not traced. */
  private void prepareHooks() {
    for (List<Patch> ofClass : patches.values()) {
      for (Patch patch : ofClass) {
        Internals.initialize(patch.hookClass.replace('/', '.'));
      }
    }
    if (Feature.ORDER.on) {
      Internals.initialize(Shuffled.class.getName());
    }
    if (Feature.SHARING.on) {
      Internals.initialize(Origins.class.getName());
      Internals.initialize(Table.class.getName());
    }
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
    if (name == null || loader == null && !patches.containsKey(name)) {
      return null;
    }
    Actor actor = Actor.enter();
    try {
      try {
        return rewrite(loader, name, bytes, true);
      } catch (MethodTooLargeException | ClassTooLargeException e) {
        return rewrite(loader, name, bytes, false);
      }
    } catch (RuntimeException e) {
      // The JVM would drop the exception in silence.
      System.err.println("neuroflake: " + name + " runs as it is, untraced: " + e);
      return null;
    } finally {
      Actor.leave(actor);
    }
  }

  private byte[] rewrite(ClassLoader loader, String name, byte[] bytes, boolean withFields) {
    List<Patch> own = patches.get(name);
    Role role = loader == null ? Role.JDK : Role.of(name.replace('/', '.'));
    boolean ordinary = role == Role.PROJECT || role == Role.LIBRARY || role == Role.LOGGING;
    if (own == null && !(ordinary && CodeRewriter.isNeeded())) {
      return null;
    }
    ClassReader reader = new ClassReader(bytes);
    ordinary = role == Role.PROJECT || ordinary && Survey.isOfInterest(reader, role);
    if (own == null && !ordinary) {
      return null;
    }
    ClassWriter writer = new ClassWriter(reader, 0);
    ClassVisitor visitor = writer;
    if (own != null) {
      patched.add(name);
      visitor = new Patcher(visitor, own);
    }
    if (ordinary) {
      visitor = new CodeRewriter(visitor, loader, role, withFields);
    }
    reader.accept(visitor, 0);
    return writer.toByteArray();
  }
}
