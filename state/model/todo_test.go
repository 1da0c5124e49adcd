package model

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// todoList reads "text, >text, +text": one not started, one in progress and one done.
func todoList(list string) (todos []Todo) {
	for text := range strings.SplitSeq(list, ", ") {
		progress := map[byte]Progress{'>': InProgress, '+': Done}[text[0]]
		if progress == "" {
			progress = NotStarted
		}
		todos = append(todos, Todo{Text: strings.TrimLeft(text, ">+"), Progress: progress})
	}
	return todos
}

func TestItemsFollowTheTodoList(t *testing.T) {
	for _, row := range []struct {
		name, before, after, want string
		declare                   func(*Document)
	}{
		{name: "progress", before: ">parse, print", after: "+parse, >print", want: "t1 +parse, t2 >print"},
		{name: "reordered", before: "parse, print", after: "print, parse", want: "t2 print, t1 parse"},
		{name: "reworded in place", before: "parse, print", after: "parse, show", want: "t1 parse, t2 show"},
		{name: "reworded and moved", before: "write the parser, print", after: "test, print, write the new parser", want: "t3 test, t2 print, t1 write the new parser"},
		{name: "removed", before: "parse, print", after: "print", want: "t2 print"},
		{name: "a new list", before: "parse, print", after: "pack, ship", want: "t3 pack, t4 ship"},
		{name: "what was done is not reworded into work", before: "+parse, print", after: "pack, print", want: "t3 pack, t2 print"},
		{name: "twice the same words", before: "test, test", after: "+test, test", want: "t1 +test, t2 test"},
		{
			name: "the agent's words win", before: "parse", after: "+parse", want: "t1 mine",
			declare: func(d *Document) { d.Items[0].Summary = "mine" },
		},
		{
			name: "a dropped item stays away", before: "parse, print", after: "parse, >print", want: "t2 >print",
			declare: func(d *Document) { d.DropItem(d.Items[0]) },
		},
	} {
		t.Run(row.name, func(t *testing.T) {
			var d Document
			d.MirrorTodos(todoList(row.before), time.Time{})
			if row.declare != nil {
				row.declare(&d)
			}
			d.MirrorTodos(todoList(row.after), time.Time{})
			var items []string
			for _, it := range d.Items {
				items = append(items, it.ID+" "+map[Progress]string{InProgress: ">", Done: "+"}[it.Progress]+it.Summary)
			}
			if got := strings.Join(items, ", "); got != row.want {
				t.Errorf("got %s, want %s", got, row.want)
			}
		})
	}
}

func TestARetiredCheckLeavesItsFailureToItsCover(t *testing.T) {
	var d Document
	d.Items = []Item{{ID: "a", CheckIDs: []string{"c2"}, Joined: []string{"c2"}}}
	for n := 1; n <= keptAside+10; n++ {
		check := Check{ID: fmt.Sprint("c", n)}
		check.Run = &RunRef{ReceiptID: fmt.Sprint("r", n)}
		if n > 1 {
			check.CoveredBy = "c1"
		}
		d.Checks = append(d.Checks, check)
	}
	d.Checks[1].LastFailure = "r2"
	d.RetireOldChecks(func(Command) bool { return false })
	if len(d.Checks) != keptAside+1 || d.Checks.Find("c2") != nil {
		t.Errorf("%d checks are left, want the cover and the newest %d", len(d.Checks), keptAside)
	}
	if d.Checks[0].LastFailure != "r2" || fmt.Sprint(d.Items[0].CheckIDs) != "[c1]" {
		t.Errorf("the cover has the failure %q, and the item the checks %v", d.Checks[0].LastFailure, d.Items[0].CheckIDs)
	}
}
