package state

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"
)

// A Class sorts refusals by what the caller can do about them.
type Class int

// The classes of refusal.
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

// A Refusal is an operation that did not happen, with its cause and the way past it.
type Refusal struct {
	Class   Class
	Code    string // stable, such as STATE_ABSENT
	Message string
	// Remedy is the arguments of a devstate command that gets past it, if one does.
	// Words in capitals are for the caller to fill in.
	Remedy []string
	// Gate lists all that is unmet, for the class Unmet.
	Gate *Gate
}

func (r *Refusal) Error() string { return r.Message }

// Status returns the status that a result reports for this refusal.
func (r *Refusal) Status() Status {
	switch r.Class {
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

func refuse(class Class, code, format string, args ...any) *Refusal {
	return &Refusal{Class: class, Code: code, Message: fmt.Sprintf(format, args...)}
}

func badRequest(code, format string, args ...any) *Refusal {
	return refuse(BadRequest, code, format, args...)
}

func (r *Refusal) try(remedy ...string) *Refusal {
	r.Remedy = remedy
	return r
}

func hasCode(err error, code string) bool {
	refusal, ok := errors.AsType[*Refusal](err)
	return ok && refusal.Code == code
}

func writeFault(err error) *Refusal {
	hint := "mend the cause and run the command again"
	switch {
	case errors.Is(err, syscall.ENOSPC):
		hint = "free some space and run the command again"
	case errors.Is(err, syscall.EROFS):
		hint = "a sandbox, such as that of Codex, can write only below the folder it was started in: start it at the top of the project"
	case errors.Is(err, fs.ErrPermission):
		hint = "make the folder writable for this user"
	}
	return refuse(WriteFault, "WRITE_FAILED", "cannot write, so nothing was recorded: %v; %s", err, hint)
}
