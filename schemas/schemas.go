// Package schemas holds the JSON Schemas of devstate's files and output, and reads the JSON
// that people write.
package schemas

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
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

// compiled caches the schemas that have been used. They are compiled on demand, because that takes milliseconds
// and most commands need none.
var compiled sync.Map

func compile(name string) (*jsonschema.Schema, error) {
	if known, ok := compiled.Load(name); ok {
		return known.(*jsonschema.Schema), nil
	}
	file, definition, partial := strings.Cut(name, "/")
	source, err := Source(file)
	if err != nil {
		return nil, err
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(source))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // the default would open file: references
	url := "devstate:///" + file
	if err := compiler.AddResource(url, document); err != nil {
		return nil, err
	}
	if partial {
		url += "#/$defs/" + definition
	}
	schema, err := compiler.Compile(url)
	if err == nil {
		compiled.Store(name, schema)
	}
	return schema, err
}

// Validate returns an *Error for the first thing in data that a schema forbids. name may
// also be one of a schema's definitions, as in "spec/init".
func Validate(name string, data []byte) error {
	schema, err := compile(name)
	if err != nil {
		return err
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return &Error{codeJSONInvalid, "not JSON: " + err.Error()}
	}
	err = schema.Validate(document)
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	for len(failure.Causes) > 0 {
		failure = slices.MinFunc(failure.Causes, func(a, b *jsonschema.ValidationError) int {
			return slices.Compare(a.InstanceLocation, b.InstanceLocation)
		})
	}
	code := codeSchemaViolation
	switch failure.ErrorKind.(type) {
	case *kind.AdditionalProperties:
		code = codeUnknownField
	case *kind.Pattern:
		code = codeIdentifierInvalid
	}
	problem := failure.ErrorKind.LocalizedString(message.NewPrinter(language.English))
	return &Error{code, fmt.Sprintf("at /%s: %.300s", strings.Join(failure.InstanceLocation, "/"), problem)}
}
