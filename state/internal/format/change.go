package format

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/model"
)

// A Change turns one document's content into the next. It has an entry for each field that
// differs, under that field's JSON key: the entries to put and remove for a list, and otherwise the new value.
//
// The fields are found by reflection, so that a new field cannot be forgotten here.
type Change map[string]json.RawMessage

// contentFields returns the index of each field of model.Content, by its JSON key.
var contentFields = sync.OnceValue(func() map[string][]int {
	fields := map[string][]int{}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[model.Content]()) {
		if !field.Anonymous {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			fields[key] = field.Index
		}
	}
	return fields
})

func fieldOf(content *model.Content, index []int) reflect.Value {
	return reflect.ValueOf(content).Elem().FieldByIndex(index)
}

// Diff returns the change from old to now, which is empty if they are the same.
func Diff(old, now *model.Content) Change {
	change := Change{}
	for key, index := range contentFields() {
		before := fieldOf(old, index).Addr().Interface()
		after := fieldOf(now, index).Addr().Interface()
		if list, isList := after.(model.AnyList); isList {
			if listChange := list.ChangeFrom(before.(model.AnyList)); listChange != nil {
				change[key] = schemas.JSON(listChange, "")
			}
		} else if !reflect.DeepEqual(before, after) {
			change[key] = schemas.JSON(after, "")
		}
	}
	return change
}

func (c Change) apply(content *model.Content) error {
	for key, encoded := range c {
		index, known := contentFields()[key]
		if !known {
			return fmt.Errorf("a state has no %.80q", key)
		}
		if err := applyToField(fieldOf(content, index), encoded); err != nil {
			return err
		}
	}
	return nil
}

func applyToField(field reflect.Value, encoded json.RawMessage) error {
	if list, isList := field.Addr().Interface().(model.AnyList); isList {
		return list.Apply(encoded)
	}
	field.SetZero() // decoding alone would keep the parts that the new value leaves out
	return json.Unmarshal(encoded, field.Addr().Interface())
}
