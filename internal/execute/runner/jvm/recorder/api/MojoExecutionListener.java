package org.apache.maven.execution;

/** The signature of Maven's own interface, to compile against. It is never packaged. */
public interface MojoExecutionListener {
  /** Comes when a goal is configured and about to run. */
  void beforeMojoExecution(MojoExecutionEvent event);

  /** Comes when a goal has succeeded. */
  void afterMojoExecutionSuccess(MojoExecutionEvent event);

  /** Comes when a goal has failed. */
  void afterExecutionFailure(MojoExecutionEvent event);
}
