package model

import (
	"fmt"
	"strings"
	"time"

	"example.com/devstate.git/receipt"
)

// An Event is one entry of the history.
type Event struct {
	Generation int            `json:"generation"`
	At         time.Time      `json:"at"`
	Operation  string         `json:"operation"`
	Summary    string         `json:"summary"`
	ItemIDs    []string       `json:"item_ids,omitempty"`
	CheckID    string         `json:"check_id,omitempty"`
	ReceiptID  string         `json:"receipt_id,omitempty"`
	Result     receipt.Result `json:"result,omitempty"`
	// ReceiptSHA256 pins the receipt that the event recorded.
	ReceiptSHA256 string `json:"receipt_sha256,omitempty"`
	// From names the session in which the event happened, if it was adopted from there.
	From string `json:"from,omitempty"`
}

// Brief shortens a text for an event's summary. The history's record of the change keeps the full text.
func Brief(text string) string {
	cut := fmt.Sprintf("%.300s", text)
	if cut != text {
		return cut + "..."
	}
	return text
}

// NameSome lists the first few of count names, and counts the rest.
func NameSome(names []string, count int) string {
	const maxNames, maxBytes = 5, 160
	var shown []string
	size := 0
	for _, name := range names {
		size += len(name)
		if len(shown) == maxNames || len(shown) > 0 && size >= maxBytes {
			break
		}
		shown = append(shown, name)
	}
	text := strings.Join(shown, ", ")
	if count > len(shown) {
		text += fmt.Sprintf(" and %d more", count-len(shown))
	}
	return text
}
