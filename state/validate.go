package state

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/schemas"
)

// Validate is Assess, and also checks the stored files against their schemas and each other.
// With full it reads every log, every earlier receipt and every file of the project afresh.
func (s *Session) Validate(ctx context.Context, full bool) (*Assessment, error) {
	for tries := 1; ; tries++ {
		a, err := s.assess(ctx, full)
		if err != nil {
			return nil, err
		}
		d, err := decode(currentName, a.State)
		if err != nil {
			return nil, err
		}
		found := s.inspect(d, a.State, full)
		// What looks like damage may be the work of a writer, or of gc, since the load.
		if newer, _, _ := s.load(); len(found.problems) > 0 && tries < maxReloads && newer != nil && newer.Revision != d.Revision {
			continue
		}
		for _, problem := range found.problems {
			if !slices.Contains(a.Problems, problem) {
				a.Problems = append(a.Problems, problem)
			}
		}
		s.summarize(d, a)
		return a, nil
	}
}

// An inspection is the damage in a session whose current.json is whole.
type inspection struct {
	problems []Diagnostic
	// badReceipts says, by id, why a receipt that the state pins cannot be relied on.
	badReceipts map[string]string
	// badFiles are the names in receipts/ that differ from their hashes.
	badFiles []string
}

func (found *inspection) add(code, format string, args ...any) {
	found.problems = append(found.problems, fault(code, format, args...))
}

func (s *Session) inspect(d *document, data []byte, full bool) inspection {
	found := inspection{badReceipts: map[string]string{}}
	if err := schemas.Validate("state", data); err != nil {
		found.add("STATE_INVALID", "%s breaks its schema %v", currentName, err)
	}
	if _, err := s.loadPrevious(); err != nil && (!isMissing(err) || d.Revision > 1) {
		found.add("PREVIOUS_INVALID", "%s is missing or damaged", previousName)
	}
	pins := map[string]string{}
	r, err := s.replayHistory(&document{}, d.HistoryFrom, d.HistoryBytes)
	if err != nil || r.broken || !bytes.Equal(r.encode(), d.encode()) {
		found.add("HISTORY_INVALID", "%s is damaged: it does not lead to the present state", historyName)
	}
	if full {
		_ = s.readHistory(0, d.HistoryBytes, func(line historyLine) {
			if line.record != nil && line.ReceiptSHA256 != "" && receiptNumber(line.ReceiptID) > 0 {
				pins[line.ReceiptID] = line.ReceiptSHA256
			}
		})
	}
	relied := map[string]bool{}
	for _, run := range d.runs() {
		if run.pinned() {
			pins[run.ReceiptID], relied[run.ReceiptID] = run.SHA256, true
		}
	}
	for _, id := range slices.Sorted(maps.Keys(pins)) {
		s.inspectReceipt(&found, id, pins[id], relied[id], full)
	}
	return found
}

// inspectReceipt lets the files of a receipt that nothing relies on be gone, but not wrong.
func (s *Session) inspectReceipt(found *inspection, id, pin string, relied, full bool) {
	report := func(code, name string, err error) {
		edited := errors.Is(err, errEdited)
		if err == nil || !relied && !edited {
			return
		}
		if found.add(code, "%v", err); edited {
			found.badFiles = append(found.badFiles, name)
		}
		if relied {
			found.badReceipts[id] = err.Error()
		}
	}
	r, err := s.readReceipt(id, pin)
	if report(receiptFaultCode(err), id+receiptSuffix, err); err != nil {
		return
	}
	if data, err := os.ReadFile(s.path(receiptsName, id+receiptSuffix)); err == nil {
		if err := schemas.Validate("receipt", data); err != nil {
			report("RECEIPT_INVALID", id+receiptSuffix, fmt.Errorf("receipt %s %w: it breaks its schema %w", id, errEdited, err))
		}
	}
	for name, log := range logsOf(r) {
		if full {
			_, err := s.readLog(name, log)
			report("RECEIPT_OUTPUT_INVALID", name, err)
		}
	}
}

func logsOf(r *receipt.Receipt) iter.Seq2[string, receipt.Log] {
	return func(yield func(string, receipt.Log) bool) {
		_ = yield(r.ID+stdoutSuffix, r.Stdout) && yield(r.ID+stderrSuffix, r.Stderr)
	}
}

// Reconcile is Assess. With commit it also notes in the history what no longer matches, which
// changes no claim and no verdict.
func (s *Session) Reconcile(ctx context.Context, commit bool) (*Assessment, *Outcome, error) {
	a, err := s.Assess(ctx)
	if err != nil {
		return nil, nil, err
	}
	if !commit {
		return a, &Outcome{Generation: a.Generation}, nil
	}
	outcome, err := s.write(ctx, "reconcile", func(t *transaction) error {
		var summaries, itemIDs []string
		for _, finding := range a.Findings {
			summaries, itemIDs = append(summaries, finding.Summary), append(itemIDs, finding.ItemID)
		}
		if t.alwaysRecorded = len(summaries) > 0; t.alwaysRecorded {
			t.did(fmt.Sprintf("noted what no longer matched at generation %d: %.8000s", a.Generation, strings.Join(summaries, "; ")), distinct(itemIDs)...)
		} else {
			t.did("everything matches")
		}
		return nil
	})
	return a, outcome, err
}
