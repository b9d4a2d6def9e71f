package java.neuroflake;

import static java.neuroflake.Patch.Place.BEFORE_CALL;
import static java.neuroflake.Patch.Place.BEFORE_GET;
import static java.neuroflake.Patch.Place.BEFORE_PUT;
import static java.neuroflake.Patch.Place.CALL_RESULT;
import static java.neuroflake.Patch.Place.ENTRY;
import static java.neuroflake.Patch.Place.EXIT;
import static java.neuroflake.Patch.Place.INSTEAD;
import static java.neuroflake.Patch.Place.PARAMETER;
import static java.neuroflake.Patch.Place.RESULT;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The table of all patches, for Java 8 to 25. Lists of classes and methods are split at spaces. */
final class Patches {
  private static final String UTIL = "java/util/";
  private static final String CONCURRENT = "java/util/concurrent/";
  private static final String LIMIT = "(JLjava/util/concurrent/TimeUnit;)";

  private final Map<String, List<Patch>> byClass = new HashMap<>();
  private final List<List<Patch>> selected = new ArrayList<>();
  private String what;

  private Patches() {}

  static Map<String, List<Patch>> byClass() {
    Patches table = new Patches();
    table.in("org/junit/", "jupiter/engine/descriptor/TestMethodTestDescriptor")
        .add(ENTRY, "prepare(", "Session.prepareTest()");
    table.in("org/junit/", "runners/BlockJUnit4ClassRunner")
        .add(ENTRY, "methodBlock(", "Session.prepareTest()");
    if (Feature.TRACE.on) {
      table.globals();
      table.files();
      table.frameworkState();
    }
    if (Feature.ORDER.on) {
      table.hashTables();
      table.listings();
    }
    if (Feature.CLOCK.on) {
      table.clocks();
    }
    if (Feature.TIME_TRAVEL.on) {
      table.timeTravel();
    }
    if (Feature.TASKS.on) {
      table.tasks();
    }
    if (Feature.WAITS.on) {
      table.waits();
    }
    if (Feature.DELAYS.on) {
      table.wakeUps();
    }
    if (Feature.SHARING.on) {
      table.unsafeCollections();
    }
    if (Feature.PORTS.on) {
      table.ports();
    }
    return table.byClass;
  }

  private void globals() {
    in("java/lang/", "System")
        .add(ENTRY, "getProperty(", "Globals.readProperty(1)")
        .add(ENTRY, "setProperty( clearProperty(", "Globals.writeProperty(1,what)")
        .add(ENTRY, "getProperties( setProperties(", "Globals.exposeProperties(what)")
        .add(ENTRY, "setIn( setOut( setErr( setSecurityManager(", "Globals.write(what)");
    in("java/lang/", "Thread")
        .add(ENTRY, "setDefaultUncaughtExceptionHandler(", "Globals.write(what)")
        .add(ENTRY, "setContextClassLoader(", "Globals.write(what)");
    in("java/lang/reflect/", "Field")
        .add(ENTRY, "get( getBoolean( getInt( getLong(", "Statics.reflect(this,#0)")
        .add(ENTRY, "set( setBoolean( setInt( setLong(", "Statics.reflect(this,#1)");
    in(UTIL, "TimeZone")
        .add(EXIT, "getDefaultRef(", "Globals.readZone()")
        .add(ENTRY, "setDefault(", "Globals.write(what)");
    in(UTIL, "Locale")
        .add(EXIT, "getDefault(", "Globals.readLocale()")
        .add(ENTRY, "setDefault(", "Globals.write(what)");
    in("java/net/", "Authenticator ProxySelector CookieHandler ResponseCache")
        .add(ENTRY, "setDefault(", "Globals.write(what)")
        .add(ENTRY, "getDefault( requestPasswordAuthentication(", "Globals.read(what)");
  }

