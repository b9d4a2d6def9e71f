package sample;

import java.net.*;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import org.awaitility.Awaitility;
import org.mockito.Mockito;

class Threads {
  int count;

  interface Sleeper {
    void sleep(long millis) throws InterruptedException;
  }

  static void starts() throws Exception {
    Thread thread = new Thread(() -> {});
    thread.start(); // thread
    thread.join(60_000); // join
    ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
    pool.schedule(() -> {}, 1, TimeUnit.MILLISECONDS).get(61, TimeUnit.SECONDS); // schedule
    CompletableFuture.runAsync(() -> {}).join(); // future
    new ForkJoinPool(1).submit(() -> {}).join(); // fork
    pool.shutdown();
    Thread.sleep(3); // sleep
    TimeUnit.MILLISECONDS.sleep(4); // unit
    Sleeper sleeper = Thread::sleep;
    sleeper.sleep(5); // reference
    Runnable mock = Mockito.mock(Runnable.class);
    mock.run();
    Mockito.verify(mock, Mockito.timeout(62_000)).run(); // verify
  }

  static void awaits() {
    Awaitility.await().pollDelay(Duration.ZERO).atMost(Duration.ofSeconds(63)).until(() -> true); // awaitility
  }

  /** Says for each way of running a task whether it started at least 50 ms late. */
  static String lateStarts() throws Exception {
    List<Executor> executors = Arrays.asList(
        task -> new Thread(task).start(),
        task -> new Thread() {
          @Override
          public void run() {
            task.run();
          }
        }.start(),
        Executors.newSingleThreadExecutor(),
        new ForkJoinPool(1),
        task -> new Timer(true).schedule(new TimerTask() {
          @Override
          public void run() {
            task.run();
          }
        }, 0));
    StringBuilder late = new StringBuilder();
    for (Executor executor : executors) {
      AtomicLong ran = new AtomicLong();
      long start = System.nanoTime();
      executor.execute(() -> ran.set(System.nanoTime()));
      while (ran.get() == 0) {
        Thread.sleep(1);
      }
      late.append(ran.get() - start >= 50_000_000 ? "y" : "n");
    }
    return late.toString();
  }

  static boolean pausesAfterWaking() throws Exception {
    AtomicLong gap = new AtomicLong();
    Thread thread = new Thread(() -> {
      long start = System.nanoTime();
      new CountDownLatch(1).countDown();
      gap.set(System.nanoTime() - start);
    });
    thread.start();
    thread.join();
    return gap.get() >= 50_000_000;
  }

  static boolean timesItself() {
    long start = System.currentTimeMillis();
    return System.currentTimeMillis() - start >= 50;
  }

  static void inFourThreads(Runnable task) throws Exception {
    CyclicBarrier together = new CyclicBarrier(4);
    Callable<Object> call = () -> {
      together.await();
      task.run();
      return null;
    };
    ExecutorService pool = Executors.newFixedThreadPool(4);
    pool.invokeAll(Collections.nCopies(4, call));
    pool.shutdown();
  }

  static boolean losesUpdate() throws Exception {
    Threads shared = new Threads();
    inFourThreads(() -> shared.count++); // increments
    return shared.count < 4;
  }

  static boolean losesElement() throws Exception {
    List<String> list = new ArrayList<>();
    inFourThreads(() -> list.add("x")); // adds
    return list.size() < 4;
  }

  static int synchronizes() throws Exception {
    Threads shared = new Threads();
    List<String> list = Collections.synchronizedList(new ArrayList<>());
    inFourThreads(() -> {
      list.add("x");
      synchronized (shared) {
        shared.count++;
      }
    });
    return shared.count + list.size();
  }

  static void confines() throws Exception {
    inFourThreads(() -> {
      new Threads().count++;
      new ArrayList<String>().add("x");
    });
  }

  static void inTurn() throws Exception {
    for (int i = 0; i < 5; i++) {
      CompletableFuture.runAsync(() -> {}).join();
    }
  }

  /** The port is one that the condition makes busy, so nothing is bound. */
  static String bindsBusyPort() throws Exception {
    try (ServerSocketChannel channel = ServerSocketChannel.open()) {
      channel.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 47311)); // binds
    } catch (BindException e) {
      new ServerSocket(47311, 1, InetAddress.getLoopbackAddress()).close();
    }
    return "bound";
  }

  static void bindsFreePort() throws Exception {
    ServerSocket first = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    int port = first.getLocalPort();
    first.close();
    new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
  }
}
