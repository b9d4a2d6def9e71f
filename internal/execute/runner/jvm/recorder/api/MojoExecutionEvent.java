package org.apache.maven.execution;

/** The name of Maven's own class, to compile against. It is never packaged. */
public final class MojoExecutionEvent {}
