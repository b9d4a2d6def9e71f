package repairs

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/base/distinct"
	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

var portInMessage = regexp.MustCompile(`fixed port (\d+)`)

// fixedPort returns the port that another program can take, or "".
func (j *job) fixedPort() string {
	if port := j.condition().BusyPort; port != 0 {
		return strconv.Itoa(port)
	}
	if match := portInMessage.FindStringSubmatch(j.Message); match != nil {
		return match[1]
	}
	return ""
}

// freePort lets the system choose a server's port. Port 0 is the surest, but clients must then ask the server.
// Where they cannot, a port is found free beforehand.
var freePort = repair{"free-port", []core.Cause{core.Timing}, func(j *job) {
	port := j.fixedPort()
	if port == "" {
		return
	}
	var roots []*node
	for _, f := range j.failures() {
		roots = append(roots, f.method.Class().Lineage()...)
		for _, statement := range f.stack {
			roots = append(roots, statement.Class())
		}
	}
	mentions := portMentions(port, append(roots, j.StatementAt(j.Root).Class()))
	if len(mentions) == 0 {
		for _, file := range j.Mentioning(port) {
			roots = append(roots, file.Root)
		}
		mentions = portMentions(port, roots)
	}
	p := j.NewPatch()
	if !slices.ContainsFunc(those(mentions, isNumber), func(number *node) bool { return !bindAnyPort(p, number, mentions, port) }) &&
		!slices.ContainsFunc(mentions, func(mention *node) bool { return !p.Touches(mention) }) {
		j.offer(p, "Listen on port 0, for which the system picks a free one")
	}
	j.findPortBeforehand(mentions, port)
}}

func isNumber(n *node) bool { return n.Is("decimal_integer_literal") }

// portMentions returns the numbers and the strings in the tests' code that hold a port.
func portMentions(port string, scopes []*node) []*node {
	var mentions []*node
	for _, scope := range those(scopes, func(scope *node) bool { return scope != nil && scope.File.IsTest() }) {
		mentions = append(mentions, those(scope.Find("decimal_integer_literal", "string_literal"), func(literal *node) bool {
			return wordIndex(strings.ReplaceAll(literal.Text(), "_", ""), port) >= 0 && literal.Enclosing("annotation") == nil
		})...)
	}
	return distinct.Of(mentions)
}

// replacePort puts code for the port into a number or a string.
func replacePort(p *javaedit.Patch, mention *node, port, code string) {
	switch before, after, _ := strings.Cut(mention.Text(), port); {
	case !mention.Is("string_literal"):
		p.Replace(mention, code)
	case before == `"` && after == `"`:
		p.Replace(mention, "String.valueOf("+code+")")
	case !strings.HasPrefix(before, `"""`):
		joined := strings.TrimSuffix(before+`" + `+code+` + "`+after, ` + ""`)
		if mention.Role == "object" {
			joined = "(" + joined + ")"
		}
		p.Replace(mention, joined)
	}
}

// bindAnyPort changes a number that a server is made with into 0, and has the code after it ask the server for its port.
func bindAnyPort(p *javaedit.Patch, number *node, mentions []*node, port string) (isDone bool) {
	if p.Touches(number) {
		return true
	}
	uses := append(those(mentions, func(mention *node) bool { return number.Method().Contains(mention) && mention.Start > number.Start }), holderOf(number).Uses()...)
	bind := number
	if holder := holderOf(number); holder != nil {
		if uses = holder.Uses(); len(uses) != 1 || holder.IsField() && !holder.HasModifier("private") {
			return false
		}
		bind, uses = uses[0], nil
	}
	server := bind.Statement().First("variable_declarator")
	if resource := bind.Enclosing("resource"); resource != nil {
		server = resource
	}
	getter := portGetter(server)
	if len(uses) > 0 && getter == "" {
		return false
	}
	p.Replace(number, "0")
	for _, use := range uses {
		if use.Lookup(server.Name()) != server || use.Statement().Part(0).IsCall("assertEquals") {
			return false
		}
		replacePort(p, use, port, server.Name()+"."+getter)
	}
	return true
}

var portGetters = map[string]string{
	"ServerSocket": "getLocalPort()", "DatagramSocket": "getLocalPort()", "HttpServer": "getAddress().getPort()", "WireMockServer": "port()",
}

func portGetter(server *node) string {
	if getters := server.ClassOf().Methods("getLocalPort", "localPort", "getPort", "port"); len(getters) > 0 {
		return getters[0].Name() + "()"
	}
	return portGetters[javaedit.BareType(server.Type())]
}

func (j *job) findPortBeforehand(mentions []*node, port string) {
	p := j.NewPatch()
	constants := map[*node]string{}
	// The class that others inherit from gets the constant.
	slices.SortStableFunc(mentions, func(a, b *node) int { return len(outermostClass(a).Lineage()) - len(outermostClass(b).Lineage()) })
	for _, number := range those(mentions, isNumber) {
		class := outermostClass(number)
		if slices.ContainsFunc(class.Lineage(), func(owner *node) bool { return constants[owner] != "" }) {
			continue
		}
		finder := addPortFinder(p, class)
		if holder := holderOf(number); holder.IsField() && holder.HasModifier("static") {
			constants[class] = holder.Name()
			p.Replace(number, finder+"()")
			continue
		}
		constants[class] = p.Fresh(class, "PORT")
		isInherited := slices.ContainsFunc(mentions, func(other *node) bool { return slices.Index(outermostClass(other).Lineage(), class) > 0 })
		p.Prepend(class.Body(), either(isInherited, "protected", "private")+" static final int "+constants[class]+" = "+finder+"();", "")
	}
	for _, mention := range mentions {
		lineage := outermostClass(mention).Lineage()
		if i := slices.IndexFunc(lineage, func(owner *node) bool { return constants[owner] != "" }); i >= 0 && !p.Touches(mention) {
			replacePort(p, mention, port, constants[lineage[i]])
		}
	}
	j.offer(p, "Listen on a port that is free, in place of "+port)
}

func outermostClass(n *node) *node {
	class := n.Class()
	for class.Outer().Class() != nil {
		class = class.Parent.Class()
	}
	return class
}

func addPortFinder(p *javaedit.Patch, class *node) string {
	name, socket := p.Fresh(class, "freePort"), p.Type(class, "java.net.ServerSocket")
	body := []string{"try (" + socket + " socket = new " + socket + "(0)) {", "\treturn socket.getLocalPort();"}
	if class.File.Project.Level() < 7 {
		body = []string{"try {", "\t" + socket + " socket = new " + socket + "(0);", "\tint port = socket.getLocalPort();", "\tsocket.close();", "\treturn port;"}
	}
	body = append(body, "} catch ("+p.Type(class, "java.io.IOException")+" e) {", "\tthrow new IllegalStateException(\"No port is free\", e);", "}")
	p.AddMethod(class, "private static int "+name+"() {", javaedit.Indent(lines(body)), "}")
	return name
}
