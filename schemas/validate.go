package schemas

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// This file checks a document against the few keywords that our schemas use. A full library would double the time
// that devstate takes to start, and an agent waits for two starts at each shell call. The tests compare with one.

// A schema with a keyword that is not listed here does not load.
type schema struct {
	Dialect                    string `json:"$schema"`
	Title, Description, Format string
	Default                    any

	Defs     map[string]*schema `json:"$defs"`
	Ref      string             `json:"$ref"`
	If, Then *schema
	AnyOf    []*schema

	Type                               any // a name, or a list of names
	Const                              any
	Enum                               []any
	Minimum, ExclusiveMinimum, Maximum *float64
	MinLength, MinItems                int
	MaxItems                           *int
	Pattern                            *regexp.Regexp
	Items                              *schema
	Required                           []string
	Properties                         map[string]*schema
	AdditionalProperties               otherKeys
}

// otherKeys is false, or a schema for the keys that Properties does not name.
type otherKeys struct {
	areForbidden bool
	values       *schema
}

func (o *otherKeys) UnmarshalJSON(text []byte) (err error) {
	o.areForbidden = string(text) == "false"
	if !o.areForbidden {
		o.values, err = parse(text)
	}
	return err
}

func parse(text []byte) (s *schema, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&s)
	return s, err
}

// loaded has the schemas that have been used.
var loaded sync.Map

func load(name string) (*schema, error) {
	if known, ok := loaded.Load(name); ok {
		return known.(*schema), nil
	}
	source, err := Source(name)
	if err != nil {
		return nil, err
	}
	root, err := parse(source)
	if err == nil {
		loaded.Store(name, root)
	}
	return root, err
}

// Validate returns an *Error for the first thing in data that a schema forbids. name may
// also be one of a schema's definitions, as in "spec/init".
func Validate(name string, data []byte) error {
	file, definition, _ := strings.Cut(name, "/")
	root, err := load(file)
	if err != nil {
		return err
	}
	var document any
	err = json.Unmarshal(data, &document)
	if tooLarge, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return &Error{codeSchemaViolation, fmt.Sprintf("the %.40s is out of range", tooLarge.Value)}
	} else if err != nil {
		return &Error{codeJSONInvalid, "not JSON: " + err.Error()}
	}
	if definition != "" {
		return root.find(definition).check(root, document, "")
	}
	return root.check(root, document, "")
}

// find returns the definition, or the definition's property, that a reference names.
func (s *schema) find(ref string) *schema {
	definition, key, isProperty := strings.Cut(strings.TrimPrefix(ref, "#/$defs/"), "/properties/")
	if isProperty {
		return s.Defs[definition].Properties[key]
	}
	return s.Defs[definition]
}

// check compares the value at a path in the document with s, which is a part of root.
func (s *schema) check(root *schema, value any, path string) error {
	if code, problem := s.problemWith(value); problem != "" {
		return &Error{code, fmt.Sprintf("at %s: %.300s", cmp.Or(path, "/"), problem)}
	}
	var err error
	apply := func(part *schema, value any, path string) {
		if err == nil && part != nil {
			err = part.check(root, value, path)
		}
	}
	fits := func(part *schema) bool { return part.check(root, value, path) == nil }
	if s.Ref != "" {
		err = root.find(s.Ref).check(root, value, path)
	}
	if s.If != nil && fits(s.If) {
		apply(s.Then, value, path)
	}
	if s.AnyOf != nil && !slices.ContainsFunc(s.AnyOf, fits) {
		apply(s.AnyOf[0], value, path)
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			apply(s.Items, item, fmt.Sprint(path, "/", i))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			apply(cmp.Or(s.Properties[key], s.AdditionalProperties.values), value[key], path+"/"+key)
		}
	}
	return err
}

// problemWith says what is wrong with a value itself, leaving aside the values that it holds.
func (s *schema) problemWith(value any) (code, problem string) {
	text, isText := value.(string)
	number, isNumber := value.(float64)
	list, isList := value.([]any)
	object, isObject := value.(map[string]any)
	missing := slices.IndexFunc(s.Required, func(key string) bool { _, has := object[key]; return !has })
	switch {
	case s.Type != nil && !hasType(value, s.Type):
		problem = "the type must be " + shown(s.Type)
	case s.Const != nil && value != s.Const:
		problem = "the value must be " + shown(s.Const)
	case s.Enum != nil && !slices.Contains(s.Enum, value):
		problem = "the value must be one of " + shown(s.Enum)
	case isNumber && s.Minimum != nil && number < *s.Minimum:
		problem = "the number must be at least " + shown(s.Minimum)
	case isNumber && s.ExclusiveMinimum != nil && number <= *s.ExclusiveMinimum:
		problem = "the number must be more than " + shown(s.ExclusiveMinimum)
	case isNumber && s.Maximum != nil && number > *s.Maximum:
		problem = "the number must be at most " + shown(s.Maximum)
	case isText && utf8.RuneCountInString(text) < s.MinLength, isList && len(list) < s.MinItems:
		problem = "the length must be at least " + shown(max(s.MinLength, s.MinItems))
	case isList && s.MaxItems != nil && len(list) > *s.MaxItems:
		problem = "the length must be at most " + shown(s.MaxItems)
	case isText && s.Pattern != nil && !s.Pattern.MatchString(text):
		return codeIdentifierInvalid, fmt.Sprintf("%.80q does not match %s", text, s.Pattern)
	case isObject && missing >= 0:
		problem = "missing key " + shown(s.Required[missing])
	case s.AdditionalProperties.areForbidden:
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if s.Properties[key] == nil {
				return codeUnknownField, "unknown key " + shown(key)
			}
		}
	}
	return codeSchemaViolation, problem
}

func hasType(value, want any) bool {
	if names, isList := want.([]any); isList {
		return slices.ContainsFunc(names, func(name any) bool { return hasType(value, name) })
	}
	switch value := value.(type) {
	case bool:
		return want == "boolean"
	case float64:
		return want == "number" || want == "integer" && value == math.Trunc(value)
	case string:
		return want == "string"
	case []any:
		return want == "array"
	case map[string]any:
		return want == "object"
	}
	return want == "null"
}

func shown(value any) string { return strings.TrimSpace(string(JSON(value, ""))) }
