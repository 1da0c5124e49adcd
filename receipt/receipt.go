// Package receipt runs a command and binds its result to the bytes of a project.
//
// Open a Project, call Run for a Receipt, and later call Drift to learn whether the files
// still are the ones that the command ran on. The package knows nothing of plans or
// sessions. The JSON form of Receipt is a stored format; see docs/reference/files.md.
package receipt

import (
	"slices"
	"time"
)

// Format is the version of the receipts that this package writes and reads.
const Format = 1

// A Result is how a run ended.
type Result string

// The results of a run.
const (
	Pass        Result = "PASS"
	Fail        Result = "FAIL"
	Timeout     Result = "TIMEOUT"
	ExecError   Result = "EXEC_ERROR"
	Interrupted Result = "INTERRUPTED"
	Unproven    Result = "UNPROVEN" // it showed no failure, which for the reason in Cause proves no pass
	Observed    Result = "OBSERVED" // files were hashed; no command ran
)

// Failed reports whether the result speaks against the command.
func (r Result) Failed() bool { return r == Fail || r == Timeout || r == ExecError }

// A Receipt is the record of one run. Secrets in it are masked.
type Receipt struct {
	Format     int       `json:"format"`
	ID         string    `json:"receipt_id"`
	Argv       []string  `json:"argv,omitempty"`
	Cwd        string    `json:"cwd,omitempty"`
	StartedAt  time.Time `json:"started_at"`
	FinishedAt time.Time `json:"finished_at"`
	Result     Result    `json:"result"`
	// ExitCode is the command's own, 128+N after a signal, or 126 or 127 if it did not start.
	ExitCode *int `json:"exit_code"`
	// Cause explains a result that the exit code does not. Some causes have a CauseCode too.
	Cause       string   `json:"cause,omitempty"`
	CauseCode   string   `json:"cause_code,omitempty"`
	GitHead     string   `json:"git_head,omitempty"`
	Environment []string `json:"environment,omitempty"` // variables that steer a known runner
	// EnvironmentSHA256 is a digest of the run's variables, without those that differ in every shell.
	EnvironmentSHA256 string `json:"environment_sha256,omitempty"`
	TimeoutMS         int64  `json:"timeout_ms,omitempty"`
	// Captured means that a shell function recorded it. Both streams are then in Stdout if they shared a pipe.
	Captured bool `json:"captured,omitempty"`
	// Witnessed means that a hook recorded what the agent's host saw. Stdout then has only the lines that tell
	// results or failures. A run that is neither captured nor witnessed was made by verify or once.
	Witnessed bool `json:"witnessed,omitempty"`
	// Sourced are the files that the agent's line sourced before the run, and that a new run needs too.
	Sourced []string `json:"sourced,omitempty"`
	// HiddenVariables means that the run may have had steering variables which Environment lacks.
	HiddenVariables bool `json:"hidden_variables,omitempty"`
	// OwnVariables are those of Environment that the project's .env files or .envrc name.
	OwnVariables []string `json:"own_variables,omitempty"`
	// MaskedVariables means that it had steering variables whose values are not shown.
	MaskedVariables bool `json:"masked_variables,omitempty"`
	// Programs are the files that it started, and the toolchains behind those.
	Programs []Program `json:"programs,omitempty"`
	// Stamped means that a pass holds only while Programs and Stamps are unchanged.
	Stamped bool    `json:"stamped,omitempty"`
	Stamps  []Stamp `json:"stamps,omitempty"`
	// ReadInput means that the command read something from its stdin.
	ReadInput bool `json:"read_input,omitempty"`

	Terms         Terms    `json:"terms,omitzero"`
	ProjectIgnore []string `json:"project_ignore,omitempty"` // from config.json
	Prose         []string `json:"prose,omitempty"`          // likewise, if it left this run's scope
	// SkipsAgentFiles means that the AgentFiles left its scope too. So did Outputs, which are untracked logs and reports.
	SkipsAgentFiles bool     `json:"skips_ledgers,omitempty"`
	Outputs         []string `json:"outputs,omitempty"`
	// Binding is nil if the run is no evidence, such as a run of the once command.
	Binding *Binding `json:"binding,omitempty"`

	Tests *Tests `json:"tests"`
	// Failure is nil unless some test has failed by name.
	Failure *Failure `json:"failure,omitempty"`
	// SelectedNothing means that the command found no test or file to look at, whatever its exit code.
	SelectedNothing bool    `json:"selected_nothing,omitempty"`
	Cache           Cache   `json:"cache,omitzero"`
	Doubts          []Doubt `json:"doubts,omitempty"`
	Files           []File  `json:"files,omitempty"` // what the observe command has hashed; no verdict rests on them
	Stdout          Log     `json:"stdout,omitzero"`
	Stderr          Log     `json:"stderr,omitzero"`
}

// ShowsFailure reports whether the run speaks against the project, by its exit code or its output.
func (r *Receipt) ShowsFailure() bool {
	switch {
	case r.SelectedNothing:
		return false
	case r.Result == Interrupted:
		return r.Tests != nil && (len(r.Tests.FirstFailures) > 0 || isPositive(r.Tests.Failed))
	case r.Result == Pass:
		isFailure := func(d Doubt) bool { return d.Code == DoubtFailuresReported || d.Code == DoubtFilesListed }
		return !r.Terms.TrustExit && slices.ContainsFunc(r.Doubts, isFailure)
	}
	return r.Result.Failed()
}

