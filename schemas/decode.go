package schemas

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxBytes  = 8 << 20
	maxList   = 10_000
	maxValues = 200_000 // keeps validation quick and small, whatever the shape
)

// permissionKeys are refused, because they would make a record look like a permission to act.
var permissionKeys = []string{
	"go", "approved", "approval", "authorized", "authorization", "permission", "user_consent", "may_execute", "resume_go",
}

// Decode reads a document that a person or an agent wrote, checks it against the named schema and stores it in
// value. A fault in the document is returned as an *Error.
func Decode(name string, r io.Reader, value any) error {
	data, err := io.ReadAll(io.LimitReader(Text(r), maxBytes+1))
	switch {
	case err != nil:
		return err
	case len(data) > maxBytes:
		return &Error{codeSizeExceeded, "larger than the limit of 8 MiB"}
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return &Error{codeJSONInvalid, "not UTF-8, nor UTF-16 with a byte order mark; save it as UTF-8"}
	case NestsTooDeep(data):
		return &Error{codeDepthExceeded, "nested deeper than the limit of 64"}
	}
	if err := screen(data); err != nil {
		return err
	}
	if err := Validate(name, data); err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return &Error{codeSchemaViolation, err.Error()}
	}
	return nil
}

// A screener rejects what a schema cannot detect, such as duplicate keys, and what would make validation costly.
type screener struct {
	*json.Decoder
	values int
}

func screen(data []byte) error {
	s := screener{Decoder: json.NewDecoder(bytes.NewReader(data))}
	s.UseNumber()
	err := s.value()
	if _, refused := errors.AsType[*Error](err); refused {
		return err
	}
	// Report a syntax error from Unmarshal, whose message is clearer than the tokenizer's and has an offset.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
		line := 1 + bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
		return &Error{codeJSONInvalid, fmt.Sprintf("not JSON, at line %d: %v", line, syntax)}
	}
	return err
}

func (s *screener) value() error {
	token, err := s.Token()
	s.values++
	if s.values > maxValues {
		return &Error{codeSizeExceeded, "more than the limit of 200,000 values"}
	}
	opening, nested := token.(json.Delim)
	if err != nil || !nested {
		return err
	}
	seen := map[string]bool{}
	for count := 1; s.More(); count++ {
		if count > maxList {
			return &Error{codeLimitExceeded, "a list is longer than the limit of 10,000 items"}
		}
		if opening == '{' {
			if err := s.key(seen); err != nil {
				return err
			}
		}
		if err := s.value(); err != nil {
			return err
		}
	}
	_, err = s.Token()
	return err
}

func (s *screener) key(seen map[string]bool) error {
	token, err := s.Token()
	key, _ := token.(string)
	switch {
	case err != nil:
		return err
	case seen[key]:
		return &Error{codeJSONInvalid, fmt.Sprintf("duplicate key %.80q", key)}
	case slices.Contains(permissionKeys, strings.ReplaceAll(strings.ToLower(key), "-", "_")):
		return &Error{codeAuthorityFieldProhibited, fmt.Sprintf("the key %q would store a permission, which a record is not; remove it", key)}
	}
	seen[key] = true
	return nil
}
