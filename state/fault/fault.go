// Package fault holds devstate's one error type, the diagnostics that results carry, and the codes of both.
package fault

import (
	"errors"
	"io/fs"
	"strings"
	"syscall"

	"example.com/devstate.git/receipt"
)

// A Class groups errors by what the caller can do about them. It decides the status and the exit code.
type Class int

// The classes of error.
const (
	Unmet      Class = iota + 1 // a gate is closed
	Absent                      // there is no such session
	Mismatch                    // the session belongs to another owner or folder
	Damaged                     // the stored files cannot be used
	BadRequest                  // the input is wrong
	Conflict                    // the generation is not the expected one
	Busy                        // another process holds a lock
	WriteFault                  // the file system refused
)

// An Error says why an operation did not happen. Make one with New, which masks secrets in the message.
type Error struct {
	Class   Class
	Code    string
	Message string
	// Remedy holds the arguments of a devstate command that gets past the error, if there is one.
	// Words in capitals are for the caller to fill in.
	Remedy []string
}

func (e *Error) Error() string { return e.Message }

// Try sets the remedy, and returns the error.
func (e *Error) Try(remedy ...string) *Error {
	e.Remedy = remedy
	return e
}

// Status returns the status that a result reports for the error.
func (e *Error) Status() Status {
	switch e.Class {
	case Absent:
		return StatusAbsent
	case Mismatch:
		return StatusMismatch
	case Damaged, BadRequest:
		return StatusInvalid
	case Conflict:
		return StatusStale
	case Busy:
		return StatusBlocked
	}
	return StatusFailed
}

// New returns an error with a formatted message. The message may quote the request, so it is masked.
func New(class Class, code, format string, args ...any) *Error {
	return &Error{Class: class, Code: code, Message: receipt.Mask(receipt.Maskf(format, args...))}
}

// Of returns the Error that err is or wraps. Any other error, such as a flag parser's, counts as a mistake in usage.
func Of(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return Misuse("%s", strings.Join(strings.Fields(err.Error()), " "))
}

// Request returns an error that blames the caller's input.
func Request(code, format string, args ...any) *Error {
	return New(BadRequest, code, format, args...)
}

// Misuse returns the error for flags or arguments that make no sense.
func Misuse(format string, args ...any) *Error { return Request(Usage, format, args...) }

// Damage returns an error for damage that the recover command can repair.
func Damage(format string, args ...any) *Error {
	return New(Damaged, StateDamaged, format, args...).Try("recover")
}

// CannotRead returns the error for a failed read. It does not suggest recover, because the file may be intact.
func CannotRead(err error) *Error {
	return New(Damaged, StateUnreadable, "cannot read the session: %v; make it readable for this user", err)
}

// CannotWrite returns the error for a failed write, with a hint at the likely fix. It returns nil for nil.
func CannotWrite(err error) error {
	hint := "fix the cause and run the command again"
	switch {
	case err == nil:
		return nil
	case errors.Is(err, syscall.ENOSPC):
		hint = "free some space and run the command again"
	case errors.Is(err, syscall.EROFS):
		hint = "a sandbox, such as that of Codex, can write only below the folder it was started in: start it at the top of the project"
	case errors.Is(err, fs.ErrPermission):
		hint = "make the folder writable for this user"
	}
	return New(WriteFault, WriteFailed, "cannot write, so nothing was recorded: %v; %s", err, hint)
}

// Has reports whether err is or wraps an Error with this code.
func Has(err error, code string) bool { return err != nil && Of(err).Code == code }

// IsAbsent reports whether err says that there is no such session.
func IsAbsent(err error) bool { return err != nil && Of(err).Class == Absent }