// EndsFailure reports whether the run puts an end to an earlier failure of its check: it passed, or the
// check no longer selects anything. A run that was cut short does not, nor does a nil receipt.
func (r *Receipt) EndsFailure() bool {
	return r != nil && (r.SelectedNothing || r.Result == Pass && (r.Doubts == nil || r.Terms.TrustExit))
}

// MayDifferInVariables reports whether two runs with the same Environment may still have had other variables.
func (r *Receipt) MayDifferInVariables(other *Receipt) bool {
	hasOtherValues := (r.MaskedVariables || other.MaskedVariables) && r.EnvironmentSHA256 != other.EnvironmentSHA256
	return r.HiddenVariables || other.HiddenVariables || hasOtherValues
}

// Doubt returns the doubt that has this code, or nil.
func (r *Receipt) Doubt(code string) *Doubt {
	at := slices.IndexFunc(r.Doubts, func(d Doubt) bool { return d.Code == code })
	if at < 0 {
		return nil
	}
	return &r.Doubts[at]
}

func isPositive(count *int) bool { return count != nil && *count > 0 }

// The codes of the causes for which a command could not start.
const (
	CauseNoSuchProgram = "NO_SUCH_PROGRAM"
	CauseNoInterpreter = "NO_INTERPRETER"
)

// CauseReaderLeft is the code of an attached run whose output could not all be passed on, as under "| head".
const CauseReaderLeft = "READER_LEFT"

// A Binding ties a run to the files in its scope.
type Binding struct {
	// Before and After are fingerprints. They are empty if Problem says why there are none. They
	// are the same if nothing changed but what a build wrote.
	Before  string `json:"before,omitempty"`
	After   string `json:"after,omitempty"`
	Problem string `json:"problem,omitempty"`
	// Unreadable means that the problem is a file that could not be read.
	Unreadable bool `json:"unreadable,omitempty"`
	Files      int  `json:"files"`
	// ChangedPaths are the first of the ChangedCount files that changed during the run.
	ChangedPaths []string `json:"changed_paths,omitempty"`
	ChangedCount int      `json:"changed_count,omitempty"`
	// Artifacts holds a fingerprint for each of the terms' artifacts.
	Artifacts []File `json:"artifacts,omitempty"`
	// Built are the first of the untracked files that this build, or an earlier run of it, wrote.
	// They stay in its scope as it left them.
	Built []string `json:"built,omitempty"`
	// Unmatched are the globs that selected no file.
	Unmatched []string `json:"unmatched,omitempty"`
}

// MaxPaths is how many changed paths a receipt or a verdict names.
const MaxPaths = 100

// A File is a path with a hash of what was there.
type File struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// Tests is what a known runner reported. A count that it did not give is nil.
type Tests struct {
	Runner        string   `json:"runner"`
	Passed        *int     `json:"passed"`
	Failed        *int     `json:"failed"`
	Skipped       *int     `json:"skipped"`
	FirstFailures []string `json:"first_failures,omitempty"`
}

// Cache is what is known of a run's reliance on its tool's own cache.
type Cache struct {
	// ReplayedBy is the tool that took a result from its cache in place of running the check.
	ReplayedBy string `json:"replayed_by,omitempty"`
	// Witnessed are the packages in the cache's blind spot whose tests really ran and passed on these bytes. The
	// name has nothing to do with Receipt.Witnessed.
	Witnessed []string `json:"witnessed,omitempty"`
	// Backdated are the first of the files that changed without getting a newer mtime.
	Backdated []string `json:"backdated,omitempty"`
}

// A Doubt is a reason not to believe a pass.
type Doubt struct {
	Code   string `json:"code"`
	Reason string `json:"reason"`
	// Sound is a command to run instead, where one can be derived.
	Sound []string `json:"sound_argv,omitempty"`
	// Paths are the first of the files or folders that it is about.
	Paths []string `json:"paths,omitempty"`
}

// The codes of doubts.
const (
	DoubtFailuresReported = "FAILURES_REPORTED"
	DoubtFilesListed      = "FILES_LISTED"
	DoubtNoTestRan        = "NO_TEST_RAN"
	DoubtHiddenFailure    = "HIDDEN_FAILURE"
	DoubtJUnitNotFromRun  = "JUNIT_NOT_FROM_RUN"
	DoubtRewritten        = "REWRITTEN_DURING_RUN"
	DoubtUnfinished       = "RUNNER_UNFINISHED"
	DoubtOutsideScope     = "OUTSIDE_SCOPE"
	DoubtReadInput        = "READ_INPUT"
	DoubtBlindCache       = "BLIND_CACHE"
	DoubtBackdated        = "BACKDATED_SOURCE"
)

// A Log describes the stored part of one output stream.
type Log struct {
	Bytes     int64  `json:"bytes"` // all that the command wrote
	SHA256    string `json:"sha256"`
	Truncated bool   `json:"truncated,omitempty"`
}

// Output is the masked head and tail of both streams.
type Output struct{ Stdout, Stderr []byte }