  private void files() {
    in("java/io/", "FileInputStream").named("new FileInputStream()")
        .add(ENTRY, "<init>(Ljava/io/File;", "FileState.read(1,what)");
    in("java/io/", "FileOutputStream").named("new FileOutputStream()")
        .add(ENTRY, "<init>(Ljava/io/File;Z", "FileState.write(1,what)");
    in("java/io/", "RandomAccessFile").named("new RandomAccessFile()")
        .add(ENTRY, "<init>(Ljava/io/File;Ljava/lang/String;)", "FileState.open(1,2,what)");
    in("java/io/", "File")
        .add(ENTRY, "exists( isFile( isDirectory( length(", "FileState.read(this,what)")
        .add(ENTRY, "list( listFiles(", "FileState.read(this,what)")
        .add(ENTRY, "delete( createNewFile( renameTo(", "FileState.update(this,what)")
        .add(ENTRY, "mkdir(", "FileState.makeFolder(this,what)")
        .add(ENTRY, "renameTo(", "FileState.write(1,what)")
        .add(RESULT, "createTempFile(", "FileState.temporary()");
    String path = "Ljava/nio/file/Path;";
    in("java/nio/file/", "Files")
        .add(ENTRY, "newInputStream( newDirectoryStream( size(", "FileState.read(1,what)")
        .add(ENTRY, "exists( notExists( isRegularFile( isDirectory(", "FileState.read(1,what)")
        .add(ENTRY, "copy(" + path, "FileState.read(1,what)")
        .add(ENTRY, "newOutputStream(", "FileState.write(1,what)")
        .add(ENTRY, "newByteChannel(" + path + "Ljava/util/Set;", "FileState.open(1,2,what)")
        .add(ENTRY, "createDirectory(", "FileState.makeFolder(1,what)")
        .add(ENTRY, "delete( deleteIfExists( move(", "FileState.update(1,what)")
        .add(ENTRY, "move( copy(" + path + path, "FileState.update(2,what)")
        .add(RESULT, "createTempFile( createTempDirectory(", "FileState.temporary()");
    in("java/nio/channels/", "FileChannel")
        .add(ENTRY, "open(" + path + "Ljava/util/Set;", "FileState.open(1,2,what)");
  }

  private void frameworkState() {
    for (String maker : "InlineByteBuddyMockMaker InlineDelegateByteBuddyMockMaker".split(" ")) {
      in("org/mockito/internal/creation/bytebuddy/" + maker, "$InlineStaticMockControl")
          .add(ENTRY, "enable(", "Mocks.opening(this.type)")
          .add(EXIT, "enable(", "Mocks.setOpen(this.type,#1)")
          .add(EXIT, "disable(", "Mocks.setOpen(this.type,#0)");
      in("org/mockito/internal/creation/bytebuddy/" + maker, "$InlineConstructionMockControl")
          .add(ENTRY, "enable(", "Mocks.opening(this.type)")
          .add(EXIT, "enable(", "Mocks.setOpen(this.type,#1)")
          .add(EXIT, "disable(", "Mocks.setOpen(this.type,#0)");
    }
    in("org/mockito/internal/", "creation/bytebuddy/MockMethodAdvice")
        .add(ENTRY, "isMockedStatic(", "Mocks.consulted(1)")
        .add(ENTRY, "isConstructorMock(", "Mocks.constructing(1)");
    in("org/mockito/internal/", "util/MockUtil").add(RESULT, "createMock(", "Mocks.created()");
    in("org/mockito/internal/", "handler/MockHandlerImpl").add(ENTRY, "handle(", "Mocks.called()");
    in("org/springframework/", "beans/factory/support/DefaultSingletonBeanRegistry")
        .add(EXIT, "addSingleton(", "Beans.created(1,2)");
    in("org/springframework/", "test/context/TestContextManager")
        .add(ENTRY, "beforeTestMethod(", "Beans.beforeTest()");
  }

