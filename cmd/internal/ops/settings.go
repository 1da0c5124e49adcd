package ops

import "example.com/devstate.git/state/fault"

// A SettingsEdit is what install or uninstall has done to one settings file, or would do in a dry run.
type SettingsEdit struct {
	Host    string             `json:"host"`
	Title   string             `json:"-"`
	File    string             `json:"file"`
	Subject string             `json:"-"`    // what it changes, if that is not hooks
	Diff    string             `json:"diff"` // empty if the file is already as it should be
	Marked  bool               `json:"-"`    // the project has opted in or out for the host
	Advice  []fault.Diagnostic `json:"-"`    // what is left for the user to do or to know
}
