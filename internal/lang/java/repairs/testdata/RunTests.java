import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Runs each class that is named, and prints whether it passed, failed or had no test. */
public final class RunTests {
  public static void main(String[] classes) {
    Awaitility.setDefaultTimeout(Duration.ofSeconds(2)); // A mutant waits for all of it.
    Launcher launcher = LauncherFactory.create();
    for (String name : classes) {
      SummaryGeneratingListener listener = new SummaryGeneratingListener();
      launcher.execute(LauncherDiscoveryRequestBuilder.request().selectors(selectClass(name)).build(), listener);
      TestExecutionSummary summary = listener.getSummary();
      String outcome = summary.getTestsSucceededCount() > 0 ? "passed" : "empty";
      if (summary.getTotalFailureCount() > 0) {
        Throwable cause = summary.getFailures().get(0).getException();
        outcome = "failed " + cause.getClass().getSimpleName();
      }
      System.out.println("\nOUTCOME " + name + " " + outcome);
    }
    System.exit(0);
  }
}
