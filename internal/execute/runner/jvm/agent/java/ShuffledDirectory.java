package java.neuroflake;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/** A directory's entries in another order. */
final class ShuffledDirectory implements DirectoryStream<Path> {
  private final DirectoryStream<?> original;
  private final Site site;
  private final int route;

  ShuffledDirectory(DirectoryStream<?> original, Site site, int route) {
    this.original = original;
    this.site = site;
    this.route = route;
  }

  @Override
  public Iterator<Path> iterator() {
    List<Path> entries = new ArrayList<>();
    for (Object entry : original) {
      entries.add((Path) entry);
    }
    Path[] paths = entries.toArray(new Path[0]);
    Scope scope = Session.scope;
    long seed = scope.condition.hashSeed;
    if (seed != 0) {
      new Permutation(seed, scope.dice(seed, site, route)).apply(paths);
    }
    return Collections.unmodifiableList(Arrays.asList(paths)).iterator();
  }

  @Override
  public void close() throws IOException {
    original.close();
  }
}