  private void hashTables() {
    String[] views = {"KeySet keySet", "Values values", "EntrySet entrySet"};
    for (int part = 0; part < views.length; part++) {
      String[] view = views[part].split(" ");
      for (String map : "HashMap IdentityHashMap WeakHashMap".split(" ")) {
        in(UTIL, map + "$" + view[0]).named(map + "." + view[1] + "()").view("this.this$0", part);
        // IdentityHashMap's toArray() calls the other.
        String toArray = map.equals("HashMap") ? "toArray(" : "toArray([";
        add(RESULT, toArray, "Orders.array(this,this.this$0,#" + part + ",what)");
      }
      in(CONCURRENT, "ConcurrentHashMap$" + view[0] + "View")
          .named("ConcurrentHashMap." + view[1] + "()")
          .view("this", part);
    }
    in(UTIL, "HashMap Hashtable IdentityHashMap WeakHashMap concurrent/ConcurrentHashMap")
        .add(INSTEAD, "forEach(Ljava/util/function/Bi", "Orders.forEachEntry(this,1,what)");
    in(UTIL, "HashMap Hashtable IdentityHashMap WeakHashMap")
        .add(INSTEAD, "replaceAll(", "Orders.replaceAll(this,1,what)");
    in(UTIL, "HashSet")
        .add(RESULT, "spliterator(", "Orders.spliterator(this,this.map,#0,what)")
        .add(RESULT, "toArray(", "Orders.array(this,this.map,#0,what)");
    in(UTIL, "Hashtable").named("Hashtable")
        .add(RESULT, "getIterator( getEnumeration(", "Orders.iterator(this,1,what)");
    in(CONCURRENT, "ConcurrentHashMap")
        .add(RESULT, "keys(", "Orders.iterator(this,#0,what)")
        .add(RESULT, "elements(", "Orders.iterator(this,#1,what)")
        .add(INSTEAD, "toString(", "Orders.describe(this,what)");
    in(UTIL, "ImmutableCollections$Set12 ImmutableCollections$SetN").named("Set.of()")
        .add(RESULT, "iterator(", "Orders.iterator(this,#0,what)")
        .add(INSTEAD, "forEach(", "Orders.forEach(this,this,#0,1,what)")
        .add(RESULT, "toArray() toArray([", "Orders.array(this,this,#0,what)");
    in(UTIL, "ImmutableCollections$MapN$1").named("Map.of()")
        .add(RESULT, "iterator(", "Orders.iterator(this.this$0,#2,what)");
    in(UTIL, "PriorityQueue").view("this", 0);
    in(UTIL, "PriorityQueue concurrent/PriorityBlockingQueue")
        .add(RESULT, "toArray() toArray([", "Orders.array(this,this,#0,what)");
    in(CONCURRENT, "PriorityBlockingQueue")
        .add(INSTEAD, "forEach(", "Orders.forEach(this,this,#0,1,what)");
  }

  private void view(String table, int part) {
    add(RESULT, "iterator(", "Orders.iterator(" + table + ",#" + part + ",what)");
    add(RESULT, "spliterator(", "Orders.spliterator(this," + table + ",#" + part + ",what)");
    add(INSTEAD, "forEach(", "Orders.forEach(this," + table + ",#" + part + ",1,what)");
  }

  private void listings() {
    String hook = "Orders.listing(what)";
    in("java/lang/", "Class")
        .add(RESULT, "getFields( getDeclaredFields( getMethods( getDeclaredMethods()", hook)
        .add(RESULT, "getConstructors( getDeclaredConstructors() getDeclaredClasses(", hook)
        .add(RESULT, "getAnnotations( getDeclaredAnnotations(", hook);
    in("java/lang/reflect/", "Field Executable").add(RESULT, "getDeclaredAnnotations(", hook);
    in("java/lang/reflect/", "Method Constructor")
        .add(RESULT, "getExceptionTypes(", hook)
        .add(RESULT, "getParameterAnnotations(", "Orders.listings(what)");
    in("java/io/", "File").add(RESULT, "list( listFiles( listRoots(", hook);
    in("java/nio/file/", "Files").add(RESULT, "newDirectoryStream(", "Orders.directory(what)");
    in("java/text/", "BreakIterator Collator DateFormat DateFormatSymbols DecimalFormatSymbols")
        .add(RESULT, "getAvailableLocales(", hook);
    in("java/", "text/NumberFormat util/Locale").add(RESULT, "getAvailableLocales(", hook);
  }

