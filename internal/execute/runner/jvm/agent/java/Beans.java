package java.neuroflake;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Hooks in Spring, whose tests share a cached context's singletons through no static field. */
public final class Beans {
  /** A judgement: each costs two fingerprints in every test. */
  private static final int MOST_WATCHED = 200;

  private static final WeakIdentityMap<Boolean> SINGLETONS = new WeakIdentityMap<>();
  private static final List<Bean> OF_PROJECT = new CopyOnWriteArrayList<>();

  private static final class Bean extends Cell {
    final WeakReference<Object> object;
    final Site site;

    Bean(String name, Object object) {
      super("bean " + name);
      this.object = new WeakReference<>(object);
      String type = object.getClass().getName();
      String outermost = type.substring(type.lastIndexOf('.') + 1).split("\\$")[0];
      site = new Site(type, outermost + ".java", 0, "the Spring bean " + name);
    }

    @Override
    Object value() {
      return object.get();
    }

    @Override
    boolean canFill() {
      return true;
    }
  }

  private Beans() {}

  /** Takes a finished singleton. */
  public static void created(Object name, Object bean) {
    try (Actor actor = bean == null ? null : Actor.enter()) {
      if (actor != null) {
        SINGLETONS.add(bean, true);
        if (Role.of(bean.getClass().getName()) == Role.PROJECT) {
          OF_PROJECT.add(0, new Bean((String) name, bean));
        }
      }
    }
  }

  static boolean isBean(Object value) {
    return SINGLETONS.get(value) != null;
  }

  /** Precedes a test that has a context. Of beans with one name, the newest is watched. */
  public static void beforeTest() {
    Scope scope = Session.scope;
    try (Actor actor = scope.traced ? Actor.enter() : null) {
      int watched = 0;
      for (Bean bean : OF_PROJECT) {
        if (actor == null || bean.value() == null || watched++ >= MOST_WATCHED) {
          continue;
        }
        Fingerprint before = scope.ledger.watch(bean, bean.site, false);
        if (before != null && !before.immutable) {
          scope.ledger.read(bean.name, bean.site);
        }
      }
    }
  }
}
