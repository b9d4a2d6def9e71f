// Package agent holds the place of the JVM agent. Without its ASM, no suite claims what an agent does.
package agent

import (
	"context"
	"time"

	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

const ASM = ""

type Config struct {
	Javac, JDK, ASMJar string
	Classes            []string
}

type Agent struct{}

func New(context.Context, *proc.Host, Config) (*Agent, error) {
	return nil, runner.Unavailable("there is no agent")
}
func Needed(runner.Plan) bool                        { return false }
func (*Agent) Options(runner.Plan) ([]string, error) { return nil, nil }
func Encode(runner.Condition) string                 { return "" }
func Decode([]byte, func(class, source string) string) (*runner.Exposure, time.Duration, error) {
	return nil, 0, nil
}