  private void clocks() {
    in("java/", "util/Date util/GregorianCalendar util/JapaneseImperialCalendar time/Clock")
        .at(CALL_RESULT, "", "currentTimeMillis", "Clocks.millis()");
    in("java/time/", "Clock$SystemClock Clock$SystemInstantSource")
        .at(CALL_RESULT, "millis(", "currentTimeMillis", "Clocks.millis()");
    in("sun/util/locale/provider/", "CalendarProviderImpl")
        .at(CALL_RESULT, "", "currentTimeMillis", "Clocks.millis()");
    if (Internals.RELEASE > 8) {
      in("java/time/", Internals.RELEASE < 17 ? "Clock$SystemClock" : "Clock")
          .add(RESULT, "instant( currentInstant(", "Clocks.instant()");
    }
    in("java/io/", "File").add(RESULT, "lastModified(", "Clocks.fileMillis(what)");
    in("sun/nio/fs/", "UnixFileAttributes WindowsFileAttributes").named("a file's time")
        .add(RESULT, "lastModifiedTime( lastAccessTime(", "Clocks.fileTime(what)");
  }

  private void timeTravel() {
    in("java/", "text/SimpleDateFormat net/HttpCookie util/zip/ZipOutputStream")
        .at(CALL_RESULT, "", "currentTimeMillis", "Clocks.fromRealMillis()");
    in("java/io/", "File")
        .add(ENTRY, "setLastModified(", "Clocks.setFileMillis(1)")
        .add(ENTRY, "createNewFile(", "Clocks.writingFile()");
    in("java/io/", "FileOutputStream").add(ENTRY, "<init>(Ljava/io/File;Z", "Clocks.writingFile()");
    in("java/nio/file/", "Files")
        .add(ENTRY, "newOutputStream( createFile(", "Clocks.writingFile()");
    in("sun/nio/fs/", "UnixFileAttributeViews$Basic WindowsFileAttributeViews$Basic")
        .add(ENTRY, "setTimes(", "Clocks.setFileTimes(1,2)");
    String dated = "(Ljava/util/TimerTask;Ljava/util/Date;";
    in(UTIL, "Timer")
        .add(PARAMETER, "schedule" + dated + " scheduleAtFixedRate" + dated, "Clocks.deadline(2)");
    in(UTIL, "TimerTask").add(RESULT, "scheduledExecutionTime(", "Clocks.fromRealMillis()");
    in(CONCURRENT, "locks/AbstractQueuedSynchronizer$ConditionObject")
        .add(PARAMETER, "awaitUntil(", "Clocks.deadline(1)");
    String blocks = "Waits.blocks()";
    in(CONCURRENT, "locks/LockSupport").add(ENTRY, "park", blocks);
    in("java/lang/", "Thread").add(ENTRY, "join(", blocks);
    in("java/lang/", "ProcessImpl UNIXProcess").add(ENTRY, "waitFor(", blocks);
    in("java/lang/ref/", "ReferenceQueue").add(ENTRY, "remove(", blocks);
    in("java/io/", "PipedInputStream PipedReader").add(ENTRY, "read(", blocks);
    in("java/net/", "Socket ServerSocket DatagramSocket SocketInputStream")
        .add(ENTRY, "connect( accept( receive( read(", blocks);
    in("sun/nio/ch/", "NioSocketImpl SelectorImpl SocketChannelImpl")
        .add(ENTRY, "read( lockAndDoSelect(", blocks);
  }

