// Package shell finds shell scripts that can exit 0 though a command in them failed.
//
// A script is sound only if it is made of constructs whose meaning is known in
// its own shell (known.go), and if no path through it meets a failure and ends
// with status 0. Each command may succeed or fail. Nothing is run.
package shell

// A Hazard is a way in which a script can hide a failure.
type Hazard struct {
	// Reason is one clause, which quotes nothing from the script.
	Reason string
	// Sound is a command that does the same and hides no failure, or nil if
	// none can be given.
	Sound []string
}

// HiddenFailure returns nil when argv is not a shell's -c script, or the script
// cannot hide a failure.
func HiddenFailure(argv []string) (hazard *Hazard) {
	// The parser's dialects keep gaining new forms. One that trips the
	// analysis must cost a doubt, not the receipt.
	defer func() {
		if recover() != nil {
			hazard = &Hazard{Reason: string(causeComplex)}
		}
	}()
	return findHazard(argv)
}

func findHazard(argv []string) *Hazard {
	call, ok := findInvocation(argv)
	if !ok {
		if why := foreignCause(argv); why != noCause {
			return &Hazard{Reason: string(why)}
		}
		return nil
	}
	why := analyse(call)
	if why == noCause {
		return nil
	}
	return &Hazard{Reason: string(why), Sound: soundCommand(call)}
}

// A cause is what hides a failure, worded for the user.
type cause string

const (
	noCause         cause = ""
	causePipeline   cause = "the script has a pipeline without pipefail"
	causeList       cause = "the script goes on after a failed command, as set -e is not in effect"
	causeAndList    cause = "the script goes on after a failure before &&, which set -e does not catch"
	causeOldBash    cause = "the script counts on set -e or a trap where the bash of macOS goes on"
	causeOr         cause = "the script discards a failure with ||"
	causeBackground cause = "the script runs a command in the background with &"
	causeRedirect   cause = "the script has a redirection that only bash knows, and sh reads it as &"
	causeNegation   cause = "the script turns a failure into success with !"
	causeCondition  cause = "the script uses a command as a condition, and can succeed when it fails"
	causeExit       cause = "the script can exit 0 after a failure"
	causeSubstitute cause = "the script drops the status of a command substitution"
	causeTrap       cause = "the script runs a command in a trap, which drops its status"
	causeSyntax     cause = "the script could not be parsed, so it may hide a failure"
	causeComplex    cause = "the script is too complex to follow, so it may hide a failure"
	causeDialect    cause = "the script has syntax of bash's, which means something else in sh"
	causeUnknown    cause = "the script has a construct or an option whose effect on a failure is not known"
	causeForeign    cause = "the script has several commands in a shell that is not known, which can hide a failure"
	causeCmd        cause = "the cmd script joins commands with & or |, which can hide a failure"
	causePowerShell cause = "the PowerShell script has several commands, which can hide a failure"
)
