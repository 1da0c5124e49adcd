package jsonedit

import (
	"encoding/json"

	"golang.org/x/text/encoding/unicode"
)

// A Dialect says in which ways a document departs from plain JSON in UTF-8.
type Dialect struct {
	BOM            bool
	UTF16          bool
	Comments       bool
	TrailingCommas bool
}

// Dialect looks at the document as it now stands.
func (d *Document) Dialect() Dialect {
	dialect := Dialect{BOM: d.encoding != nil, UTF16: d.encoding != nil && d.encoding != unicode.UTF8BOM}
	bare := stringsAndComments().ReplaceAllStringFunc(d.text, func(token string) string {
		if token[0] == '"' {
			return token
		}
		dialect.Comments = true
		return ""
	})
	dialect.TrailingCommas = d.root != nil && !json.Valid([]byte(bare))
	return dialect
}
