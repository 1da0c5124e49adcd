// Package slug is the project in the manual's examples.
package slug

import "strings"

// Make turns a title into a part of a URL.
func Make(title string) string {
	return strings.ReplaceAll(strings.ToLower(title), " ", "-")
}
