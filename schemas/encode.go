package schemas

import (
	"bytes"
	"encoding/json"
)

// JSON encodes one of devstate's own types, and ends it with a newline. An empty indent gives one line.
// The characters &, < and > are not escaped, because people read the commands in these files.
func JSON(value any, indent string) []byte {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		panic(err) // our own types always encode
	}
	return buffer.Bytes()
}
