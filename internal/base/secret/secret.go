// Package secret keeps passwords out of messages.
package secret

import (
	"strings"

	"neuroflake/internal/base/lazy"
)

// Mask stands for a password.
const Mask = "***"

// A password may hold any character, so each pattern hides too much rather than too little: to the end
// of the line, or up to its last @. What follows a port is left alone, from the next space on. A path that was cleaned has only one slash after its scheme.
var (
	inSetting  = lazy.Regexp(`(?i)(password\s*=).*`)
	inUserinfo = lazy.Regexp(`(?i)((?:://|(?:postgres|postgresql|https?):[/\\]+)[^\s:/]*:)(?:\d*[^\d\s/:?"')\],].*@|\S*@)`)
)

// Hide masks the passwords of the addresses in a message.
func Hide(message string) string {
	// The patterns are slow, and few messages have a need of them.
	if strings.Contains(strings.ToLower(message), "password") {
		message = inSetting().ReplaceAllString(message, "${1}"+Mask)
	}
	if strings.Contains(message, "@") {
		message = inUserinfo().ReplaceAllString(message, "${1}"+Mask+"@")
	}
	return message
}
