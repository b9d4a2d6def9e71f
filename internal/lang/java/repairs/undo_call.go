package repairs

import (
	"slices"
	"strings"

	"neuroflake/internal/lang/java/javaedit"
)

// undoCall follows what a polluter adds, registers or starts with the call that does the opposite.
var undoCall = repair{"undo-call", stateCauses, func(j *job) {
	s := j.state()
	for _, at := range j.tearDowns(s) {
		j.offerChores(at, "restore"+s.noun, "Undo the change to "+s.name, func(p *javaedit.Patch, c *chore) bool {
			for _, code := range c.codeOf(j.polluters()) {
				for _, call := range code.Calls() {
					if call.Parent.Is("expression_statement") && isShared(call) && (s.owner == nil && s.object == nil || s.isTouchedBy(call)) {
						c.do(oppositeOf(p, c, call)...)
					}
				}
			}
			return true
		})
	}
}}

// opposites has the verbs that undo each verb.
var opposites = map[string][]string{
	"add": {"remove"}, "put": {"remove"}, "insert": {"remove", "delete"}, "save": {"delete", "remove"}, "create": {"delete", "remove", "destroy", "drop"},
	"register": {"unregister", "deregister", "unRegister", "remove"}, "install": {"uninstall"}, "subscribe": {"unsubscribe"}, "bind": {"unbind"},
	"attach": {"detach"}, "enable": {"disable"}, "disable": {"enable"}, "start": {"stop", "shutdown"}, "open": {"close"}, "login": {"logout"},
	"push": {"pop"}, "set": {"unset", "clear", "remove", "reset"}, "freeze": {"unfreeze"}, "lock": {"unlock"},
}

func oppositeOf(p *javaedit.Patch, c *chore, call *node) []string {
	verb := call.Name()
	if end := strings.IndexFunc(verb, func(r rune) bool { return r < 'a' }); end > 0 {
		verb = verb[:end]
	}
	for _, opposite := range opposites[verb] {
		name := opposite + strings.TrimPrefix(call.Name(), verb)
		arguments, exists := argumentsToUndo(call, verb, name)
		receiver, isPortable := p.Port(call.Receiver(), c.class)
		var codes []string
		for _, argument := range arguments {
			code, canMove := p.Port(argument, c.class)
			codes, isPortable = append(codes, code), isPortable && canMove && !argument.Source().Is("object_creation_expression", "lambda_expression")
		}
		if exists && isPortable {
			c.throws = c.throws || slices.ContainsFunc(call.Callee().Class().Methods(name), func(method *node) bool { return method.First("throws") != nil })
			return []string{receiver + "." + name + "(" + strings.Join(codes, ", ") + ");"}
		}
	}
	return nil
}

// argumentsToUndo picks those of a call that its opposite takes. Of a library's methods it knows only the collections' convention.
func argumentsToUndo(call *node, verb, opposite string) (arguments []*node, exists bool) {
	callee := call.Callee()
	if callee == nil {
		return call.Arguments()[:min(len(call.Arguments()), 1)], (verb == "add" || verb == "put") && call.Name() == verb
	}
	for _, method := range callee.Class().Methods(opposite) {
		arguments = nil
		for _, wanted := range method.Parameters() {
			if i := slices.IndexFunc(callee.Parameters(), func(given *node) bool { return given.Type() == wanted.Type() }); i >= 0 {
				arguments = append(arguments, call.Argument(i))
			}
		}
		if len(arguments) == len(method.Parameters()) && !method.HasModifier("private") {
			return arguments, true
		}
	}
	return nil, false
}
