package java.neuroflake;

import java.lang.reflect.Method;
import java.util.Iterator;
import java.util.function.Function;
import java.util.stream.Stream;

/** The current thread's stack, from the top. Frames cost time, so each is fetched when needed. */
abstract class Frames {
  /** Moves to the next frame and returns its class's name, or null at the end. */
  abstract String next();

  abstract String method();

  abstract StackTraceElement element();

  static Site walk(Function<Frames, Site> visitor) {
    if (Internals.RELEASE == 8) {
      return visitor.apply(new OfThrowable());
    }
    return (Site) Internals.call(OfWalker.WALK, OfWalker.WALKER, new OfWalker(visitor));
  }

  private static final class OfThrowable extends Frames {
    private static final Method DEPTH =
        Internals.open(Internals.method(Throwable.class, "getStackTraceDepth"));
    private static final Method ELEMENT =
        Internals.open(Internals.method(Throwable.class, "getStackTraceElement", int.class));

    private final Throwable trace = new Throwable();
    private final int depth = (Integer) Internals.call(DEPTH, trace);
    // This constructor, walk and Callers.find are on top.
    private int index = 3;
    private StackTraceElement element;

    @Override
    String next() {
      if (index >= depth) {
        return null;
      }
      element = (StackTraceElement) Internals.call(ELEMENT, trace, index++);
      return element.getClassName();
    }

    @Override
    String method() {
      return element.getMethodName();
    }

    @Override
    StackTraceElement element() {
      return element;
    }
  }

  private static final class OfWalker extends Frames implements Function<Stream<?>, Site> {
    private static final Class<?> TYPE = Internals.type("java.lang.StackWalker");
    private static final Class<?> FRAME = Internals.type("java.lang.StackWalker$StackFrame");
    private static final Object WALKER =
        Internals.call(Internals.method(TYPE, "getInstance"), null);
    private static final Method WALK = unchecked(Internals.method(TYPE, "walk", Function.class));
    private static final Method CLASS_NAME = unchecked(Internals.method(FRAME, "getClassName"));
    private static final Method METHOD_NAME = unchecked(Internals.method(FRAME, "getMethodName"));
    private static final Method ELEMENT = unchecked(Internals.method(FRAME, "toStackTraceElement"));

    private final Function<Frames, Site> visitor;
    private Iterator<?> frames;
    private Object frame;

    OfWalker(Function<Frames, Site> visitor) {
      this.visitor = visitor;
    }

    private static Method unchecked(Method method) {
      method.setAccessible(true);
      return method;
    }

    @Override
    public Site apply(Stream<?> stream) {
      frames = stream.iterator();
      return visitor.apply(this);
    }

    @Override
    String next() {
      if (!frames.hasNext()) {
        return null;
      }
      frame = frames.next();
      return (String) Internals.call(CLASS_NAME, frame);
    }

    @Override
    String method() {
      return (String) Internals.call(METHOD_NAME, frame);
    }

    @Override
    StackTraceElement element() {
      return (StackTraceElement) Internals.call(ELEMENT, frame);
    }
  }
}
