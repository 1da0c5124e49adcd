package rules

import "example.com/devstate.git/state/model"

// The causes that only an observed file's verdict has.
const (
	NotObserved Cause = "NOT_OBSERVED"
	FileMissing Cause = "FILE_MISSING"
)

// FileFacts are all that is known of an observed file.
type FileFacts struct {
	Observed model.ObservedFile
	// ReceiptErr says why the receipt of the observation cannot be used.
	ReceiptErr error
	// SHA256 is the file's hash now. Without one, the file is Missing or ReadErr says why.
	SHA256  string
	Missing bool
	ReadErr error
}

// DecideFile says whether a file still is what was observed.
func DecideFile(f FileFacts) (model.Verdict, Cause) {
	switch {
	case f.Observed.SHA256 == "":
		return model.Pending, NotObserved
	case f.Observed.Run != nil && f.Observed.Run.Distrusted != "":
		return model.Unknown, Distrusted
	case f.ReceiptErr != nil:
		return model.Unknown, ReceiptUnusable
	case f.Missing:
		return model.Stale, FileMissing
	case f.ReadErr != nil:
		return model.Unknown, FileUnreadable
	case f.SHA256 != f.Observed.SHA256:
		return model.Stale, ChangedSince
	}
	return model.Fresh, SameBytes
}
