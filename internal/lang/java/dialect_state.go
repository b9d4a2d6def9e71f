package java

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
)

var (
	defaultLocale = []ir.Setting{{Name: "the default locale"}}
	defaultZone   = []ir.Setting{{Name: "the default time zone"}}
	localeAndZone = slices.Concat(defaultLocale, defaultZone)
	properties    = []ir.Setting{{Name: "system property", Keyed: true}}
	jodaClock     = []ir.Setting{{Name: "Joda-Time's clock"}}
	jodaZone      = []ir.Setting{{Name: "Joda-Time's default zone"}}
)

// letterCase is a setting apart from the locale, since few locales change it.
const letterCase = "the default locale's letter case"

// hasOwnLetterCase recognises the making of a Turkish, Azerbaijani or Lithuanian locale.
func hasOwnLetterCase(m *ir.Method, locale ir.Ref) bool {
	made := m.Source(locale)
	if made == nil || made.NumOperands == 0 {
		return false
	}
	language, _, _ := strings.Cut(constantText(m, m.Args(made)[0]), "-")
	return language == "tr" || language == "az" || language == "lt"
}

var settingsByOwner = map[string][]ir.Setting{
	"Locale": defaultLocale, "NumberFormat": defaultLocale, "DecimalFormat": defaultLocale, "DecimalFormatSymbols": defaultLocale,
	"DateFormatSymbols": defaultLocale, "Collator": defaultLocale, "MessageFormat": defaultLocale, "ResourceBundle": defaultLocale,

	"TimeZone": defaultZone, "ZoneId": defaultZone, "ZoneOffset": defaultZone, "Clock": defaultZone, "Calendar": defaultZone,
	"GregorianCalendar": defaultZone, "LocalDate": defaultZone, "LocalDateTime": defaultZone, "LocalTime": defaultZone,
	"ZonedDateTime": defaultZone, "OffsetDateTime": defaultZone, "Date": defaultZone, "Time": defaultZone, "Timestamp": defaultZone,

	"DateFormat": localeAndZone, "DateTimeUtils": jodaClock, "DateTimeZone": jodaZone, "DateTimeFormat": jodaZone, "DateTime": slices.Concat(jodaClock, jodaZone),
	"Boolean": properties, "Integer": properties, "Long": properties, // As in Long.getLong(key).
}

var folderProperties = lang.NameSet("java.io.tmpdir user.dir user.home")

// contextHolders are the classes whose static methods all work on one context.
var contextHolders = lang.NameSet(`SecurityContextHolder RequestContextHolder LocaleContextHolder MDC ThreadContext
	RxJavaPlugins RxAndroidPlugins Hooks Schedulers Awaitility GlobalOpenTelemetry`)

func (d dialect) Settings(m *ir.Method, call *ir.Op) []ir.Setting {
	owner, name := m.Link(call).Owner, m.NameOf(call)
	switch {
	case owner == "Security" && strings.HasSuffix(name, "Property"):
		return []ir.Setting{{Name: "security property", Keyed: true}}
	case owner == "Security":
		return []ir.Setting{{Name: "the security providers"}}
	case name == "getenv":
		return nil // No test can change it.
	case name == "getResource", name == "getProperty" && call.NumOperands > 0 && folderProperties[constantText(m, m.Args(call)[0])]:
		return []ir.Setting{{Name: properties[0].Name, Keyed: true, Folder: true}}
	case strings.HasSuffix(name, "Property"):
		return properties
	case strings.HasSuffix(name, "Properties"):
		return []ir.Setting{{Name: properties[0].Name}}
	case contextHolders[owner]:
		return []ir.Setting{{Name: owner}}
	case owner == "SimpleDateFormat" || owner == "DateTimeFormatter" || strings.HasPrefix(name, "format") && owner == "String":
		return settingsOfPattern(m, call)
	case strings.HasPrefix(name, "getDisplay"):
		return defaultLocale
	case name == "toLowerCase" || name == "toUpperCase":
		return []ir.Setting{{Name: letterCase}}
	case owner == "Locale" && name == "setDefault" && call.NumOperands > 0:
		return []ir.Setting{defaultLocale[0], {Name: letterCase, Usual: !hasOwnLetterCase(m, m.Args(call)[call.NumOperands-1])}}
	case settingsByOwner[owner] != nil:
		return settingsByOwner[owner]
	}
	return []ir.Setting{{Name: strings.TrimPrefix(owner+".", ".") + d.Property(name)}}
}

// settingsOfPattern returns the defaults that a call which takes a pattern first falls back on.
func settingsOfPattern(m *ir.Method, call *ir.Op) (settings []ir.Setting) {
	owner, pattern := m.Link(call).Owner, call.Target
	if args := m.Args(call); len(args) > 0 && m.NameOf(call) != "formatted" {
		pattern = args[0]
	}
	text := constantText(m, pattern)
	if owner == "String" {
		if localisedConversion.MatchString(strings.ReplaceAll(text, "%%", "")) {
			return defaultLocale
		}
		return nil
	}
	if owner == "SimpleDateFormat" {
		settings = defaultZone
	}
	if call.NumOperands < 2 && (text == "" || localisedField.MatchString(quotedText.ReplaceAllString(text, ""))) {
		return slices.Concat(defaultLocale, settings)
	}
	return settings
}

func (dialect) Property(accessor string) string {
	for _, prefix := range []string{"get", "set", "is"} {
		if rest, ok := strings.CutPrefix(accessor, prefix); ok && ir.IsCapitalized(rest) {
			return strings.ToLower(rest[:1]) + rest[1:]
		}
	}
	return ""
}

var (
	database = ir.Service{Name: "the database", IsDatabase: true}
	services = map[string]ir.Service{
		"JdbcTemplate": database, "NamedParameterJdbcTemplate": database, "JdbcClient": database, "DataSource": database,
		"EntityManager": database, "TestEntityManager": database,
		"MongoTemplate": {Name: "MongoDB"}, "RedisTemplate": {Name: "Redis"}, "StringRedisTemplate": {Name: "Redis"},
		"KafkaTemplate": {Name: "Kafka"}, "KafkaProducer": {Name: "Kafka"}, "KafkaConsumer": {Name: "Kafka"}, "KafkaTestUtils": {Name: "Kafka"},
		"InitialContext": {Name: "JNDI"}, "MBeanServer": {Name: "the MBean server"},
	}
)

// Service knows Spring Data's repositories by the interface that they extend.
func (dialect) Service(t ir.Type) ir.Service {
	if t.Class == nil {
		return services[t.Name]
	}
	for _, class := range t.Class.Lineage {
		if t.Class.Is(ir.Abstract) && slices.ContainsFunc(class.Implements, func(name string) bool {
			return strings.HasSuffix(name, "Repository") && (strings.Contains(class.File.Imports.Of(name), ".data.") || repositories[name])
		}) {
			return ir.Service{Name: "the rows of " + t.Name, IsDatabase: true}
		}
	}
	return ir.Service{}
}

var repositories = lang.NameSet("JpaRepository CrudRepository ListCrudRepository PagingAndSortingRepository MongoRepository")

func (dialect) OutlivesConnection(address string) bool {
	return !strings.Contains(address, ":memory:") && (!strings.HasPrefix(address, "jdbc:h2:mem:") || strings.Contains(address, "DB_CLOSE_DELAY"))
}
