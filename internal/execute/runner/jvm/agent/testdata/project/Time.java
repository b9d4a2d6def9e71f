package sample;

import java.io.File;
import java.nio.file.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.LongSupplier;

class Time {
  static long started;

  static String sources() {
    LongSupplier reference = System::currentTimeMillis;
    return new TreeSet<>(Arrays.asList(System.currentTimeMillis(), reference.getAsLong(), new Date().getTime(),
        Calendar.getInstance().getTimeInMillis(), new GregorianCalendar().getTimeInMillis(), Clock.systemUTC().millis(),
        Instant.now().toEpochMilli(), library.Library.now())).toString();
  }

  static String days() {
    new java.text.SimpleDateFormat("yyyy");
    StringBuilder days = new StringBuilder();
    for (int i = 0; i < 4; i++) {
      days.append(LocalDate.now(ZoneOffset.UTC).getDayOfMonth()).append(' '); // reads the day
    }
    return days.toString().trim();
  }

  static boolean polls() {
    long end = System.currentTimeMillis() + 5;
    while (System.currentTimeMillis() < end) {
      Thread.yield();
    }
    return true;
  }

  static String waits() throws Exception {
    long start = System.currentTimeMillis();
    Thread.sleep(20);
    long slept = System.currentTimeMillis();
    new CountDownLatch(1).await(20, TimeUnit.MILLISECONDS);
    long waited = System.currentTimeMillis();
    return (slept - start >= 20) + " " + (waited - slept >= 20) + " " + (System.currentTimeMillis() == waited);
  }

  static boolean timer() throws Exception {
    CountDownLatch ran = new CountDownLatch(1);
    new Timer(true).schedule(new TimerTask() {
      @Override
      public void run() {
        ran.countDown();
      }
    }, new Date(System.currentTimeMillis() + 20));
    return ran.await(1, TimeUnit.MINUTES);
  }

  static String files() throws Exception {
    Path folder = Files.createTempDirectory(Paths.get(""), "time");
    File first = Files.createFile(folder.resolve("first")).toFile();
    Path second = Files.createFile(folder.resolve("second"));
    long tie = Files.getLastModifiedTime(second).toMillis() - first.lastModified();
    long age = System.currentTimeMillis() - first.lastModified();
    first.setLastModified(9000);
    return tie + " " + age + " " + first.lastModified();
  }

  static boolean filesDiffer() throws Exception {
    return !files().startsWith("0 ");
  }

  static void setUpLate() throws Exception {
    Thread.sleep(30);
    started = System.currentTimeMillis();
  }

  static boolean followsSetUp() {
    return System.currentTimeMillis() >= started;
  }
}
