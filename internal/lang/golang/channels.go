package golang

import (
	"slices"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// received returns the channel of a receive, or nil for any other expression.
func (u *unit) received(n *syntax.Node) *syntax.Node {
	if !n.Is("unary_expression") || !n.Child("operator").Is("<-") {
		return nil
	}
	return n.Operand()
}

// timing says how surely a channel only tells that time has passed.
type timing uint8

const (
	noTimer      timing = iota
	perhapsTimer        // A context, which may have a deadline.
	isTimer
)

// timerOf returns the expression that holds the length of time after which a channel is ready.
func (u *unit) timerOf(channel *syntax.Node) (*syntax.Node, timing) {
	made := channel
	if v := u.variableOf(channel); v != nil {
		made = v.value
	}
	function := made.Child("function")
	switch owner, name := u.qualified(function); {
	case owner == "time" && (name == "After" || name == "Tick"):
		return channel, isTimer
	case u.text(channel.Child("field")) == "C":
		return channel.Operand(), isTimer
	case made == channel && u.text(function.Child("field")) == "Done":
		return function.Operand(), perhapsTimer
	}
	return nil, noTimer
}

func (u *unit) receive(n *syntax.Node) *neutral.Node {
	if timer, kind := u.timerOf(n.Operand()); kind == isTimer && u.isShortLived(timer) {
		return u.inPackage("time", "Sleep", n, u.expression(timer))
	}
	return u.typed(u.Call(receives, n, u.object(n.Operand())), u.typeOf(n))
}

// isShortLived recognises a timer that this function makes. Any other field called C may be any channel.
func (u *unit) isShortLived(timer *syntax.Node) bool {
	if v := u.variableOf(timer); v != nil {
		timer = v.value
	}
	owner, _ := u.qualified(timer.Child("function"))
	return owner == "time"
}

// communication is one case of a select.
type communication struct {
	arm
	channel, timer *syntax.Node
	timing         timing
	isFatal        bool // Its body fails the test, or gives up.
}

// outcome names what a select has received.
const outcome = "#received"

func (u *unit) communication(clause *syntax.Node) communication {
	head := clause.Child("communication")
	c := communication{channel: u.received(head.Child("right"))}
	var statements []*neutral.Node
	switch targets := partsOf(head.Child("left")); {
	case head.Is("send_statement"):
		c.channel, statements = head.Child("channel"), u.statement(nil, head)
	case len(targets) > 0:
		statements = u.unpack(nil, targets, u.Node(neutral.Name, outcome, head), head)
	}
	body := u.block(clause)
	c.arm = arm{at: clause, body: u.Node(neutral.Block, "", clause, append(statements, body)...)}
	c.isFatal = slices.ContainsFunc(body.Kids, func(n *neutral.Node) bool { return isFailure(n) || n.Is(neutral.Throw) }) ||
		clause.First("return_statement").Operand() != nil
	if head.Is("receive_statement") {
		c.timer, c.timing = u.timerOf(c.channel)
	}
	return c
}

// limitOf returns the position of the case that limits how long the others are waited for, or -1.
func limitOf(cases []communication) int {
	limit, best := -1, 0
	for i, c := range cases {
		rank := 2 * int(c.timing)
		if c.isFatal {
			rank++
		}
		if rank >= best && (c.timing == isTimer || c.timing == perhapsTimer && c.isFatal && len(cases) > 1) {
			limit, best = i, rank
		}
	}
	return limit
}

// selectStatement makes one wait of all cases, and then branches on whether it succeeded.
func (u *unit) selectStatement(n *syntax.Node) *neutral.Node {
	defer func(outer bool) { u.inSwitch = outer }(u.inSwitch)
	u.inSwitch = true
	var cases []communication
	for clause := range n.Parts {
		if clause.Is("communication_case") {
			cases = append(cases, u.communication(clause))
		}
	}
	otherwise, how, at := u.block(n.First("default_case")), receives, n
	var arguments []*neutral.Node
	switch i := limitOf(cases); {
	case otherwise != nil:
		how = peeks
	case i >= 0:
		limit := cases[i]
		cases, otherwise, how, at = slices.Delete(cases, i, i+1), limit.body, selects, limit.at.Child("communication")
		length := u.object(limit.timer)
		if limit.isFatal {
			how = mustSelect
		} else if !slices.ContainsFunc(cases, func(c communication) bool { return c.isFatal }) {
			length = u.Beside(neutral.Operator, ir.Choice, length, length) // The code goes on either way, so no length is too short.
		}
		if arguments = append(arguments, length); len(cases) == 0 {
			return u.Node(neutral.Block, "", n, u.inPackage("time", "Sleep", at, length), otherwise)
		}
	}
	if len(cases) == 0 {
		return otherwise
	}
	arms, channels := make([]arm, len(cases)), make([]*neutral.Node, len(cases))
	for i, c := range cases {
		arms[i], channels[i] = c.arm, u.again(c.channel)
	}
	if len(channels) > 1 {
		channels[0] = u.Node(neutral.Operator, ir.Choice, n, channels...)
	}
	ready := u.chain(arms[:len(arms)-1], arms[len(arms)-1].body)
	if otherwise != nil {
		ready = u.Node(neutral.If, "", at, u.Node(neutral.Name, outcome, at), ready, otherwise)
	}
	return u.Node(neutral.Block, "", n, u.Declare(outcome, "", at, u.Call(how, at, channels[0], arguments...)), ready)
}
