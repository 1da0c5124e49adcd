// Package code names the stable codes of the refusals and diagnostics that package state gives.
// Programs branch on them, so a released code keeps its spelling and its meaning.
package code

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

// What was asked for is not there, or is another's.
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

// CheckPrefix and a verdict make the code of a finding about a check.
const CheckPrefix = "CHECK_"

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
