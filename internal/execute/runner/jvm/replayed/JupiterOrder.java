package neuroflake.launcher;

import java.util.Comparator;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.MethodOrdererContext;

/** Puts methods in the order of the step. A class that declares its own order keeps that. */
public final class JupiterOrder implements MethodOrderer {
  @Override
  public void orderMethods(MethodOrdererContext context) {
    Step step = PlatformDriver.current;
    context
        .getMethodDescriptors()
        .sort(Comparator.comparingInt(test -> step.position(test.getMethod().getName())));
  }
}
