package state

import (
	"errors"

	"example.com/devstate.git/state/internal/fault"
)

// A Class sorts refusals by what the caller can do about them.
type Class int

// The classes of refusal.
const (
	Unmet      = Class(fault.Unmet)      // a gate is closed
	Absent     = Class(fault.Absent)     // there is no such session
	Mismatch   = Class(fault.Mismatch)   // the session belongs to another owner or folder
	Damaged    = Class(fault.Damaged)    // the stored files cannot be used
	BadRequest = Class(fault.BadRequest) // the input is wrong
	Conflict   = Class(fault.Conflict)   // the generation is not the expected one
	Busy       = Class(fault.Busy)       // another process holds a lock
	WriteFault = Class(fault.WriteFault) // the file system refused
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

// asRefusal turns an error of the packages below into a *Refusal. Exported functions defer it.
func asRefusal(err *error) {
	if refused, ok := errors.AsType[*fault.Error](*err); ok {
		*err = &Refusal{Class: Class(refused.Class), Code: refused.Code, Message: refused.Message, Remedy: refused.Remedy}
	}
}
