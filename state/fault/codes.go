package fault

// This file lists the codes of errors and diagnostics. Programs branch on the codes, so a released
// code keeps its spelling and its meaning.

// The request is wrong.
const (
	ArgvInvalid         = "ARGV_INVALID"
	ArtifactOutsideRoot = "ARTIFACT_OUTSIDE_ROOT"
	ArtifactRootInvalid = "ARTIFACT_ROOT_INVALID"
	AttestationInvalid  = "ATTESTATION_INVALID"
	AuthorityMissing    = "AUTHORITY_MISSING"
	CheckMissing        = "CHECK_MISSING"
	ContextKeyInvalid   = "CONTEXT_KEY_INVALID"
	CwdOutsideRoot      = "CWD_OUTSIDE_ROOT"
	Cycle               = "CYCLE"
	DuplicateID         = "DUPLICATE_ID"
	EntryMissing        = "ENTRY_MISSING"
	EnvironmentInvalid  = "ENVIRONMENT_INVALID"
	FileMissing         = "FILE_MISSING"
	FileUnreadable      = "FILE_UNREADABLE"
	GlobInvalid         = "GLOB_INVALID"
	IdentifierInvalid   = "IDENTIFIER_INVALID"
	ItemMissing         = "ITEM_MISSING"
	JSONInvalid         = "JSON_INVALID"
	KeyInvalid          = "KEY_INVALID"
	KeyReused           = "KEY_REUSED"
	KindInvalid         = "KIND_INVALID"
	LimitExceeded       = "LIMIT_EXCEEDED"
	NoteMissing         = "NOTE_MISSING"
	ObserveEmpty        = "OBSERVE_EMPTY"
	PathInvalid         = "PATH_INVALID"
	ReceiptMissing      = "RECEIPT_MISSING"
	RefInvalid          = "REF_INVALID"
	RootInvalid         = "ROOT_INVALID"
	SessionMissing      = "SESSION_MISSING"
	SpecUnreadable      = "SPEC_UNREADABLE"
	StateInconsistent   = "STATE_INCONSISTENT"
	TermsDiffer         = "TERMS_DIFFER"
	TextEmpty           = "TEXT_EMPTY"
	TextInvalid         = "TEXT_INVALID"
	TextLimit           = "TEXT_LIMIT"
)

// The session or receipt is missing, or belongs to another owner.
const (
	LegacyState             = "LEGACY_STATE"
	OwnerMismatch           = "OWNER_MISMATCH"
	ReceiptAbsent           = "RECEIPT_ABSENT"
	RootFingerprintMismatch = "ROOT_FINGERPRINT_MISMATCH"
	SourceAbsent            = "SOURCE_ABSENT"
	StateAbsent             = "STATE_ABSENT"
	StateAlreadyExists      = "STATE_ALREADY_EXISTS"
)

// Stored files cannot be used.
const (
	ConfigInvalid        = "CONFIG_INVALID"
	FormatNewer          = "FORMAT_NEWER"
	HistoryInvalid       = "HISTORY_INVALID"
	OrphanReceipt        = "ORPHAN_RECEIPT"
	PreviousInvalid      = "PREVIOUS_INVALID"
	ReceiptInvalid       = "RECEIPT_INVALID"
	ReceiptOutputInvalid = "RECEIPT_OUTPUT_INVALID"
	ReceiptStale         = "RECEIPT_STALE"
	SourceInvalid        = "SOURCE_INVALID"
	StateDamaged         = "STATE_DAMAGED"
	StateInvalid         = "STATE_INVALID"
	StateUnreadable      = "STATE_UNREADABLE"
)

// Another process or the file system is in the way.
const (
	CurrentHashMismatch = "CURRENT_HASH_MISMATCH"
	GenerationMismatch  = "GENERATION_MISMATCH"
	Interrupted         = "INTERRUPTED"
	StillRunning        = "STILL_RUNNING"
	SyncFailed          = "SYNC_FAILED"
	WriterLockBusy      = "WRITER_LOCK_BUSY"
	WriteFailed         = "WRITE_FAILED"
)

// The code of a finding about a check or a run is one of these prefixes, followed by a verdict or a result.
const (
	CheckPrefix = "CHECK_"
	RunPrefix   = "RUN_"
)

// The evidence does not hold.
const (
	ArtifactStale       = "ARTIFACT_STALE"
	AuthorityStale      = "AUTHORITY_STALE"
	AuthorityUnobserved = "AUTHORITY_UNOBSERVED"
	GateUnmet           = "GATE_UNMET"
	NoCheck             = "NO_CHECK"
	NotAttested         = "NOT_ATTESTED"
	NotCommitted        = "NOT_COMMITTED"
	OtherTree           = "OTHER_TREE"
	OutcomeUnknown      = "OUTCOME_UNKNOWN"
)

// These are remarks on an operation that succeeded.
const (
	AdoptRemark      = "ADOPT_REMARK"
	CopySetAside     = "COPY_SET_ASIDE"
	DelegateReplaced = "DELEGATE_REPLACED"
	ItemNotReady     = "ITEM_NOT_READY"
	InputUnused      = "INPUT_UNUSED"
	NoteIgnored      = "NOTE_IGNORED"
	NoteInvalid      = "NOTE_INVALID"
	OutputLost       = "OUTPUT_LOST"
	PolicyChanged    = "POLICY_CHANGED"
	RunUnrecorded    = "RUN_UNRECORDED"
	Ready            = "READY"
	SessionSkipped   = "SESSION_SKIPPED"
	WorktreeUnread   = "WORKTREE_UNREAD"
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
	ProjectIsHome     = "PROJECT_IS_HOME"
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
	SessionFolder     = "SESSION_FOLDER"
	SessionOverridden = "SESSION_OVERRIDDEN"
	SessionUnusable   = "SESSION_UNUSABLE"
	SettingsInvalid   = "SETTINGS_INVALID"
	SettingsUnread    = "SETTINGS_UNREAD"
	StateTracked      = "STATE_TRACKED"
	ToolTrips         = "TOOL_TRIPS"
	TrustStep         = "TRUST_STEP"
	Writable          = "WRITABLE"
)