  private void tasks() {
    in("java/lang/", "Thread").named("Thread.start()")
        .add(ENTRY, "start(", "Tasks.starting(this,what)")
        .add(EXIT, "start(", "Tasks.started()")
        .add(ENTRY, "run(", "Tasks.running(this)");
    in("java/lang/", "VirtualThread").named("Thread.start()")
        .add(ENTRY, "start(L", "Tasks.starting(this,what)")
        .add(EXIT, "start(L", "Tasks.started()")
        .add(ENTRY, "run(Ljava/lang/Runnable;", "Tasks.running(this)");
    in(CONCURRENT, "ThreadPoolExecutor")
        .submits("execute(", "1")
        .at(BEFORE_CALL, "runWorker(", "run", "Tasks.running()");
    in(CONCURRENT, "ScheduledThreadPoolExecutor").submits("delayedExecute(", "1");
    in(CONCURRENT, "ForkJoinTask")
        .submits("fork(", "this")
        .add(ENTRY, "doExec(", "Tasks.running(this)");
    String task = "Ljava/util/concurrent/ForkJoinTask;";
    in(CONCURRENT, "ForkJoinPool")
        .submits(Internals.RELEASE == 8 ? "externalPush(" : "externalSubmit(" + task, "1")
        .submits("poolSubmit(Z" + task, "2")
        .submits("scheduleDelayedTask(", "1");
    in(UTIL, "Timer").submits("sched(", "1");
    in(UTIL, "TimerThread").at(BEFORE_CALL, "mainLoop(", "run", "Tasks.running()");
  }

  private Patches submits(String methods, String task) {
    add(ENTRY, methods, "Tasks.submitting(" + task + ",what)");
    return add(EXIT, methods, "Tasks.started()");
  }

  private void waits() {
    in(CONCURRENT, "TimeUnit").add(ENTRY, "sleep(", "Waits.sleepIn(1,this,what)")
        .add(EXIT, "sleep(", "Waits.slept()")
        .add(ENTRY, "timedWait(", "Waits.limited(2,this,what)");
    if (!Feature.TRACE.on) {
      return;
    }
    String limited = "Waits.limited(1,2,what)";
    in("java/lang/", "Thread").add(ENTRY, "join(J)", "Waits.limitedMillis(1,what)");
    in("java/lang/", "ProcessImpl UNIXProcess").add(ENTRY, "waitFor" + LIMIT, limited);
    in(CONCURRENT, "CountDownLatch CyclicBarrier").add(ENTRY, "await" + LIMIT, limited);
    in(CONCURRENT, "locks/AbstractQueuedSynchronizer$ConditionObject").named("Condition.await()")
        .add(ENTRY, "await" + LIMIT, limited);
    in(CONCURRENT, "locks/ReentrantLock").add(ENTRY, "tryLock" + LIMIT, limited);
    in(CONCURRENT, "Semaphore")
        .add(ENTRY, "tryAcquire" + LIMIT, limited)
        .add(ENTRY, "tryAcquire(IJ", "Waits.limited(2,3,what)");
    in(CONCURRENT, "FutureTask CompletableFuture ForkJoinTask").named("Future.get()")
        .add(ENTRY, "get" + LIMIT, limited);
    in(CONCURRENT, "ThreadPoolExecutor ForkJoinPool ThreadPerTaskExecutor")
        .add(ENTRY, "awaitTermination" + LIMIT + " awaitQuiescence" + LIMIT, limited);
    in(CONCURRENT, "ArrayBlockingQueue LinkedBlockingQueue LinkedBlockingDeque SynchronousQueue")
        .add(ENTRY, "poll" + LIMIT, limited);
    in(CONCURRENT, "PriorityBlockingQueue DelayQueue LinkedTransferQueue")
        .add(ENTRY, "poll" + LIMIT, limited);
    in("org/mockito/internal/", "verification/VerificationOverTimeImpl")
        .add(ENTRY, "verify(", "Waits.verification(this)");
    in("", "org/awaitility/core/ConditionSettings com/jayway/awaitility/core/ConditionSettings")
        .add(RESULT, "getMaxWaitTime(", "Waits.awaitility()");
  }

