package fault

// A Result is the line that --json prints. schemas/result.schema.json describes it.
type Result[Data any] struct {
	Version     string       `json:"result_schema_version"`
	Operation   string       `json:"operation"`
	Status      Status       `json:"status"`
	SessionID   string       `json:"task_id"`
	Generation  *int         `json:"generation"`
	Changed     bool         `json:"changed"`
	Diagnostics []Diagnostic `json:"diagnostics"`
	Data        Data         `json:"data"`
}
