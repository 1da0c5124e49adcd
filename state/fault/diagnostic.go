package fault

import "fmt"

// A Status sums up a session or an operation.
type Status string

// The statuses.
const (
	StatusOK       Status = "OK"
	StatusStale    Status = "STALE"
	StatusFailed   Status = "FAILED"
	StatusMismatch Status = "MISMATCH"
	StatusInvalid  Status = "INVALID"
	StatusAbsent   Status = "ABSENT"
	StatusBlocked  Status = "BLOCKED"
)

// A Diagnostic is one finding in a result.
type Diagnostic struct {
	Code     string `json:"code"`
	Severity string `json:"severity"`
	Summary  string `json:"summary"`
	ItemID   string `json:"item_id,omitempty"`
	CheckID  string `json:"check_id,omitempty"`
}

// The severities of a diagnostic. Only an error makes its operation fail.
const (
	SeverityInfo    = "INFO"
	SeverityWarning = "WARNING"
	SeverityError   = "ERROR"
)

// Info returns a diagnostic that needs no action.
func Info(code, format string, args ...any) Diagnostic {
	return Diagnostic{Code: code, Severity: SeverityInfo, Summary: fmt.Sprintf(format, args...)}
}

// Warning returns a diagnostic that deserves a look but does not fail its operation.
func Warning(code, format string, args ...any) Diagnostic {
	return Diagnostic{Code: code, Severity: SeverityWarning, Summary: fmt.Sprintf(format, args...)}
}

// Problem returns a diagnostic that makes its operation fail.
func Problem(code, format string, args ...any) Diagnostic {
	return Diagnostic{Code: code, Severity: SeverityError, Summary: fmt.Sprintf(format, args...)}
}
