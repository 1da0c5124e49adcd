package state

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/devstate.git/receipt"
)

// MaxText is the limit, in bytes, of a goal, a note and every other text.
const MaxText = 64 << 10

const (
	maxItems  = 10_000
	maxNotes  = 10_000
	maxChecks = 1_000
)

func validID(id string) bool {
	for i, c := range []byte(id) {
		alphanumeric := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
		if !alphanumeric && (i == 0 || c != '.' && c != '_' && c != '-') {
			return false
		}
	}
	return id != "" && len(id) <= 64
}

func checkID(what, id string) error {
	if validID(id) {
		return nil
	}
	return badRequest("IDENTIFIER_INVALID",
		"%.80q is no %s id: use 1 to 64 letters, digits, dots, hyphens or underscores, the first a letter or digit", id, what)
}

func checkSessionID(id string) error {
	if runtime.GOOS == "windows" && reservedOnWindows(id) {
		return badRequest("IDENTIFIER_INVALID", "Windows reserves %q, so it cannot name a session's folder: give another --session", id)
	}
	return checkID("session", id)
}

func reservedOnWindows(id string) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(id), ".")
	numbered := len(stem) == 4 && (stem[:3] == "COM" || stem[:3] == "LPT") && '0' <= stem[3] && stem[3] <= '9'
	return numbered || slices.Contains([]string{"CON", "PRN", "AUX", "NUL"}, stem) || strings.HasSuffix(id, ".")
}

// receiptNumber returns 7 for r7, and 0 for what is no receipt id.
func receiptNumber(id string) int {
	n, _ := strconv.Atoi(strings.TrimPrefix(id, "r"))
	if n < 1 || id != "r"+strconv.Itoa(n) {
		return 0
	}
	return n
}

// A textCleaner prepares users' texts for storing, and keeps the first objection.
type textCleaner struct{ err error }

func (c *textCleaner) optional(what, text string) string {
	switch {
	case c.err != nil:
	case len(text) > MaxText:
		c.err = badRequest("TEXT_LIMIT", "the %s is longer than the limit of 64 KiB; keep it in a file and name that instead", what)
	case strings.ContainsRune(text, 0):
		c.err = badRequest("TEXT_INVALID", "the %s holds a NUL character, as UTF-16 without a byte order mark does; remove that, or save it as UTF-8", what)
	case !utf8.ValidString(text):
		c.err = badRequest("TEXT_INVALID", "the %s is not UTF-8, nor UTF-16 with a byte order mark; save it as UTF-8", what)
	default:
		return receipt.Mask(strings.TrimSpace(lineEnds.Replace(text)))
	}
	return ""
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (c *textCleaner) required(what, text string) string {
	if text = c.optional(what, text); text == "" && c.err == nil {
		c.err = badRequest("TEXT_EMPTY", "the %s is empty", what)
	}
	return text
}

func (c *textCleaner) ifGiven(what string, text *string) *string {
	if text == nil {
		return nil
	}
	return new(c.optional(what, *text))
}

func (c *textCleaner) question(q Question) Question {
	return Question{q.ID, c.optional("question", q.Summary), distinct(q.ItemIDs), c.optional("condition", q.Until)}
}

func (d *document) checkLimits() error {
	switch {
	case len(d.Items) > maxItems:
		return badRequest("LIMIT_EXCEEDED", "a session holds at most 10,000 items").try("drop", "ITEM")
	case len(d.Notes) > maxNotes:
		return badRequest("LIMIT_EXCEEDED", "a session holds at most 10,000 notes").try("drop", "--note", "ID")
	case len(d.Checks) > maxChecks:
		return badRequest("LIMIT_EXCEEDED", "a session holds at most 1,000 checks").try("drop", "--check", "ID")
	}
	return nil
}

// checkReferences makes sure that every id leads somewhere, and that none that becomes part
// of a path can lead out of the session's folder.
func (d *document) checkReferences() error {
	items, checks := positions(d.Items), positions(d.Checks)
	if len(items) != len(d.Items) || len(checks) != len(d.Checks) {
		return errors.New("an id is used twice")
	}
	var itemIDs []string
	if d.ActiveItem != "" {
		itemIDs = append(itemIDs, d.ActiveItem)
	}
	for _, q := range d.Questions {
		itemIDs = append(itemIDs, q.ItemIDs...)
	}
	for _, it := range d.Items {
		itemIDs = append(itemIDs, it.After...)
		for _, id := range it.CheckIDs {
			if _, known := checks[id]; !known {
				return fmt.Errorf("there is no check %.80q", id)
			}
		}
	}
	for _, id := range itemIDs {
		if _, known := items[id]; !known {
			return d.unknownItem(id)
		}
	}
	pins := map[string]string{}
	for _, r := range d.runs() {
		if n := receiptNumber(r.ReceiptID); n == 0 || n > d.Counters.Receipts {
			return fmt.Errorf("%.80q is no receipt id", r.ReceiptID)
		}
		if pin, seen := pins[r.ReceiptID]; seen && pin != r.SHA256 || r.unfinished() != (r.SHA256 == "") {
			return fmt.Errorf("receipt %s is not pinned by exactly one hash", r.ReceiptID)
		}
		pins[r.ReceiptID] = r.SHA256
	}
	if slices.ContainsFunc(d.Effects, func(e effect) bool { return e.Run == nil }) ||
		slices.ContainsFunc(d.observedFiles(), func(f *observedFile) bool { return f.Run.unfinished() }) {
		return errors.New("a once key or an observed file has no run")
	}
	return nil
}

func (d *document) unknownItem(id string) *Refusal {
	if len(d.Items) == 0 {
		return badRequest("ITEM_MISSING", "there is no item %.80q: the plan is empty", id).try("add", "ID", "SUMMARY")
	}
	var known []string
	for _, it := range d.Items[:min(len(d.Items), 12)] {
		known = append(known, it.ID)
	}
	if more := len(d.Items) - len(known); more > 0 {
		return badRequest("ITEM_MISSING", "there is no item %.80q; the plan has %s and %d more", id, strings.Join(known, ", "), more).try("status", "--full")
	}
	return badRequest("ITEM_MISSING", "there is no item %.80q; the plan has %s", id, strings.Join(known, ", ")).try("add", "ID", "SUMMARY")
}

// checkAcyclic needs sound references.
func (d *document) checkAcyclic() error {
	index := positions(d.Items)
	const onPath, cleared = 1, 2
	marks := make([]byte, len(d.Items))
	var path []string
	var reachesCycle func(i int) bool
	reachesCycle = func(i int) bool {
		if marks[i] == cleared {
			return false
		}
		if path = append(path, d.Items[i].ID); marks[i] == onPath {
			return true
		}
		marks[i] = onPath
		if slices.ContainsFunc(d.Items[i].After, func(id string) bool { return reachesCycle(index[id]) }) {
			return true
		}
		marks[i], path = cleared, path[:len(path)-1]
		return false
	}
	for i := range d.Items {
		if reachesCycle(i) {
			cycle := path[slices.Index(path, path[len(path)-1]):]
			return badRequest("CYCLE", "that would make a cycle: %.400s; leave out one of those links", strings.Join(cycle, " after "))
		}
	}
	return nil
}