  private void wakeUps() {
    String woke = "Delays.woke()";
    in(CONCURRENT, "CountDownLatch").add(EXIT, "countDown(", woke);
    in(CONCURRENT, "Semaphore").add(EXIT, "release(", woke);
    in(CONCURRENT, "CompletableFuture").add(EXIT, "complete( completeExceptionally(", woke);
    in(CONCURRENT, "FutureTask").at(BEFORE_CALL, "finishCompletion(", "done", "Delays.finished()");
    in(CONCURRENT, "ArrayBlockingQueue LinkedBlockingQueue LinkedBlockingDeque SynchronousQueue")
        .add(EXIT, "put( offer(", woke);
    in("java/lang/", "Thread").add(RESULT, "getState(", "Delays.stateOf(this)");
  }

  private void unsafeCollections() {
    in(UTIL, "ArrayList LinkedList HashMap TreeMap")
        .at(BEFORE_PUT, "", "size", "Sharing.changing(what)");
    in(UTIL, "ArrayDeque").at(BEFORE_PUT, "", "tail", "Sharing.changing(what)");
    in(UTIL, "ArrayList HashMap").at(BEFORE_GET, "forEach(", "modCount", "Sharing.iterating()");
    in(UTIL, "ArrayList$Itr ArrayList$ArrayListSpliterator LinkedList$ListItr")
        .at(BEFORE_GET, "", "modCount", "Sharing.iterating()");
    in(UTIL, "HashMap$HashIterator TreeMap$PrivateEntryIterator")
        .at(BEFORE_GET, "next", "modCount", "Sharing.iterating()");
    in("java/text/", "SimpleDateFormat").named("SimpleDateFormat")
        .add(ENTRY, "subFormat( subParse(", "Sharing.changing(this,what)");
  }

  private void ports() {
    String bind = "bind(Ljava/net/SocketAddress;";
    in("java/net/", "ServerSocket").add(ENTRY, bind + "I", "Ports.binding(1,what)");
    in("java/net/", "DatagramSocket").add(ENTRY, bind, "Ports.binding(1,what)");
    in("sun/nio/ch/", "ServerSocketChannelImpl AsynchronousServerSocketChannelImpl")
        .named("ServerSocketChannel.bind()")
        .add(ENTRY, bind + "I", "Ports.binding(1,what)")
        .add(RESULT, "getLocalAddress(", "Ports.toldAddress()");
    in("sun/nio/ch/", "DatagramChannelImpl").named("DatagramChannel.bind()")
        .add(ENTRY, bind, "Ports.binding(1,what)");
    in("", "java/net/ServerSocket java/net/DatagramSocket sun/nio/ch/ServerSocketAdaptor")
        .add(RESULT, "getLocalPort(", "Ports.told()");
  }

  /** Selects the classes to which the next patches apply. */
  private Patches in(String prefix, String classes) {
    selected.clear();
    what = null;
    for (String name : classes.split(" ")) {
      byClass.putIfAbsent(prefix.concat(name), new ArrayList<Patch>());
      selected.add(byClass.get(prefix.concat(name)));
    }
    return this;
  }

  private Patches named(String label) {
    what = label;
    return this;
  }

  private Patches add(Patch.Place place, String methods, String hook) {
    return at(place, methods, "", hook);
  }

  private Patches at(Patch.Place place, String methods, String member, String hook) {
    for (String method : methods.split(" ")) {
      Patch patch = new Patch(place, method, member, hook);
      patch.what = what;
      for (List<Patch> patches : selected) {
        patches.add(patch);
      }
    }
    return this;
  }
}
