package javaedit

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/base/lazy"
)

// Has reports whether the module's tests can use a library: one of its sources imports from
// the package, or the name of one of its jars begins with jar and a version.
func (p *Project) Has(pkg, jar string) bool {
	return p.Version(jar) != "" || p.anySource(func(text string) bool {
		return strings.Contains(text, "import "+pkg+".") || strings.Contains(text, "import static "+pkg+".") || strings.Contains(text, "import "+pkg+";")
	})
}

// Version returns that of a jar among the module's libraries, or "".
func (p *Project) Version(jar string) string {
	for _, library := range p.sources.Libraries {
		version, isNamed := strings.CutPrefix(strings.TrimSuffix(path.Base(library), ".jar"), jar+"-")
		if isNamed && version != "" && version[0] >= '0' && version[0] <= '9' {
			return version
		}
	}
	return ""
}

var declaredLevel = lazy.Regexp(`(?:<(?:maven\.compiler\.)?(?:testRelease|testSource|release|source)>|<(?:java|jdk)\.version>|` +
	`sourceCompatibility\b\D{0,30}?|JavaLanguageVersion\.of\(|options\.release\D{0,8}?)\s*(?:1[._])?(\d+)`)

var featuresOfJava8 = lazy.Regexp(`\) -> |\(\w+ -> |\w::\w+\)|import java\.(?:time|util\.stream|util\.function)\.|import org\.junit\.jupiter\.`)

// Level returns the newest Java that the module's sources may use, such as 7 or 17. Where the build's
// files do not tell it, it is 8 if the sources show features of Java 8, and otherwise 6.
func (p *Project) Level() int {
	if p.level == 0 {
		p.level = p.levelOfBuild()
		if p.level == 0 && p.anySource(featuresOfJava8().MatchString) {
			p.level = 8
		} else if p.level == 0 {
			p.level = 6
		}
	}
	return p.level
}

func (p *Project) levelOfBuild() int {
	for folder := path.Clean(p.sources.Module); ; folder = path.Dir(folder) {
		var levels []int
		for _, name := range []string{"pom.xml", "build.gradle", "build.gradle.kts"} {
			for _, match := range declaredLevel().FindAllStringSubmatch(p.text(path.Join(folder, name)), -1) {
				level, _ := strconv.Atoi(match[1])
				levels = append(levels, level)
			}
		}
		if len(levels) > 0 {
			return slices.Min(levels)
		}
		if folder == path.Dir(folder) || path.Base(folder) == ".." {
			return 0
		}
	}
}
