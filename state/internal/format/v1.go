package format

import (
	"reflect"

	"example.com/devstate.git/state/model"
)

// This file reads format 1, as release 1 wrote it. Each of its keys still has the same meaning, so the model's own
// types decode it. The sample sessions in selftest/e2e/testdata fail if that ever stops being true.

// applyV1 applies a change of format 1, which has the identity and the focus each under one key.
func (c Change) applyV1(content *model.Content) error {
	for key, group := range map[string]any{"identity": &content.Identity, "focus": &content.Focus} {
		if c[key] == nil {
			continue
		}
		if err := applyToField(reflect.ValueOf(group).Elem(), c[key]); err != nil {
			return err
		}
		delete(c, key)
	}
	return c.apply(content)
}

// upgradeV1 adds what format 1 does not say. It does not say which runs came before an override, so an override
// waives the last run of every check. Nor does it say which checks only joined an item, so all count as declared.
func upgradeV1(content *model.Content) {
	for i := range content.Items {
		it := &content.Items[i]
		if it.Unverified == "" {
			continue
		}
		it.Waived = nil // a rebuild starts from a state that has been upgraded once
		for _, id := range it.CheckIDs {
			if check := content.Checks.Find(id); check != nil && check.Run != nil {
				it.Waived = append(it.Waived, check.Run.ReceiptID)
			}
		}
	}
}
