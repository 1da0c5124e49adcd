package schemas

import (
	"strings"
	"testing"
)

func TestNestsTooDeep(t *testing.T) {
	open := func(n int) string { return strings.Repeat("[", n) }
	for text, want := range map[string]bool{
		open(64):                           false,
		open(65):                           true,
		strings.Repeat("{}", 100):          false,
		`"` + open(65) + `"`:               false,
		`"\"` + open(65) + `"`:             false,
		`"\\"` + open(65):                  true,
		"// " + open(65):                   false,
		"// a \" comment\n" + open(65):     true,
		"/* " + open(65) + " */" + open(1): false,
		`"//"` + open(65):                  true,
	} {
		if got := NestsTooDeep([]byte(text)); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}
