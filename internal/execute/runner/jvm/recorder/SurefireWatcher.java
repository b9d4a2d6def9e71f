package neuroflake.recorder;

import static neuroflake.recorder.Reflection.call;
import static neuroflake.recorder.Reflection.get;
import static neuroflake.recorder.Reflection.set;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;

/**
 * A Maven extension that lets Surefire start one test JVM for each wanted module, with a recorder
 * that ends it at once. No test runs and no report is written, whatever the POM says.
 */
public final class SurefireWatcher implements MojoExecutionListener {
  /**
   * Holds the list "modules", and receives the results. Beside it is either the list "fetch", or
   * "run" with the id of an execution whose tests are to run after all, or empty for any.
   */
  private final File folder = new File(System.getProperty("neuroflake.recordings"));

  private final AtomicInteger executions = new AtomicInteger();

  @Override
  public void beforeMojoExecution(MojoExecutionEvent event) {
    try {
      Object execution = call(event, "getExecution");
      if (call(execution, "getArtifactId").equals("maven-surefire-plugin")
          && call(execution, "getGoal").equals("test")) {
        watch(event, call(event, "getMojo"), call(execution, "getExecutionId"));
      }
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("neuroflake cannot record Surefire: " + e, e);
    }
  }

  @Override
  public void afterMojoExecutionSuccess(MojoExecutionEvent event) {}

  @Override
  public void afterExecutionFailure(MojoExecutionEvent event) {}

  private void watch(MojoExecutionEvent event, Object mojo, Object executionId)
      throws IOException, ReflectiveOperationException {
    Object project = call(event, "getProject");
    String module = wanted((File) call(project, "getBasedir"));
    File run = new File(folder, "run");
    if (run.exists()) {
      List<String> chosen = Files.readAllLines(run.toPath());
      if (module != null && (chosen.isEmpty() || chosen.contains(executionId))) {
        set(mojo, "reportsDirectory", new File(folder, "reports"));
        return;
      }
    } else {
      File recording = new File(folder, executions.incrementAndGet() + ".fork");
      Entries entries = new Entries().add("execution", executionId);
      addFolders(project, entries);
      if (module != null) {
        entries.add("module", module);
        addSettings(mojo, entries);
        fork(mojo, recording, entries);
        fetch(call(event, "getSession"), project, entries);
      }
      entries.appendTo(recording);
    }
    // This makes Maven's own call of the goal do nothing.
    set(mojo, "skipTests", true);
  }

  /** Returns a module's folder as the list spells it, or null if it is not listed. */
  private String wanted(File module) throws IOException {
    for (String listed : Files.readAllLines(new File(folder, "modules").toPath())) {
      if (new File(listed).getCanonicalFile().equals(module.getCanonicalFile())) {
        return listed;
      }
    }
    return null;
  }

  private static void addFolders(Object project, Entries entries)
      throws ReflectiveOperationException {
    for (String getter : new String[] {"getTestCompileSourceRoots", "getCompileSourceRoots"}) {
      for (Object root : (List<?>) call(project, getter)) {
        entries.add("sources", root);
      }
    }
    Object build = call(project, "getBuild");
    entries.add("home", call(project, "getBasedir"));
    entries.add("output", call(build, "getDirectory"));
    entries.add("classes", call(build, "getTestOutputDirectory"));
    entries.add("classes", call(build, "getOutputDirectory"));
  }

  private static void addSettings(Object mojo, Entries entries) throws IllegalAccessException {
    for (String name :
        new String[] {
          "skip", "skipTests", "skipExec", "forkCount", "forkMode", "reuseForks", "argLine",
          "systemPropertyVariables", "workingDirectory", "testClassesDirectory"
        }) {
      entries.add("mojo", name + "=" + get(mojo, name));
    }
    Map<?, ?> variables = (Map<?, ?>) get(mojo, "environmentVariables");
    if (variables != null && !runsInMaven(mojo)) {
      variables.forEach((name, value) -> entries.add("ownEnv", name + "=" + value));
    }
  }

  private static boolean runsInMaven(Object mojo) throws IllegalAccessException {
    Object mode = get(mojo, "forkMode");
    return "0".equals(get(mojo, "forkCount")) || "never".equals(mode) || "none".equals(mode);
  }

  private void fork(Object mojo, File recording, Entries entries)
      throws ReflectiveOperationException {
    Object argLine = get(mojo, "argLine");
    if (runsInMaven(mojo)) {
      // Such tests get Maven's own options and environment, and not those meant for a fork.
      argLine = null;
      set(mojo, "environmentVariables", new HashMap<String, String>());
      for (String argument : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
        entries.add("mavenArg", argument);
      }
    }
    String agent = System.getProperty("neuroflake.recorder") + "=" + recording;
    set(mojo, "argLine", "\"-javaagent:" + agent + "\" " + (argLine == null ? "" : argLine));
    set(mojo, "forkCount", "1");
    set(mojo, "forkMode", "once");
    set(mojo, "reuseForks", true);
    set(mojo, "debugForkedProcess", null);
    set(mojo, "reportsDirectory", new File(recording + ".reports"));
    try {
      call(mojo, "execute");
    } catch (InvocationTargetException e) {
      // Surefire takes the recorder's exit for a crash. Only without a recording is it a failure.
      if (!recording.exists()) {
        entries.add("problem", e.getCause().getMessage());
      }
    }
  }

  /** Resolves the jars that the agent needs, from the repositories of the build's plugins. */
  private void fetch(Object session, Object project, Entries entries) throws IOException {
    for (String coordinates : Files.readAllLines(new File(folder, "fetch").toPath())) {
      try {
        ClassLoader maven = session.getClass().getClassLoader();
        Class<?> artifacts = maven.loadClass("org.eclipse.aether.artifact.DefaultArtifact");
        Class<?> requests = maven.loadClass("org.eclipse.aether.resolution.ArtifactRequest");
        Object request = requests.getConstructor().newInstance();
        Object artifact = artifacts.getConstructor(String.class).newInstance(coordinates);
        call(request, "setArtifact", artifact);
        call(request, "setRepositories", call(project, "getRemotePluginRepositories"));
        Object system =
            call(call(session, "getContainer"), "lookup", "org.eclipse.aether.RepositorySystem");
        Object result =
            call(system, "resolveArtifact", call(session, "getRepositorySession"), request);
        entries.add("fetched", coordinates + "=" + call(call(result, "getArtifact"), "getFile"));
      } catch (ReflectiveOperationException e) {
        entries.add("notFetched", e.getCause() == null ? e : e.getCause().getMessage());
      }
    }
  }
}
