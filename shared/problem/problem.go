// Package problem is the one kind of error that callers are shown: an RFC 9457 problem with a stable code.
//
// A code is also the screens' translation key, and a detail says what to do next.
package problem

import (
	"errors"
	"fmt"
	"net/http"
)

// Problem is a refusal. Any other error is a fault, and its text stays in the log.
type Problem struct {
	Status int    `json:"status"`
	Title  string `json:"title"`
	Code   string `json:"code" doc:"Stable, for programs to act on."`
	Detail string `json:"detail" doc:"The cause and what to do next, in English."`
	// Args lets a screen say the same in another language.
	Args   map[string]string `json:"args,omitzero" doc:"The values that the detail mentions."`
	Errors []*Problem        `json:"errors,omitzero" doc:"Each fault, where the input has several."`
}

// New makes a problem with any HTTP status.
func New(status int, code, format string, args ...any) *Problem {
	return &Problem{Status: status, Title: http.StatusText(status), Code: code, Detail: fmt.Sprintf(format, args...)}
}

// Invalid refuses input that would be wrong whenever it was sent.
func Invalid(code, format string, args ...any) *Problem {
	return New(http.StatusUnprocessableEntity, code, format, args...)
}

// Conflict refuses input that the present state does not allow.
func Conflict(code, format string, args ...any) *Problem {
	return New(http.StatusConflict, code, format, args...)
}

// NotFound refuses input that names something which does not exist.
func NotFound(code, format string, args ...any) *Problem {
	return New(http.StatusNotFound, code, format, args...)
}

// Unauthorized refuses a caller who has not proved who they are.
func Unauthorized(code, format string, args ...any) *Problem {
	return New(http.StatusUnauthorized, code, format, args...)
}

// Unavailable refuses a call that may succeed if it is sent again.
func Unavailable(code, format string, args ...any) *Problem {
	return New(http.StatusServiceUnavailable, code, format, args...)
}

// With records a value that a translation of the detail needs.
func (p *Problem) With(name string, value any) *Problem {
	if p.Args == nil {
		p.Args = map[string]string{}
	}
	p.Args[name] = fmt.Sprint(value)
	return p
}

func (p *Problem) Error() string {
	text := p.Detail
	for _, e := range p.Errors {
		text += "\n  " + e.Error() //nolint:modernize // A handful of lines at most.
	}
	return text
}

// GetStatus is how the HTTP layer learns the status.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType is how the HTTP layer learns the media type.
func (*Problem) ContentType(string) string { return "application/problem+json" }

// CodeOf returns the code of the problem in err, or "" if err is nil or a fault.
func CodeOf(err error) string {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p.Code
	}
	return ""
}
