package java

import (
	"regexp"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/lang"
)

// jdkNames holds the classes of the JDK that library.csv describes.
var jdkNames = lang.NameSet(`
	AnnotatedElement ArrayBlockingQueue ArrayDeque ArrayList Arrays AsynchronousServerSocketChannel AsynchronousSocketChannel
	AtomicBoolean AtomicInteger AtomicIntegerArray AtomicLong AtomicLongArray AtomicReference AtomicReferenceArray Authenticator
	BlockingQueue Boolean Calendar Character ChronoUnit Class Clock Collator Collections Collectors CompletableFuture
	ConcurrentHashMap ConcurrentLinkedDeque ConcurrentLinkedQueue ConcurrentMap ConcurrentSkipListMap ConcurrentSkipListSet
	Constructor Context CookieHandler CopyOnWriteArrayList CopyOnWriteArraySet CountDownLatch CyclicBarrier DataSource DatagramChannel
	DatagramSocket Date DateFormat DateFormatSymbols DateTimeFormatter DecimalFormat DecimalFormatSymbols Double DriverManager
	Duration EnumMap EnumSet Exchanger Executor ExecutorService Executors Field File FileInputStream FileOutputStream FileReader
	FileWriter Files ForkJoinPool Future FutureTask GregorianCalendar HashMap HashSet Hashtable HostnameVerifier HttpClient HttpServer
	HttpURLConnection HttpsServer HttpsURLConnection IdentityHashMap InetAddress InetSocketAddress InitialContext Instant
	InstantSource Integer LinkedBlockingDeque LinkedBlockingQueue LinkedHashMap LinkedHashSet LinkedList List LocalDate LocalDateTime
	LocalTime Locale Long LongAdder Map MatchResult Matcher Math Method MulticastSocket NavigableMap NavigableSet NumberFormat Objects
	OfPlatform OfVirtual OffsetDateTime OffsetTime Optional Path Paths Period PhantomReference Phaser PreparedStatement
	PriorityBlockingQueue PriorityQueue Process ProcessBuilder Properties ProxySelector Random RandomAccessFile ReentrantLock
	ReentrantReadWriteLock ResponseCache Runtime SSLContext ScheduledExecutorService ScheduledFuture ScheduledThreadPoolExecutor
	SecureRandom Security Semaphore ServerSocket ServerSocketChannel Set Signature SimpleDateFormat Socket SocketChannel SoftReference
	SortedMap SortedSet SplittableRandom StampedLock Statement Stream String StringBuffer SynchronousQueue System Thread
	ThreadLocalRandom ThreadPoolExecutor Time TimeUnit TimeZone Timer Timestamp TreeMap TreeSet URI URL URLConnection UUID Vector
	WeakHashMap WeakReference X509Certificate Year YearMonth ZoneId ZoneOffset ZonedDateTime`)

// alikeElsewhere holds those of them whose namesakes in well-known libraries behave alike, as Joda-Time's,
// Netty's, Guava's and Hadoop's do. The rows hold for these, unless the class is the project's own.
var alikeElsewhere = lang.NameSet(`Duration Files Future HttpClient HttpServer Instant LocalDate LocalDateTime LocalTime Path Period YearMonth DateTimeFormatter`)

// oftenRewritten holds libraries' classes whose names projects give to their own, which order their entries as they please.
var oftenRewritten = lang.NameSet(`JSONObject JSONArray JsonObject MultiValueMap`)

func (dialect) IsNamesake(file *ir.File, name string, declared *ir.Class) bool {
	simple := ir.SimpleName(name)
	if !jdkNames[simple] {
		return declared != nil && oftenRewritten[simple]
	}
	if declared != nil {
		return !isJDKPackage(declared.File.Package) && declared.File.Package != "org.joda.time"
	}
	first, _, _ := strings.Cut(name, ".")
	if imported, ok := file.Imports.Find(first); ok {
		name = imported + name[len(first):]
	} else if ir.IsCapitalized(first) {
		return false // From java.lang or a wildcard, for all that can be seen.
	}
	return !isJDKPackage(name) && !alikeElsewhere[simple]
}

func isJDKPackage(name string) bool {
	return strings.HasPrefix(name, "java.") || strings.HasPrefix(name, "javax.") || strings.HasPrefix(name, "com.sun.")
}

var (
	// localisedConversion matches what Formatter writes differently in common locales: fractions, groups of digits and dates.
	localisedConversion = regexp.MustCompile(`%[0-9$<#+ (-]*(,|(\.[0-9]+)?[eEfgG]|[tT][a-zA-Z])`)
	// localisedField matches the letters of a DateTimeFormatter pattern that give words, or depend on the first day of the week.
	localisedField = regexp.MustCompile(`MMM|LLL|QQQ|qqq|[EGaBcezvwWY]`)
	quotedText     = regexp.MustCompile(`'[^']*'`)
)

func (dialect) Refine(m *ir.Method, call *ir.Op, listed library.Effect) library.Effect {
	args, owner := m.Args(call), m.Link(call).Owner
	switch name := ir.SimpleName(m.NameOf(call)); {
	case len(args) == 0:
	case name == "after" && listed == library.None && call.Target == ir.None: // Mockito's, and not a date's.
		return library.WaitsBounded
	case owner == "String" && listed == library.ExposesOrder:
		pattern := args[0] // Not text if it is a Locale.
		if name == "formatted" {
			pattern = call.Target
		}
		if localisedConversion.MatchString(strings.ReplaceAll(constantText(m, pattern), "%%", "")) {
			return library.UsesDefaultZone
		}
	case name == "ofPattern" && listed == library.UsesDates && len(args) == 1:
		if localisedField.MatchString(quotedText.ReplaceAllString(constantText(m, args[0]), "")) {
			return library.UsesDefaultZone
		}
	case name == "RandomAccessFile" && listed == library.WritesFile && constantText(m, args[len(args)-1]) == "r":
		return library.ReadsFile
	}
	return listed
}

// constantOf returns the literal that a value is, directly or through a constant, and its text.
func constantOf(m *ir.Method, ref ir.Ref) (literal *ir.Op, text string) {
	op := m.Source(ref)
	switch {
	case op == nil:
	case op.Kind == ir.Text || op.Kind == ir.Number:
		return op, m.NameOf(op)
	case m.Link(op).Field != nil && m.Link(op).Field.Constant != nil:
		field := m.Link(op).Field
		return field.Constant, field.Class.File.Symbols[field.Constant.Name]
	}
	return nil, ""
}

func constantText(m *ir.Method, ref ir.Ref) string {
	_, text := constantOf(m, ref)
	return text
}
