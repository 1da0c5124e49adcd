// Package schemas holds the JSON Schemas of devstate's files and output, and reads the JSON
// that people write.
package schemas

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed *.schema.json
var files embed.FS

// Names lists the schemas.
func Names() []string { return []string{"state", "receipt", "spec", "config", "result", "attestation"} }

// Source returns the text of a schema.
func Source(name string) ([]byte, error) {
	source, err := files.ReadFile(name + ".schema.json")
	if err != nil {
		return nil, fmt.Errorf("no schema %q; there are: %s", name, strings.Join(Names(), ", "))
	}
	return source, nil
}

// An Error says what is wrong with a document. Code is stable; Message is for people.
type Error struct{ Code, Message string }

// The codes of an Error.
const (
	codeAuthorityFieldProhibited = "AUTHORITY_FIELD_PROHIBITED"
	codeDepthExceeded            = "DEPTH_EXCEEDED"
	codeIdentifierInvalid        = "IDENTIFIER_INVALID"
	codeJSONInvalid              = "JSON_INVALID"
	codeLimitExceeded            = "LIMIT_EXCEEDED"
	codeSchemaViolation          = "SCHEMA_VIOLATION"
	codeSizeExceeded             = "SIZE_EXCEEDED"
	codeUnknownField             = "UNKNOWN_FIELD"
)

func (e *Error) Error() string { return e.Message }
