package java.neuroflake;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;

/** Hooks at the JDK's own settings: properties, the default zone and locale, and the streams. */
public final class Globals {
  private static final String ZONE = "default time zone";
  private static final String LOCALE = "default locale";

  private Globals() {}

  /** Precedes System.getProperty. */
  public static void readProperty(Object key) {
    Scope scope = Session.scope;
    try (Actor actor = scope.traced ? Actor.enter() : null) {
      if (actor != null && scope.samples(Scope.Topic.STATE)) {
        Site site = Callers.find(actor, Callers.Purpose.STATE, "System.getProperty()");
        if (site != null) {
          scope.ledger.read("property " + key, site);
        }
      }
    }
  }

  /** Precedes a change of one property. */
  public static void writeProperty(Object key, String what) {
    Scope scope = Session.scope;
    try (Actor actor = scope.traced && key != null ? Actor.enter() : null) {
      Site site = actor == null ? null : Callers.find(actor, Callers.Purpose.STATE, what);
      if (site != null) {
        scope.ledger.watch(property((String) key), site, true);
      }
    }
  }

  /** Precedes a call after which any property can change unseen. */
  public static void exposeProperties(String what) {
    Scope scope = Session.scope;
    try (Actor actor = scope.traced ? Actor.enter() : null) {
      if (actor != null && scope.samples(Scope.Topic.STATE)) {
        Site site = Callers.find(actor, Callers.Purpose.STATE, what);
        if (site != null) {
          scope.ledger.expose(copyOfProperties(), site);
        }
      }
    }
  }

  /** System.getProperties would ask a security manager, which may be the project's. */
  private static Properties properties() {
    return (Properties) StaticField.of(System.class, "props").value();
  }

  static Properties copyOfProperties() {
    Properties copy = new Properties();
    Properties properties = properties();
    if (Role.isJdk(properties.getClass())) {
      synchronized (properties) {
        for (Map.Entry<Object, Object> entry : properties.entrySet()) {
          if (entry.getKey() instanceof String) {
            copy.put(entry.getKey(), entry.getValue());
          }
        }
      }
    }
    return copy;
  }

  static Cell property(final String key) {
    return new Cell("property " + key) {
      @Override
      Object value() {
        Properties properties = properties();
        return Role.isJdk(properties.getClass()) ? properties.getProperty(key) : null;
      }
    };
  }

  /** Follows a read of the default zone. */
  public static void readZone() {
    readDefault(Scope.Topic.ZONES, ZONE, "TimeZone.getDefault()");
  }

  /** Follows a read of the default locale. */
  public static void readLocale() {
    readDefault(Scope.Topic.LOCALES, LOCALE, "Locale.getDefault()");
  }

  private static void readDefault(Scope.Topic topic, String name, String what) {
    Scope scope = Session.scope;
    try (Actor actor = scope.samples(topic) ? Actor.enter() : null) {
      Site site = actor == null ? null : Callers.find(actor, Callers.Purpose.DEFAULTS, what);
      if (site != null) {
        scope.record(topic, site);
        scope.ledger.read(name, site);
      }
    }
  }

  /** Precedes the getter of another setting. */
  public static void read(String what) {
    Scope scope = Session.scope;
    try (Actor actor = scope.samples(Scope.Topic.STATE) ? Actor.enter() : null) {
      Site site = actor == null ? null : Callers.find(actor, Callers.Purpose.STATE, what);
      if (site != null) {
        scope.ledger.read(setting(what).name, site);
      }
    }
  }

  /** Precedes the setter of a setting. */
  public static void write(String what) {
    Scope scope = Session.scope;
    try (Actor actor = scope.traced ? Actor.enter() : null) {
      Site site = actor == null ? null : Callers.find(actor, Callers.Purpose.STATE, what);
      if (site != null) {
        scope.ledger.watch(setting(what), site, true);
      }
    }
  }

  private static Cell setting(final String call) {
    final String type = call.substring(0, call.indexOf('.'));
    return new Cell(nameOf(type, call)) {
      @Override
      Object value() {
        return valueOf(type, call);
      }
    };
  }

  private static String nameOf(String type, String call) {
    switch (type) {
      case "TimeZone":
        return ZONE;
      case "Locale":
        return LOCALE;
      case "System":
        return call.contains("Security") ? "security manager" : "java.lang.System." + stream(call);
      case "Thread":
        return call.contains("Loader") ? "context class loader" : "uncaught exception handler";
      default:
        return "default " + type;
    }
  }

  private static String stream(String call) {
    return call.contains("Out") ? "out" : call.contains("Err") ? "err" : "in";
  }

  /** Reads fields where it can, since the getters check permissions and make values. */
  private static Object valueOf(String type, String call) {
    switch (type) {
      case "TimeZone":
        return StaticField.of(TimeZone.class, "defaultTimeZone").value();
      case "Locale":
        return Arrays.asList(
            Locale.getDefault(),
            Locale.getDefault(Locale.Category.FORMAT),
            Locale.getDefault(Locale.Category.DISPLAY));
      case "System":
        if (call.contains("Security")) {
          Object manager =
              Internals.call(Internals.method(System.class, "getSecurityManager"), null);
          return System.identityHashCode(manager);
        }
        return StaticField.of(System.class, stream(call)).value();
      case "Thread":
        return call.contains("Loader")
            ? Internals.get(
                Internals.field(Thread.class, "contextClassLoader"), Session.scope.thread)
            : Thread.getDefaultUncaughtExceptionHandler();
      default:
        // Such as java.net.Authenticator.theAuthenticator.
        String field = type.equals("CookieHandler") ? "cookieHandler" : "the" + type;
        return StaticField.of(Internals.type("java.net." + type), field).value();
    }
  }
}
