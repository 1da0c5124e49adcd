// Package code names the stable codes of the refusals and diagnostics that the command line gives or
// acts on. Programs branch on them, so a released code keeps its spelling and its meaning.
package code

// Package state gives these too.
const (
	ConfigInvalid  = "CONFIG_INVALID"
	FileMissing    = "FILE_MISSING"
	FileUnreadable = "FILE_UNREADABLE"
	GateUnmet      = "GATE_UNMET"
	JSONInvalid    = "JSON_INVALID"
	NoCheck        = "NO_CHECK"
	NoteMissing    = "NOTE_MISSING"
	RunUnrecorded  = "RUN_UNRECORDED"
	StateAbsent    = "STATE_ABSENT"
	StillRunning   = "STILL_RUNNING"
	WriteFailed    = "WRITE_FAILED"
)

// A prefix and a verdict or a result make the code of a finding about a check or a run.
const (
	CheckPrefix = "CHECK_"
	RunPrefix   = "RUN_"
)

// These concern any command.
const (
	HookFailed       = "HOOK_FAILED"
	Lost             = "LOST"
	SelftestFailed   = "SELFTEST_FAILED"
	SessionAmbiguous = "SESSION_AMBIGUOUS"
	Usage            = "USAGE"
)

// These come from install and doctor.
const (
	AbsolutePath      = "ABSOLUTE_PATH"
	Capture           = "CAPTURE"
	CaptureOff        = "CAPTURE_OFF"
	ProgramInProject  = "PROGRAM_IN_PROJECT"
	TodoTool          = "TODO_TOOL"
	Git               = "GIT"
	GitFailed         = "GIT_FAILED"
	HookAnswers       = "HOOK_ANSWERS"
	HookDoubled       = "HOOK_DOUBLED"
	HookElsewhere     = "HOOK_ELSEWHERE"
	HookMissing       = "HOOK_MISSING"
	HookNotRun        = "HOOK_NOT_RUN"
	HooksOff          = "HOOKS_OFF"
	HookUnguarded     = "HOOK_UNGUARDED"
	MCPServer         = "MCP_SERVER"
	NoHost            = "NO_HOST"
	NoSubagentEvents  = "NO_SUBAGENT_EVENTS"
	NotOnPath         = "NOT_ON_PATH"
	NotWritable       = "NOT_WRITABLE"
	ProgramUnknown    = "PROGRAM_UNKNOWN"
	Project           = "PROJECT"
	Session           = "SESSION"
	SessionOverridden = "SESSION_OVERRIDDEN"
	SessionUnusable   = "SESSION_UNUSABLE"
	SettingsInvalid   = "SETTINGS_INVALID"
	SettingsUnread    = "SETTINGS_UNREAD"
	StateTracked      = "STATE_TRACKED"
	ToolTrips         = "TOOL_TRIPS"
	TrustStep         = "TRUST_STEP"
	Writable          = "WRITABLE"
)

// The severities of a diagnostic.
const (
	Info    = "INFO"
	Warning = "WARNING"
	Error   = "ERROR"
)
