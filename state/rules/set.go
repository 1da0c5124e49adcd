// Package rules decides: what a check's last run says of the files, which checks count, what a pass covers,
// and which runs lead back to green. It is pure. Package judge gathers the facts, and others word the results.
package rules

// A Set says which rules apply to a session. A session under --root keeps those of DEV_STATE 1.1.
type Set struct {
	// ProjectChecks means that devstate reads what a command is for. Failures of tests and linters then last,
	// passes cover other checks, builds may write files, and a renewal may suggest a better command.
	ProjectChecks bool
	// Variables means that a check has a separate result for each set of steering variables.
	Variables bool
	// Repository means that items get their commits, and that the status has the project's notes and policy.
	Repository bool
	// Orphans means that validate --full names the stray files among the receipts.
	Orphans bool
}

// Current returns today's rules.
func Current() Set { return Set{ProjectChecks: true, Variables: true, Repository: true} }

// Legacy returns the rules of DEV_STATE 1.1.
func Legacy() Set { return Set{Orphans: true} }
