package model

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// A Todo is an entry of the list that an agent's host keeps.
type Todo struct {
	// Key is the host's own id, if it has any.
	Key      string   `json:"key,omitempty"`
	Text     string   `json:"text"`
	Progress Progress `json:"progress"`
}

// A MirroredTodo is a todo as it was last seen, with its item.
type MirroredTodo struct {
	Todo
	ItemID string `json:"item_id"`
	// Overruled means that the agent has declared, edited or dropped the item itself.
	Overruled bool `json:"overruled,omitempty"`
}

// EditedTodos returns the last todo list with one todo added, changed or removed. Empty fields of edit change nothing.
func (d *Document) EditedTodos(edit Todo, remove bool) (todos []Todo) {
	isKnown := false
	for _, old := range d.Todos {
		// After an adoption the todos have no keys, and the host may create them anew.
		if old.Key != edit.Key && (old.Key != "" || old.Text != edit.Text) {
			todos = append(todos, old.Todo)
			continue
		}
		isKnown = true
		if !remove {
			todos = append(todos, Todo{edit.Key, cmp.Or(edit.Text, old.Text), cmp.Or(edit.Progress, old.Progress)})
		}
	}
	if !isKnown && !remove && edit.Text != "" {
		todos = append(todos, Todo{edit.Key, edit.Text, cmp.Or(edit.Progress, NotStarted)})
	}
	return todos
}

// MirrorTodos updates the items to match the host's whole list. It leaves alone the items that the agent has overruled.
func (d *Document) MirrorTodos(todos []Todo, now time.Time) {
	old := slices.Clone(d.Todos)
	for i := range old {
		it := d.Items.Find(old[i].ItemID)
		isAsMirrored := it != nil && it.Summary == old[i].Text && it.Progress == old[i].Progress && it.DelegatedTo == "" && it.Unverified == ""
		old[i].Overruled = old[i].Overruled || !isAsMirrored
	}
	matches := matchTodos(old, todos)
	for i, gone := range old {
		if !slices.Contains(matches, i) && !gone.Overruled {
			d.dropTodo(*d.Items.Find(gone.ItemID))
		}
	}
	d.Todos = nil
	for i, todo := range todos {
		var mirrored MirroredTodo
		if matches[i] >= 0 {
			mirrored = old[matches[i]]
		} else {
			mirrored = d.itemForTodo(todo, old)
		}
		mirrored.Todo = todo
		d.Todos = append(d.Todos, mirrored)
		if !mirrored.Overruled {
			d.follow(mirrored, now)
		}
	}
	d.activateTodo()
	d.orderTodos()
}

// dropTodo drops a removed todo's item, unless the item has a declared check, or is done and has any check.
func (d *Document) dropTodo(it Item) {
	if len(it.CheckIDs) == len(it.Joined) && (it.Progress != Done || len(it.CheckIDs) == 0) {
		d.DropItem(it)
	}
}

// itemForTodo adds an item for a new todo, or reuses an unfinished item that the agent declared in the same words.
func (d *Document) itemForTodo(todo Todo, old []MirroredTodo) MirroredTodo {
	for _, it := range d.Items {
		isMirrored := func(other MirroredTodo) bool { return other.ItemID == it.ID }
		if it.Summary == todo.Text && it.Progress != Done && !slices.ContainsFunc(old, isMirrored) && !slices.ContainsFunc(d.Todos, isMirrored) {
			return MirroredTodo{ItemID: it.ID, Overruled: true}
		}
	}
	id := d.Items.unusedID("t", &d.Counters.Todos)
	d.Items = append(d.Items, newItem(id))
	return MirroredTodo{ItemID: id}
}

// follow copies a todo's text and progress to its item. No gate applies: a completed todo is only a claim.
func (d *Document) follow(todo MirroredTodo, now time.Time) {
	it := d.Items.Find(todo.ItemID)
	it.Summary = todo.Text
	if it.Progress == todo.Progress {
		return
	}
	it.setProgress(todo.Progress, now)
	it.Basis = Declared
	if todo.Progress == Done {
		d.leave(it.ID)
	} else {
		d.deactivate(it.ID)
	}
}

func (d *Document) activateTodo() {
	for _, todo := range d.Todos {
		if d.ActiveItem == "" && !todo.Overruled && todo.Progress == InProgress {
			d.ActiveItem = todo.ItemID
		}
	}
}

// orderTodos sorts the mirrored items into the todo list's order. Other items keep their places.
func (d *Document) orderTodos() {
	positions := d.Items.Positions()
	var places []int
	var ordered []Item
	for _, todo := range d.Todos {
		if !todo.Overruled {
			places = append(places, positions[todo.ItemID])
			ordered = append(ordered, d.Items[positions[todo.ItemID]])
		}
	}
	slices.Sort(places)
	for i, place := range places {
		d.Items[place] = ordered[i]
	}
}

// matchTodos returns, for each todo, the index of the old todo that it continues, or -1.
func matchTodos(old []MirroredTodo, todos []Todo) []int {
	matches := slices.Repeat([]int{-1}, len(todos))
	taken := make([]bool, len(old))
	matchBy := func(continues func(i, j int) bool) {
		for i := range todos {
			for j := 0; j < len(old) && matches[i] < 0; j++ {
				if !taken[j] && continues(i, j) {
					matches[i], taken[j] = j, true
				}
			}
		}
	}
	// A completed todo that comes back reworded and not completed is a new todo.
	mayBeReworded := func(i, j int) bool { return old[j].Progress != Done || todos[i].Progress == Done }
	matchBy(func(i, j int) bool { return todos[i].Text == old[j].Text && todos[i].Key == old[j].Key })
	matchBy(func(i, j int) bool { return todos[i].Text == old[j].Text })
	matchBy(func(i, j int) bool { return todos[i].Key != "" && todos[i].Key == old[j].Key && mayBeReworded(i, j) })
	matchBy(func(i, j int) bool {
		return todos[i].Key == "" && mayBeReworded(i, j) && shareMostWords(todos[i].Text, old[j].Text)
	})
	// A todo may be reworded in place, unless no todo has matched: then the whole list is new.
	isSameList := len(old) == len(todos) && (len(old) == 1 || slices.Contains(taken, true))
	matchBy(func(i, j int) bool { return isSameList && i == j && todos[i].Key == "" && mayBeReworded(i, j) })
	return matches
}

func shareMostWords(a, b string) bool {
	wordsA, wordsB := SortedSet(strings.Fields(strings.ToLower(a))), SortedSet(strings.Fields(strings.ToLower(b)))
	shared := 0
	for _, word := range wordsA {
		if _, found := slices.BinarySearch(wordsB, word); found {
			shared++
		}
	}
	return 3*shared > len(wordsA)+len(wordsB)
}
