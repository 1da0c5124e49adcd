// Package fault is how the packages below state refuse an operation. Package state hands each
// Error to its caller as a Refusal.
package fault

import (
	"errors"
	"io/fs"
	"syscall"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/state/internal/code"
)

// A Class sorts refusals by what the caller can do about them.
type Class int

// The classes. Package state explains each.
const (
	Unmet Class = iota + 1
	Absent
	Mismatch
	Damaged
	BadRequest
	Conflict
	Busy
	WriteFault
)

// An Error is an operation that did not happen.
type Error struct {
	Class   Class
	Code    string
	Message string
	Remedy  []string
}

func (e *Error) Error() string { return e.Message }

// Try names the arguments of the devstate command that gets past the error.
func (e *Error) Try(remedy ...string) *Error {
	e.Remedy = remedy
	return e
}

// New returns an error with a formatted message.
func New(class Class, code, format string, args ...any) *Error {
	return &Error{Class: class, Code: code, Message: receipt.Maskf(format, args...)}
}

// Request returns an error that blames the caller's input.
func Request(code, format string, args ...any) *Error {
	return New(BadRequest, code, format, args...)
}

// Damage returns an error for damage that recover can mend.
func Damage(format string, args ...any) *Error {
	return New(Damaged, code.StateDamaged, format, args...).Try("recover")
}

// CannotRead does not suggest recover, because the file may well be whole.
func CannotRead(err error) *Error {
	return New(Damaged, code.StateUnreadable, "cannot read the session: %v; make it readable for this user", err)
}

// CannotWrite explains a write that the file system refused.
func CannotWrite(err error) *Error {
	hint := "mend the cause and run the command again"
	switch {
	case errors.Is(err, syscall.ENOSPC):
		hint = "free some space and run the command again"
	case errors.Is(err, syscall.EROFS):
		hint = "a sandbox, such as that of Codex, can write only below the folder it was started in: start it at the top of the project"
	case errors.Is(err, fs.ErrPermission):
		hint = "make the folder writable for this user"
	}
	return New(WriteFault, code.WriteFailed, "cannot write, so nothing was recorded: %v; %s", err, hint)
}

// Has reports whether err is an Error with this code.
func Has(err error, code string) bool {
	known, ok := errors.AsType[*Error](err)
	return ok && known.Code == code
}
