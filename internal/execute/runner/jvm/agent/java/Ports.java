package java.neuroflake;

import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Hooks where a socket takes a port. A busy port is only made to seem so, and nothing binds it. */
public final class Ports {
  private static final Set<Integer> CHOSEN = ConcurrentHashMap.newKeySet();
  /** Ports that the system gave out. A test that binds one again did not choose its number. */
  private static final Set<Integer> GIVEN = ConcurrentHashMap.newKeySet();

  private Ports() {}

  /** Precedes a bind. */
  public static void binding(Object address, String what) throws BindException {
    int port = address instanceof InetSocketAddress ? ((InetSocketAddress) address).getPort() : 0;
    if (port == 0 || GIVEN.contains(port)) {
      return;
    }
    CHOSEN.add(port);
    Scope scope = Session.scope;
    try (Actor actor = scope.traced ? Actor.enter() : null) {
      Site site = actor == null ? null : Callers.find(actor, Callers.Purpose.STATE, what);
      if (site != null) {
        Report.Event event = new Report.Event(site).with("number", port);
        scope.record(Scope.Topic.PORTS, Integer.toString(port), event);
      }
    }
    if (scope.condition.busyPorts.contains(port)) {
      throw new BindException("Address already in use");
    }
  }

  /** Takes the port that a socket says it has. */
  public static int told(int port) {
    if (!CHOSEN.contains(port)) {
      GIVEN.add(port);
    }
    return port;
  }

  /** Takes the address that a channel says it has. */
  public static Object toldAddress(Object address) {
    if (address instanceof InetSocketAddress) {
      told(((InetSocketAddress) address).getPort());
    }
    return address;
  }
}
